"""The round trip for a Pydantic AI tool, whose function is called with what its validator gives."""

from contextlib import suppress
from typing import Any

from pydantic import TypeAdapter
from pydantic_ai import ToolsetTool
from pydantic_core import SchemaSerializer, SchemaValidator

from ._compare import check_same
from ._json import plain, to_wire
from ._tool_arguments import ToolArguments, ToolCodec, refuse_long_fractions


def _core_schema_of(validator: Any) -> tuple[Any, Any]:
    """The schema and its configuration. Pydantic's plugins and Pydantic AI each wrap the validator that holds them."""
    while validator is not None and not isinstance(validator, SchemaValidator):
        validator = getattr(validator, "_schema_validator", None) or getattr(validator, "validator", None)
    if validator is None:
        return {"type": "any"}, None
    pickled: Any = validator.__reduce__()
    return pickled[1][0], pickled[1][1]


class _ValidatorCodec(ToolCodec):
    def __init__(self, validator: Any, context: Any) -> None:
        schema, config = _core_schema_of(validator)
        adapter: TypeAdapter[Any] = TypeAdapter(Any)
        adapter.core_schema, adapter.serializer = schema, SchemaSerializer(schema, config)
        super().__init__(adapter)
        self._validator = validator
        self._context = context
        kind = (schema["schema"] if schema["type"] == "definitions" else schema)["type"]
        # A function's only parameter, if it is a model, is offered to the language model as that model's fields.
        self._is_flattened = kind == "function-wrap"
        self.is_typed = self._is_flattened or kind == "typed-dict"

    def value_in(self, tool_args: dict[str, Any]) -> Any:
        return next(iter(tool_args.values())) if self._is_flattened else tool_args

    def tool_args_of(self, value: Any, like: dict[str, Any]) -> dict[str, Any]:
        return {next(iter(like)): value} if self._is_flattened else dict(value)

    def _run_validators(self, data: Any) -> Any:
        # A strict type would refuse its own JSON, such as a date's text. `decode` finds any coercion.
        return self.value_in(self._validator.validate_python(data, strict=False, context=self._context))


class CallArguments:
    """`tool_args` are what the toolset was called with: validated, and perhaps changed by a hook since."""

    def __init__(self, name: str, tool: ToolsetTool[Any], tool_args: dict[str, Any], validation_context: Any) -> None:
        self._name = name
        self._offered = tool.tool_def.parameters_json_schema
        self._given = tool_args
        self._codec = _ValidatorCodec(tool.args_validator, validation_context)

    def schema(self) -> dict[str, Any]:
        return self._codec.schema() if self._codec.is_typed else self._offered

    def show(self, written: dict[str, Any] | None) -> Any:
        """The arguments as the model wrote them, if they still stand for what the tool would get."""
        given = self._codec.value_in(self._given)
        if written is not None and self._validates(written):
            shown = ToolArguments(self._name, self._codec).show(written)
            with suppress(ValueError):
                check_same(given, self._codec.read(shown, self._name), self._name)
                return shown
        return self._codec.encode(given, self._name)

    def _validates(self, written: dict[str, Any]) -> bool:
        with suppress(TypeError, ValueError):
            self._codec.read(to_wire(written), self._name)
            return True
        return False

    def release(self, decided: dict[str, Any]) -> dict[str, Any]:
        """What to call the toolset with."""
        if not self._codec.is_typed:
            # An MCP client would send a Decimal as text.
            refuse_long_fractions(plain(decided), self._name)
        return self._codec.tool_args_of(self._codec.decode(decided, self._name), self._given)
