"""Makes a TypeAdapter for an annotation, including some that Pydantic does not take as they are."""

import dataclasses
import operator
import sys
import typing
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import reduce
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import typing_extensions
from pydantic import TypeAdapter


def adapter_for(hint: Any) -> TypeAdapter[Any]:
    """A type that Pydantic does not know is read as Any, so only what JSON holds can pass."""
    with suppress(Exception):
        return TypeAdapter(_supported(hint))
    if sys.version_info < (3, 12):
        with suppress(Exception):
            _describe_typed_dicts(hint, set())
            return TypeAdapter(_supported(hint))
    return TypeAdapter(Any)


def _twin(hint: Any, convert: Callable[[Any], Any]) -> Any:
    """The same TypedDict from typing_extensions, since Pydantic takes typing's only from Python 3.12."""
    optional: Any = typing_extensions.NotRequired
    fields = {
        name: optional[convert(each)] if name in hint.__optional_keys__ else convert(each)
        for name, each in typing_extensions.get_type_hints(hint, include_extras=True).items()
    }
    return typing.cast(Any, typing_extensions.TypedDict)(hint.__name__, fields)


def _is_bare_typed_dict(hint: Any) -> bool:
    hooks = ("__pydantic_config__", "__get_pydantic_core_schema__")
    return typing.is_typeddict(hint) and not any(hasattr(hint, hook) for hook in hooks)


def _describe_typed_dicts(hint: Any, seen: set[type]) -> None:
    """A field of a class cannot be given a twin, so the TypedDict itself gets Pydantic's hook, which names one."""
    for member in get_args(hint):
        _describe_typed_dicts(member, seen)
    cls: Any = get_origin(hint) or hint
    if not isinstance(cls, type) or cls in seen:
        return
    seen.add(cls)
    if _is_bare_typed_dict(cls):
        twin = _twin(cls, lambda each: each)
        typing.cast(Any, cls).__get_pydantic_core_schema__ = lambda _, handler: handler.generate_schema(twin)
    if typing_extensions.is_typeddict(cls) or dataclasses.is_dataclass(cls) or issubclass(cls, tuple):
        for field in typing_extensions.get_type_hints(cls).values():
            _describe_typed_dicts(field, seen)


def _supported(hint: Any) -> Any:
    """Pydantic reads an Iterable only once, so it becomes a list."""
    origin, members = get_origin(hint), get_args(hint)
    if _is_bare_typed_dict(hint):
        return _twin(hint, _supported)
    if (origin or hint) in (Iterable, Collection):
        origin, members = list, members or (Any,)
    elif origin is Annotated:
        return origin[(_supported(members[0]), *members[1:])]
    elif all(_supported(each) is each for each in members):
        return hint
    members = tuple(map(_supported, members))
    if origin in (Union, UnionType):
        return reduce(operator.or_, members)
    return origin[members if len(members) > 1 else members[0]]
