"""JSON Schemas that say what a guarded tool really takes."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, NoDefault

from ._json import to_wire
from ._serialize import serialize

EMPTY_FACTORIES = (list, dict, set, frozenset, tuple)
# Flags, named groups, letter escapes, nested classes, class operations and quantifiers that differ between engines.
DIALECT = re.compile(r"\(\?[^:=!]|\\[^\WwWdDsSbBnrt]|\\[<>]|\[[^\]]*\[|&&|--|~~|\[\^?\]|\{,|[*+?}]\+")
DEPENDS_ON_ALPHABET = re.compile(r"\\[wWdDsSbB]|(?<!\\)\.")
BEYOND_ASCII = "[^ -~]"


def objects_in(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    if isinstance(tree, dict | list | tuple):
        for item in tree.values() if isinstance(tree, dict) else tree:
            yield from objects_in(item)


class ToolSchema(GenerateJsonSchema):
    """Where it cannot be exact it allows more, because Pydantic checks the arguments again before the tool runs."""

    ignored_warning_kinds = {"skipped-choice", "non-serializable-default", "skipped-discriminator"}  # noqa: RUF012

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        return {}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def str_schema(self, schema: Any) -> dict[str, Any]:
        described = super().str_schema(schema)
        if (pattern := described.pop("pattern", None)) is None:
            return described
        compiled = isinstance(schema["pattern"], re.Pattern)
        if DIALECT.search(pattern) or (compiled and schema["pattern"].flags & ~(re.UNICODE | re.ASCII)):
            return described
        uses_re = compiled or "python-re" in (schema.get("regex_engine"), self._config.regex_engine)
        # The engines agree on printable ASCII, so other text is left to Pydantic.
        agreed = not (uses_re or DEPENDS_ON_ALPHABET.search(pattern))
        return {**described, "pattern": pattern if agreed else f"{pattern}|{BEYOND_ASCII}"}

    def get_default_value(self, schema: Any) -> Any:
        factory = schema.get("default_factory")
        return factory() if factory in EMPTY_FACTORIES else schema.get("default", NoDefault)

    def default_schema(self, schema: Any) -> dict[str, Any]:
        described = self.generate_inner(schema["schema"])
        if (default := self.get_default_value(schema)) is not NoDefault:
            with suppress(TypeError, ValueError):
                return {**described, "default": to_wire(serialize(TypeAdapter(Any), default, self.by_alias))}
        return described

    def field_is_present(self, field: Any) -> bool:
        return not field.get("serialization_exclude")

    def field_is_required(self, field: Any, total: bool) -> bool:
        """A default that is computed cannot be shown, so the value has to be given."""
        computed = field["schema"].get("default_factory") not in (None, *EMPTY_FACTORIES)
        return computed or super().field_is_required(field, total)

    def model_schema(self, schema: Any) -> dict[str, Any]:
        return _closed(super().model_schema(schema))

    def dataclass_schema(self, schema: Any) -> dict[str, Any]:
        return _closed(super().dataclass_schema(schema))

    def typed_dict_schema(self, schema: Any) -> dict[str, Any]:
        return _closed(super().typed_dict_schema(schema))


def _closed(described: dict[str, Any]) -> dict[str, Any]:
    """A field that Pydantic would ignore stops the call, so an edit that adds one should be refused at once."""
    return {"additionalProperties": False, **described} if "properties" in described else described


class FunctionSchema(ToolSchema):
    """For arguments that this package writes, in which a Decimal is always a number."""

    def decimal_schema(self, schema: Any) -> dict[str, Any]:
        described = super().decimal_schema(schema)
        return next((each for each in described.get("anyOf", ()) if each.get("type") == "number"), {"type": "number"})

    def enum_schema(self, schema: Any) -> dict[str, Any]:
        if any(isinstance(member.value, Decimal) for member in schema["members"]):
            return {"enum": to_wire(schema["members"])}
        return super().enum_schema(schema)


def schemas_of(adapters: Mapping[str, TypeAdapter[Any]], by_alias: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """A schema for each name, and the `$defs` that they share. What cannot be described allows anything."""
    inputs: list[Any] = []
    for name, adapter in adapters.items():
        with suppress(Exception):
            adapter.json_schema(by_alias=by_alias, schema_generator=FunctionSchema)
            inputs.append((name, "validation", adapter))
    schemas, shared = TypeAdapter.json_schemas(inputs, by_alias=by_alias, schema_generator=FunctionSchema)
    return {name: schemas.get((name, "validation"), {}) for name in adapters}, shared
