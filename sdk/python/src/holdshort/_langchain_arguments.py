"""The round trip for a LangChain tool, which validates its arguments itself after they are released."""

from contextlib import suppress
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, Field, TypeAdapter, create_model

from ._codec import Codec
from ._json import check_kept, plain, to_wire
from ._schemas import ToolSchema


class _ToolCodec(Codec):
    def _run_validators(self, data: Any) -> Any:
        """With no options, as LangChain does."""
        return self._adapter.validate_python(data)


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


class ToolArguments:
    def __init__(self, tool: BaseTool) -> None:
        self._tool = tool
        self._model = _model_of(tool)
        self._codec = _ToolCodec(TypeAdapter(self._model)) if self._model else None

    def schema(self) -> dict[str, Any]:
        """What cannot be described allows anything."""
        with suppress(Exception):
            if self._model:
                return self._model.model_json_schema(schema_generator=ToolSchema)
            return dict(convert_to_openai_tool(self._tool)["function"]["parameters"])
        return {"type": "object"}

    def show(self, written: dict[str, Any]) -> Any:
        """The arguments as the model wrote them, or as the tool would get them if that differs."""
        wire, name = to_wire(written), self._tool.name
        if self._codec is None:
            return wire
        with suppress(ValueError):
            self._codec.decode(wire, name)
            return wire
        shown = self._codec.encode(self._codec.read(wire, name), name)
        check_kept(wire, shown, name)
        # A turn is posted again on every replay, and must be the same each time.
        again = to_wire(self._codec.serialize(self._codec.read(wire, name)))
        if varying := [field for field in shown if shown[field] != again.get(field)]:
            raise ValueError(f"{name}.{varying[0]} gets a new value each time. Give all of it in the call.")
        return shown

    def release(self, decided: dict[str, Any]) -> Any:
        """What to call the tool with."""
        if self._codec is None:
            return plain(decided)
        self._codec.decode(decided, self._tool.name)
        return self._codec.input_for(decided, self._tool.name)
