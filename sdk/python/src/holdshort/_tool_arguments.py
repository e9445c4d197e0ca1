"""The round trip for a framework's tool, whose arguments a model writes and the framework validates."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from pydantic import AliasChoices, TypeAdapter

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


def refuse_long_fractions(arguments: Any, path: str) -> None:
    """For a tool that reads fractions as floats. `arguments` have been through `plain`."""
    if isinstance(arguments, Decimal):
        raise ValueError(f"{path} would be rounded from {arguments} to {float(arguments)}.")
    if isinstance(arguments, dict | list):
        for key, item in arguments.items() if isinstance(arguments, dict) else enumerate(arguments):
            refuse_long_fractions(item, f"{path}.{key}")


class ToolCodec(Codec):
    """Writes fields under the names that the tool reads, since those are the names in its schema."""

    def __init__(self, adapter: TypeAdapter[Any]) -> None:
        super().__init__(adapter, by_alias=True)
        self._aliases_agree = aliases_agree(adapter)

    def schema(self) -> dict[str, Any]:
        """What cannot be described allows anything."""
        with suppress(Exception):
            return self._adapter.json_schema(schema_generator=ToolSchema)
        return {"type": "object"}

    def serialize(self, value: Any) -> Any:
        return super().serialize(value) if self._aliases_agree else self.serialize_like(value, None)

    def serialize_like(self, value: Any, written: Any) -> Any:
        return _rename(serialize(self._adapter, value, by_alias=False), value, written)

    def validate(self, data: Any, path: str) -> Any:
        """What the tool would make of exactly this data."""
        return self._validate(data, path)

    def _run_validators(self, data: Any) -> Any:
        """With no options, as the frameworks do."""
        return self._adapter.validate_python(data)


class ToolArguments:
    """A tool with no `codec` has only a JSON Schema, and gets the JSON as it is."""

    def __init__(self, name: str, codec: ToolCodec | None) -> None:
        self._name = name
        self._codec = codec

    def show(self, written: dict[str, Any]) -> Any:
        """The arguments as the model wrote them, or as the tool would get them if that differs."""
        wire, name = to_wire(written), self._name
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
        self._codec.decode(decided, self._name)
        return self._codec.input_for(decided, self._name)
