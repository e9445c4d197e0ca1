"""The function behind a LangChain tool. With a schema that is only a dict, nothing stands between it and the JSON."""

import inspect
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from inspect import Parameter
from typing import Any, get_type_hints

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool, Tool

from ._compare import is_json
from ._json import to_wire


def _parameters(function: Callable[..., Any]) -> Mapping[str, Parameter]:
    with suppress(TypeError, ValueError):
        return inspect.signature(function).parameters
    return {"kwargs": Parameter("kwargs", Parameter.VAR_KEYWORD)}


def _filled_in(function: Callable[..., Any], name: str) -> set[str]:
    """The parameters that LangChain fills in itself: the one with this `name`, and one that takes the config."""
    filled = {name} & _parameters(function).keys()
    with suppress(Exception):
        filled |= {each for each, hint in get_type_hints(function).items() if hint is RunnableConfig}
    return filled


class ToolFunction:
    def __init__(self, tool: BaseTool) -> None:
        self._name = tool.name
        own = (tool.func or tool.coroutine) if isinstance(tool, StructuredTool) else None
        self._filled = _filled_in(tool._run, "run_manager") | set(getattr(tool, "_injected_args_keys", ()))
        self._filled |= _filled_in(own, "callbacks") if own else set()
        parameters = _parameters(own or tool._run)
        self._takes_any = any(each.kind is Parameter.VAR_KEYWORD for each in parameters.values())
        self._named = {
            name: each
            for name, each in parameters.items()
            if name not in self._filled and each.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        }
        self._takes_one = isinstance(tool, Tool)

    def with_defaults(self, schema: Mapping[str, Any]) -> dict[str, Any]:
        """LangChain applies no default of the schema's, so the review must show the function's own."""
        properties = dict(schema.get("properties", {}))
        for name in properties.keys() & self._named.keys():
            if isinstance(properties[name], dict):
                default = self._named[name].default
                properties[name] = {key: value for key, value in properties[name].items() if key != "default"}
                # None often means "not given", where the schema allows no null.
                if default is not None and is_json(default):
                    properties[name]["default"] = to_wire(default, non_finite=True)
        return {**schema, "properties": properties} if properties else dict(schema)

    def check_reaches(self, names: Collection[str]) -> None:
        if replaced := sorted(self._filled.intersection(names)):
            raise ValueError(f"{self._name}.{replaced[0]} would be lost, since LangChain fills in that name itself.")

    def check_binds(self, names: Collection[str]) -> None:
        if self._takes_one and len(names) != 1:
            raise ValueError(f"{self._name} takes exactly one argument.")
        if not self._takes_any and (unknown := sorted(set(names) - self._named.keys())):
            raise ValueError(f"{self._name} has no parameter {unknown[0]}.")
        for name, parameter in self._named.items():
            if name not in names and parameter.default is Parameter.empty:
                raise ValueError(f"{self._name}.{name} is missing.")
