"""From a Python call to a JSON object of arguments, and back."""

import inspect
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from inspect import Parameter
from types import SimpleNamespace
from typing import Any, get_type_hints

from ._annotations import restore, schema_of
from ._json import dumps


def _resolve(annotation: Any, namespace: dict[str, Any]) -> Any:
    """One at a time, so that a name imported only for type checkers costs only its own annotation."""
    if annotation is not Parameter.empty:
        with suppress(Exception):
            return get_type_hints(SimpleNamespace(__annotations__={"it": annotation}), namespace)["it"]
    return Any


def _hint_of(parameter: Parameter, namespace: dict[str, Any]) -> Any:
    hint: Any = _resolve(parameter.annotation, namespace)
    if parameter.kind is Parameter.VAR_POSITIONAL:
        return tuple[hint, ...]
    return hint | None if parameter.default is None and hint is not Any else hint


def _text_of(value: object) -> str | None:
    try:
        return dumps(value)
    except (TypeError, ValueError):
        return None


class Signature:
    def __init__(self, function: Callable[..., Any], local: Collection[str]) -> None:
        self._function = function
        self._signature = inspect.signature(function)
        parameters = self._signature.parameters
        if unknown := set(local) - set(parameters):
            raise TypeError(f"local names parameters that the function does not have: {', '.join(sorted(unknown))}.")
        self._local = {*local, *({"self", "cls"} & set(list(parameters)[:1]))}
        namespace = getattr(inspect.unwrap(function), "__globals__", {})
        self._hints = {name: _hint_of(each, namespace) for name, each in parameters.items() if name not in self._local}
        self._returns = _resolve(self._signature.return_annotation, namespace)
        self._rest = next((name for name in self._hints if parameters[name].kind is Parameter.VAR_KEYWORD), None)
        self._named = {name: parameters[name] for name in self._hints if name != self._rest}

    def schema(self) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": {name: schema_of(self._hints[name]) for name in self._named},
            "required": [name for name, each in self._named.items() if self._is_required(each)],
            "additionalProperties": schema_of(self._hints[self._rest]) if self._rest else False,
        }

    @staticmethod
    def _is_required(parameter: Parameter) -> bool:
        variadic = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        return parameter.default is Parameter.empty and not variadic

    def split(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The arguments that the operator sees, defaults included, and those that stay in this process."""
        given = self._signature.bind(*args, **kwargs).arguments
        shown = {}
        for name, parameter in self._named.items():
            if name in given or _text_of(parameter.default) is not None:
                shown[name] = given.get(name, parameter.default)
        rest = given.get(self._rest or "", {})
        if clash := rest.keys() & self._signature.parameters.keys() - {self._rest}:
            raise TypeError(f"Two arguments are named {', '.join(clash)}.")
        return {**shown, **rest}, {name: given[name] for name in self._local if name in given}

    def check_local(self, local: Mapping[str, Any]) -> None:
        needed = {name for name in self._local if self._is_required(self._signature.parameters[name])}
        if not needed <= local.keys() <= self._local:
            raise TypeError(f"local must give these parameters and no others: {sorted(self._local)}.")

    def bind(self, decided: dict[str, Any], proposed: Mapping[str, Any], local: Mapping[str, Any]) -> Callable[[], Any]:
        values = dict(local)
        for name, value in decided.items():
            if name not in self._named and (self._rest is None or name in self._local):
                raise TypeError(f"There is no parameter {name}.")
            hint = self._hints[name if name in self._named else str(self._rest)]
            # The caller's own object is used only while it still says exactly what was decided.
            if name not in proposed or _text_of(proposed[name]) != dumps(value):
                value = restore(value, _like(proposed.get(name)) if hint is Any else hint, name)
            else:
                value = proposed[name]
            (values if name in self._named else values.setdefault(str(self._rest), {}))[name] = value
        missing = [name for name, each in self._named.items() if name not in values and self._is_required(each)]
        if missing:
            raise TypeError(f"{', '.join(missing)} is missing.")
        bound = self._signature.bind_partial()
        bound.arguments.update(values)
        bound.apply_defaults()
        return partial(self._function, *bound.args, **bound.kwargs)

    def result(self, recorded: Any) -> Any:
        return restore(recorded, self._returns, "The result")


def _like(proposed: object) -> Any:
    """Without an annotation, an edit takes the type of the value that it replaces, unless that is one of JSON's."""
    return Any if proposed is None or isinstance(proposed, str | int | float | list | dict) else type(proposed)
