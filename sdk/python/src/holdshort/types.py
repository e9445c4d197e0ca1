"""What the client takes and gives. /api/v1/openapi.json describes every field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from typing_extensions import NotRequired, TypedDict

Result = TypeVar("Result", covariant=True)

Level = Literal["low", "medium", "high", "critical"]
Kind = Literal["checkpoint", "incomplete_task", "tool_failure", "snapshot", "clarification"]
Reason = Literal["rejected", "answered", "expired", "withdrawn", "already_resumed", "refused", "unavailable"]
Items = Sequence[Mapping[str, Any] | str]


class Issue(TypedDict):
    pointer: str
    detail: str


class ToolCall(TypedDict):
    name: str
    arguments: dict[str, Any]


class Review(TypedDict):
    """The fields that an agent usually reads. The others are there too."""

    id: str
    number: int
    url: str
    kind: Kind
    status: Literal["pending", "decided", "resumed", "finished", "rejected", "expired", "withdrawn"]
    version: int
    agent: str
    handed_to: str | None
    session_id: str | None
    task_id: str | None
    correlation_id: str
    group_id: str | None
    risk: Level
    priority: Level
    deadline: str
    title: str
    payload: NotRequired[dict[str, Any] | None]
    checksum: str
    degraded: bool
    warnings: list[Issue]
    tool_call: ToolCall | None
    decision: dict[str, Any] | None
    outcome: dict[str, Any] | None
    resume_token: str


class Event(TypedDict):
    id: str
    type: str
    timestamp: str
    data: dict[str, Any]


class Fields(TypedDict, total=False):
    """The fields for every kind."""

    session_id: str
    task_id: str
    checkpoint_id: str
    dedupe_key: str
    correlation_id: str
    group_id: str
    requested_by: str
    risk_level: Level
    requires_approval: bool
    human_review_required: bool
    severity: Level
    urgency: Level
    handoff_priority: Level
    timeout_threshold: float | str
    on_timeout: Literal["abort", "escalate", "default"]
    default_option: str
    decision_options: Items
    messages: Sequence[Mapping[str, Any]]
    task_description: str
    trace_url: str
    state: Any


class PreviewFact(TypedDict):
    label: str
    value: Any


class PreviewChange(TypedDict):
    label: str
    before: NotRequired[Any]
    after: NotRequired[Any]


class PreviewLink(TypedDict):
    label: str
    url: str


class Preview(TypedDict, total=False):
    """What a call would do, for the person who decides. Values may be any JSON, and `diff` is a unified diff."""

    title: str
    facts: Sequence[PreviewFact]
    changes: Sequence[PreviewChange]
    diff: str
    links: Sequence[PreviewLink]


class Checkpoint(Fields, total=False):
    pause_reason: str
    preview: Preview
    decision_required: str
    completed_steps: Items
    tool_call_history: Items
    context_snapshot: Any
    active_constraints: Sequence[str]
    resume_instructions: str


class _Handoff(Fields, total=False):
    raw: Mapping[str, Any]


class IncompleteTask(_Handoff, total=False):
    summary: str
    completed_work: Items
    remaining_work: Items
    current_state: Mapping[str, Any]
    resume_instructions: str
    confidence_assessment: Mapping[str, Any]
    escalation_recommendation: str
    termination_reason: str


class ToolFailure(_Handoff, total=False):
    failed_tool: Mapping[str, Any]
    operator_actions: Mapping[str, Any] | Sequence[str]
    retry_context: Mapping[str, Any]
    partial_results: Any
    dependency_chain: Mapping[str, Any]
    context_for_operator: Mapping[str, Any]


class Snapshot(_Handoff, total=False):
    to_agent: str
    snapshot_version: str
    active_goals: Items
    partial_results: Items
    pending_actions: Items
    unresolved_dependencies: Items
    errors_and_warnings: Items
    context_window_usage: Mapping[str, Any]
    state_summary: str
    handoff_notes: str
    resume_instructions: str


class Clarification(_Handoff, total=False):
    clarification_needed: Mapping[str, Any]
    original_goal: str
    attempts_made: Items
    blocking_error: Mapping[str, Any]
    partial_results: Any
    approval_authority: str


@dataclass(frozen=True)
class Call:
    """A call to a tool, as an adapter gives it to your `fields`, `preconditions` and `preview`."""

    tool: str
    args: dict[str, Any]


@dataclass(frozen=True)
class Receipt:
    """What came of a post. A dry run has no review.

    It has `replay_of` if its key is in use, and `denied_by` if a rule would reject it as it arrives.
    """

    degraded: bool
    warnings: list[Issue]
    review: Review | None
    replay_of: dict[str, Any] | None = None
    denied_by: str | None = None

    @property
    def id(self) -> str:
        if self.review is None:
            raise ValueError("A dry run stores nothing, so it has no id.")
        return self.review["id"]


@dataclass(frozen=True)
class Handoff:
    """Work that is addressed to this agent, and not yet claimed."""

    id: str
    review: Review
    payload: dict[str, Any]


@dataclass(frozen=True)
class Continuation:
    """A decision, claimed. `message` and `prompt` are written for the agent's model."""

    action: Literal["run", "continue", "abort"]
    message: str
    prompt: str
    plan: dict[str, Any]
    state: Any
    handed_to: str | None
    payload: dict[str, Any]
    review: Review
    attempt_id: str = field(repr=False)
    tool_call: ToolCall | None = None


@dataclass(frozen=True)
class Attempt(Generic[Result]):
    """What came of a guarded call. If it did not run, `reason` says why. `message` is written for the agent's model."""

    ran: bool
    message: str
    review: Review | None
    result: Result | None = None
    reason: Reason | Literal["pending"] | None = None
    edited: bool = False
    replayed: bool = False
    issues: list[Issue] = field(default_factory=list)
    continuation: Continuation | None = None
