"""The options that every adapter takes, and how they apply to one call."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any, Generic, TypeVar

from ._checkpoint import GuardedCall
from ._client import Client
from ._preview import Made
from ._registry import Tool
from ._transcript import keep_out
from .types import Call, Checkpoint

Runtime = TypeVar("Runtime")
Versions = Mapping[str, str] | None

FieldsOption = Checkpoint | Callable[[Call, Runtime], Checkpoint | Awaitable[Checkpoint | None] | None]
PreconditionsOption = Callable[[Call, Runtime], Versions | Awaitable[Versions]]
PreviewOption = Callable[[Call, Runtime], Made]
RecordOption = bool | Mapping[str, bool]


class CallOptions(Generic[Runtime]):
    """`Runtime` is what the framework knows about the run, which the caller's functions get beside the call."""

    def __init__(
        self,
        fields: FieldsOption[Runtime] | None,
        preconditions: PreconditionsOption[Runtime] | None,
        preview: PreviewOption[Runtime] | None,
        record_result: RecordOption,
        tools: Collection[str] = (),
    ) -> None:
        """An adapter that knows its `tools` names them, since a stored conversation may hold their results already."""
        self._fields = fields
        self._preconditions = preconditions
        self._preview = preview
        self._record_result = record_result
        for name in record_result if isinstance(record_result, Mapping) else tools:
            if not self._records(name):
                keep_out(name)

    def _records(self, name: str) -> bool:
        return self._record_result.get(name, True) if isinstance(self._record_result, Mapping) else self._record_result

    def start(self, client: Client, tool: Tool, runtime: Runtime) -> GuardedCall:
        def of_arguments(option: Any) -> Any:
            return (lambda arguments: option(Call(tool.name, arguments), runtime)) if callable(option) else option

        if not (record_result := self._records(tool.name)):
            keep_out(tool.name)
        preconditions, fields, preview = map(of_arguments, (self._preconditions, self._fields, self._preview))
        return GuardedCall(client._api, client._registry, tool, preconditions, fields, record_result, preview)
