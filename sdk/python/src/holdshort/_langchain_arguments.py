"""The round trip for a LangChain tool, which validates its arguments itself after they are released."""

from contextlib import suppress
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, create_model

from ._codec import Codec, aliases_agree
from ._json import check_kept, plain, to_wire
from ._schemas import ToolSchema
from ._serialize import serialize


def _rename(serialized: Any, value: Any, written: Any) -> Any:
    """Gives each field the name that `written` has for it, or else the one that its model reads first."""
    if isinstance(serialized, list) and isinstance(value, list | tuple) and len(serialized) == len(value):
        others = written if isinstance(written, list) and len(written) == len(value) else [None] * len(value)
        return list(map(_rename, serialized, value, others))
    if not isinstance(serialized, dict):
        return serialized
    written = written if isinstance(written, dict) else {}
    renamed = {}
    for name, item in serialized.items():
        alias = getattr(getattr(value, "__pydantic_fields__", {}).get(name), "validation_alias", None)
        aliases = alias.choices if isinstance(alias, AliasChoices) else [alias]
        names = [each for each in (*aliases, name) if isinstance(each, str)]
        key = next((each for each in names if each in written), names[0])
        inner = value.get(name) if isinstance(value, dict) else getattr(value, name, None)
        renamed[key] = _rename(item, inner, written.get(key))
    return renamed


class _ToolCodec(Codec):
    """Writes fields under the names that the tool reads, since those are the names in its schema."""

    def __init__(self, model: type[BaseModel]) -> None:
        super().__init__(TypeAdapter(model), by_alias=True)
        self._aliases_agree = aliases_agree(self._adapter)

    def serialize(self, value: Any) -> Any:
        return super().serialize(value) if self._aliases_agree else self.serialize_like(value, None)

    def serialize_like(self, value: Any, written: Any) -> Any:
        return _rename(serialize(self._adapter, value, by_alias=False), value, written)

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
        self._codec = _ToolCodec(self._model) if self._model else None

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
        value = self._codec.read(wire, name)
        shown = self._codec.encode(value, name)
        check_kept(wire, to_wire(self._codec.serialize_like(value, wire)), name)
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
