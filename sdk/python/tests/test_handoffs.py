import asyncio

import pytest
from conftest import background

from holdshort import AsyncHoldshort, ChecksumError, Holdshort, NotRunError, PendingError

SNAPSHOT = {
    "active_goals": [{"goal_id": "close", "description": "Close the books"}],
    "partial_results": [{"result_id": "total", "data": 2**70 + 1}],
    "pending_actions": [],
    "unresolved_dependencies": [],
    "errors_and_warnings": [],
}
TYPED = {
    "incomplete_task": {
        "summary": "Half of the import is done.",
        "completed_work": ["Read the file"],
        "remaining_work": ["Write the rows"],
        "current_state": {"variables": {"row": 50}},
        "resume_instructions": "Start at row 51.",
    },
    "tool_failure": {
        "failed_tool": {"name": "upload", "error_summary": "Timed out"},
        "operator_actions": ["Call them"],
    },
    "snapshot": SNAPSHOT,
    "clarification": {"clarification_needed": {"question": "Which account?"}},
}
RAW = {"task_description": "Import", "tool_name": "upload", "error_message": "Timed out", "question": "Which?"}


def test_a_handoff_with_nan_reaches_a_person(holdshort, operator):
    holdshort.clarification(**TYPED["clarification"], partial_results={"loss": float("nan"), "best": -float("inf")})
    [review] = operator.reviews()
    assert [each["pointer"] for each in review["warnings"]] == ["/partial_results/loss", "/partial_results/best"]


@pytest.mark.parametrize("kind", TYPED)
def test_each_kind_is_posted_typed_or_raw(holdshort, operator, unique, kind):
    post = getattr(holdshort, kind)
    assert post(dry_run=True, **TYPED[kind]).warnings == []
    assert post(dry_run=True).degraded
    assert operator.reviews() == []
    assert post(key=unique, **TYPED[kind]).id == post(key=unique, **TYPED[kind]).id
    post(raw=RAW)
    assert [review["kind"] for review in operator.reviews()] == [kind, kind]


def test_a_failure_halts_its_task_until_it_is_requeued(holdshort, operator, unique):
    receipt = holdshort.tool_failure(task_id=unique, state={"row": 50}, **TYPED["tool_failure"])
    with pytest.raises(NotRunError, match="halt"):
        holdshort.guard(lambda: None, name="upload").using(task_id=unique)()
    with pytest.raises(PendingError):
        holdshort.resume(receipt.id, wait=0)
    result = background(holdshort.resume, receipt.id)
    operator.decide("requeue", context="The bank is back.")
    assert (result().action, result().state) == ("continue", {"row": 50})
    assert "The bank is back." in result().message
    holdshort.report(result(), "succeeded")
    assert holdshort.review(receipt.id)["status"] == "finished"


def test_the_async_client(holdshort, operator):
    client = AsyncHoldshort()
    receipt = asyncio.run(client.clarification(**TYPED["clarification"]))
    operator.decide("answer", answer="The second.")
    assert asyncio.run(client.resume(receipt.id)).review["decision"]["answer"] == "The second."


def test_a_snapshot_is_verified_before_it_is_claimed(server, holdshort, operator, stand_in):
    receipt = holdshort.snapshot(to_agent=server["receiver"]["name"], risk_level="high", **SNAPSHOT)
    operator.decide("approve")

    def corrupt(path, forward):
        status, body = forward()
        return status, body.replace(b"books", b"looks") if path.endswith("/payload") else body

    misled = Holdshort(stand_in(corrupt), server["receiver"]["key"])
    assert misled.inbox() == []
    with pytest.raises(ChecksumError):
        misled.resume(receipt.id)

    receiver = Holdshort(api_key=server["receiver"]["key"])
    [handoff] = receiver.inbox()
    assert handoff.payload["partial_results"][0]["data"] == 2**70 + 1
    assert receiver.resume(handoff.id).action == "continue"
    assert receiver.inbox() == []
    assert holdshort.resume(receipt.id).handed_to == server["receiver"]["name"]


def test_the_end_of_a_task_tells_whether_an_answer_helped(holdshort, operator, unique):
    receipt = holdshort.clarification(task_id=unique, **TYPED["clarification"])
    operator.decide("answer", answer="The second.")
    holdshort.report_task(unique, "succeeded")
    helped = operator.http.get("/reviews", params={"task_id": unique, "after_answer": "unblocked"}).json()["items"]
    assert [review["id"] for review in helped] == [receipt.id]
