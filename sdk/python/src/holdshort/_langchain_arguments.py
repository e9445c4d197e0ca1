"""The round trip for a LangChain tool, which validates its arguments itself after they are released."""

from contextlib import suppress
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, Field, TypeAdapter, create_model

from . import _tool_arguments
from ._json import check_kept, plain, to_wire
from ._langchain_function import ToolFunction


def _model_of(tool: BaseTool) -> type[BaseModel] | None:
    """The tool's own model, since `tool_call_schema` lacks its validators. The graph supplies the injected fields."""
    model: Any = tool.args_schema
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        return None
    offered: Any = tool.tool_call_schema
    injected: dict[str, Any] = {
        name: (Any, Field(None, exclude=True)) for name in model.model_fields if name not in offered.model_fields
    }
    return create_model(model.__name__, __base__=model, **injected) if injected else model


class ToolArguments(_tool_arguments.ToolArguments):
    def __init__(self, tool: BaseTool) -> None:
        model = _model_of(tool)
        super().__init__(tool.name, _tool_arguments.ToolCodec(TypeAdapter(model)) if model else None)
        self._tool = tool
        self._function = ToolFunction(tool)

    def schema(self) -> dict[str, Any]:
        """What cannot be described allows anything."""
        if self._codec:
            return self._codec.schema()
        with suppress(Exception):
            return self._function.with_defaults(convert_to_openai_tool(self._tool)["function"]["parameters"])
        return {"type": "object"}

    def show(self, written: dict[str, Any]) -> Any:
        shown = super().show(written)
        self._check(shown)
        return shown

    def release(self, decided: dict[str, Any]) -> Any:
        self._check(decided)
        return super().release(decided)

    def _check(self, wire: dict[str, Any]) -> None:
        self._function.check_reaches(wire)
        model: Any = self._tool.args_schema
        if self._codec is None and hasattr(model, "parse_obj"):
            # A model of Pydantic 1, which drops what it does not know and cuts a fraction from an int.
            check_kept(wire, to_wire(model.parse_obj(plain(wire)).dict(by_alias=True), str), self._tool.name)
        elif self._codec is None:
            self._function.check_binds(wire)
