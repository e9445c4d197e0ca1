"""From a Python call to a JSON object of arguments, and back."""

import inspect
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from inspect import Parameter
from types import SimpleNamespace
from typing import Any, get_type_hints

from ._codec import Codec, aliases_agree
from ._hints import adapter_for
from ._json import check_kept, dumps, to_wire
from ._schemas import schemas_of


def _resolve(annotation: Any, namespace: dict[str, Any]) -> Any:
    """One at a time, so that a name imported only for type checkers costs only its own annotation."""
    if annotation is not Parameter.empty:
        with suppress(Exception):
            holder = SimpleNamespace(__annotations__={"it": annotation})
            return get_type_hints(holder, namespace, include_extras=True)["it"]
    return Any


def _hint_of(parameter: Parameter, namespace: dict[str, Any]) -> Any:
    hint: Any = _resolve(parameter.annotation, namespace)
    if parameter.kind is Parameter.VAR_POSITIONAL:
        return tuple[hint, ...]
    return hint | None if parameter.default is None and hint is not Any else hint


def _is_data(value: object) -> bool:
    with suppress(TypeError, ValueError):
        to_wire(value)
        return True
    return False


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
        self._adapters = {name: adapter_for(hint) for name, hint in self._hints.items()}
        self._by_alias = all(map(aliases_agree, self._adapters.values()))
        self._codecs = {name: Codec(adapter, self._by_alias) for name, adapter in self._adapters.items()}
        self._returns = Codec(adapter_for(_resolve(self._signature.return_annotation, namespace)))
        self._rest = next((name for name in self._hints if parameters[name].kind is Parameter.VAR_KEYWORD), None)
        self._named = {name: parameters[name] for name in self._hints if name != self._rest}

    def schema(self) -> dict[str, Any]:
        schemas, shared = schemas_of(self._adapters, self._by_alias)
        defaults = {name: {"default": default} for name, default in self._defaults().items()}
        return {
            "type": "object",
            "properties": {name: {**schemas[name], **defaults.get(name, {})} for name in self._named},
            "required": [name for name, each in self._named.items() if self._is_required(each)],
            "additionalProperties": schemas[self._rest] if self._rest else False,
            **shared,
        }

    def _defaults(self) -> dict[str, Any]:
        """Those that make the round trip."""
        defaults = {}
        for name, parameter in self._named.items():
            if parameter.default is not Parameter.empty:
                with suppress(TypeError, ValueError):
                    defaults[name] = self._codec(name, parameter.default).encode(parameter.default, name)
        return defaults

    def _check_defaults(self, given: Collection[str]) -> None:
        """A default that is data must hide nothing. Any other, such as a clock, is a part of the function."""
        for name, parameter in self._named.items():
            if name not in given and _is_data(parameter.default):
                self._codec(name, parameter.default).encode(parameter.default, name)

    def _codec(self, name: str, given: object = None) -> Codec:
        """Without an annotation, the type is that of the value given, unless that is one of JSON's."""
        parameter = name if name in self._named else str(self._rest)
        untyped = self._hints[parameter] is Any and not isinstance(given, str | int | float | list | dict | None)
        return Codec(adapter_for(type(given))) if untyped else self._codecs[parameter]

    @staticmethod
    def _is_required(parameter: Parameter) -> bool:
        variadic = parameter.kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        return parameter.default is Parameter.empty and not variadic

    def split(self, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The arguments that are for the operator, and those that stay in this process."""
        given = self._signature.bind(*args, **kwargs).arguments
        shown = {name: given[name] for name in self._named if name in given}
        rest = given.get(self._rest or "", {})
        if clash := rest.keys() & self._signature.parameters.keys() - {self._rest}:
            raise TypeError(f"Two arguments are named {', '.join(clash)}.")
        return {**shown, **rest}, {name: given[name] for name in self._local if name in given}

    def show(self, proposed: Mapping[str, Any], *, suspending: bool) -> dict[str, Any]:
        """The arguments as JSON, defaults included. Raises unless each would come back whole."""
        self._check_defaults(proposed)
        shown = self._defaults()
        for name, value in proposed.items():
            # Whoever resumes a suspended call has only the annotation.
            shown[name] = self._codec(name, None if suspending else value).encode(value, name)
        return {name: shown[name] for name in (*self._named, *proposed) if name in shown}

    def _take(self, name: str, decided: Any, proposed: Mapping[str, Any]) -> Any:
        default = self._named[name].default if name in self._named else Parameter.empty
        own = proposed.get(name, default)
        if own is Parameter.empty:
            return self._codec(name).decode(decided, name)
        codec = self._codec(name, own)
        # The caller's own object is used only while it says exactly what was decided, and hides nothing.
        with suppress(TypeError, ValueError):
            if dumps(codec.encode(own, name)) == dumps(decided):
                return own
        return (codec if name in proposed else self._codec(name)).decode(decided, name)

    def check_local(self, local: Mapping[str, Any]) -> None:
        needed = {name for name in self._local if self._is_required(self._signature.parameters[name])}
        if not needed <= local.keys() <= self._local:
            raise TypeError(f"local must give these parameters and no others: {sorted(self._local)}.")

    def bind(self, decided: dict[str, Any], proposed: Mapping[str, Any], local: Mapping[str, Any]) -> Callable[[], Any]:
        values = dict(local)
        for name, value in decided.items():
            if name not in self._named and (self._rest is None or name in self._local):
                raise TypeError(f"There is no parameter {name}.")
            value = self._take(name, value, proposed)
            (values if name in self._named else values.setdefault(str(self._rest), {}))[name] = value
        missing = [name for name, each in self._named.items() if name not in values and self._is_required(each)]
        if missing:
            raise TypeError(f"{', '.join(missing)} is missing.")
        self._check_defaults(decided)
        bound = self._signature.bind_partial()
        bound.arguments.update(values)
        bound.apply_defaults()
        return partial(self._function, *bound.args, **bound.kwargs)

    def recordable(self, result: Any) -> Any:
        with suppress(Exception):
            return self._returns.encode(result, "The result")
        return result

    def result(self, recorded: Any) -> Any:
        result = self._returns.read(recorded, "The result")
        check_kept(recorded, to_wire(self._returns.serialize(result)), "The result", keys=False)
        return result
