"""The round trip between a value and its JSON, through Pydantic's TypeAdapter."""

from decimal import Decimal
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ._compare import check_same, check_says, is_json
from ._json import dumps, plain, to_wire
from ._schemas import ToolSchema, objects_in
from ._serialize import serialize

MAX_DIGITS = 4300


def aliases_agree(adapter: TypeAdapter[Any]) -> bool:
    """Whether each field is written under the name that it is read by."""
    return all(
        each.get("validation_alias") == each.get("serialization_alias") for each in objects_in(adapter.core_schema)
    )


def _with_digits(wire: Any, serialized: Any) -> Any:
    """Like `plain`, but keeps a Decimal wherever `serialized` has one, so that 1.10 does not become 1.1."""
    if isinstance(wire, dict) and isinstance(serialized, dict):
        return {key: _with_digits(item, serialized.get(key)) for key, item in wire.items()}
    if isinstance(wire, list) and isinstance(serialized, list) and len(wire) == len(serialized):
        return list(map(_with_digits, wire, serialized))
    return wire if isinstance(serialized, Decimal) else plain(wire)


def _refuse_vast_numbers(wire: Any, path: str) -> None:
    """Turning 1e999999999 into an int would not end."""
    if isinstance(wire, Decimal) and wire.adjusted() >= MAX_DIGITS:
        raise ValueError(f"{path} has a number of more than {MAX_DIGITS} digits.")
    if isinstance(wire, dict | list):
        for item in wire.values() if isinstance(wire, dict) else wire:
            _refuse_vast_numbers(item, path)


class Codec:
    """Methods raise TypeError or ValueError, and `path` names the value in the message."""

    def __init__(self, adapter: TypeAdapter[Any], by_alias: bool | None = None) -> None:
        self._adapter = adapter
        self._by_alias = aliases_agree(adapter) if by_alias is None else by_alias

    def encode(self, value: Any, path: str) -> Any:
        """Gives JSON from which all of the value comes back."""
        wire = to_wire(self.serialize(value))
        rebuilt = self.decode(wire, path)
        if not (is_json(value) and dumps(value) == dumps(wire)):
            check_same(value, rebuilt, path)
        return wire

    def decode(self, wire: Any, path: str) -> Any:
        """Gives a value that says what the JSON says, and nothing else."""
        value = self.read(wire, path)
        check_says(wire, self.serialize(value), path, self._is_default)
        return value

    def read(self, wire: Any, path: str) -> Any:
        """Validates, and checks nothing more."""
        return self._validate(self.input_for(wire, path), path)

    def input_for(self, wire: Any, path: str) -> Any:
        """What to give Pydantic, so that a Decimal gets every digit and other fractions are floats."""
        _refuse_vast_numbers(wire, path)
        try:
            draft = self._validate(plain(wire), path)
        except ValueError:
            # Some types, such as an enum of Decimals, take no float.
            draft = self._validate(wire, path)
        return _with_digits(wire, self.serialize(draft))

    def serialize(self, value: Any) -> Any:
        return serialize(self._adapter, value, self._by_alias)

    def _run_validators(self, data: Any) -> Any:
        # A strict type would refuse its own JSON, such as a date's text. `decode` finds any coercion.
        return self._adapter.validate_python(data, strict=False, by_alias=self._by_alias, by_name=not self._by_alias)

    def _validate(self, data: Any, path: str) -> Any:
        try:
            return self._run_validators(data)
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, (path, *each['loc'])))}: {each['msg']}." for each in error.errors()[:5])
            raise ValueError(" ".join(faults)) from error
        except Exception as error:
            raise ValueError(f"{path} could not be validated: {error!r}") from error

    def _is_default(self, name: str, value: Any) -> bool:
        return any(name == field and to_wire(value) == default for field, default in self._defaults)

    @cached_property
    def _defaults(self) -> list[tuple[str, Any]]:
        schema = self._adapter.json_schema(by_alias=self._by_alias, schema_generator=ToolSchema)
        fields = (field for each in objects_in(schema) for field in each.get("properties", {}).items())
        return [(name, each["default"]) for name, each in fields if isinstance(each, dict) and "default" in each]
