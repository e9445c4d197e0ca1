"""Calls that say what happened, and calls that a loop posts and runs by itself."""

import asyncio

import pytest
from conftest import background, until

from holdshort import NotRunError, PendingError, Tool


@pytest.fixture
def pay(holdshort):
    @holdshort.guard
    def pay(amount: int) -> str:
        return f"Paid {amount}"

    return pay


def test_an_attempt_says_what_happened(pay, operator, unique):
    step = pay.using(checkpoint_id="first", session_id=unique, state={"row": 5}, wait=0)
    assert step.attempt(5).reason == "pending"
    with pytest.raises(PendingError):
        step(5)
    operator.decide("edit", arguments='{"amount": 4}')
    ran, again = step.attempt(5), step.attempt(5)
    assert [(each.ran, each.result, each.edited, each.replayed) for each in (ran, again)] == [
        (True, "Paid 4", True, False),
        (True, "Paid 4", True, True),
    ]
    assert (ran.continuation.state, len(operator.reviews())) == ({"row": 5}, 1)


def test_an_attempt_lists_what_does_not_fit(holdshort):
    schema = {"type": "object", "properties": {"amount": {"maximum": 1}}}
    refused = holdshort.guard(lambda amount: None, name="tip", input_schema=schema).attempt(2)
    assert (refused.ran, refused.reason, refused.issues[0]["pointer"].endswith("/amount")) == (False, "refused", True)


def test_a_function_that_ran_is_never_said_not_to_have(holdshort, operator):
    @holdshort.guard
    def outer():
        raise NotRunError("rejected", "The inner call did not run.")

    attempt = background(outer.attempt)
    operator.decide("approve")
    with pytest.raises(NotRunError, match="inner"):
        attempt()


def test_keep_open_outlives_a_cancellation(holdshort, operator):
    @holdshort.guard
    async def launch(): ...

    async def cancel():
        task = asyncio.create_task(launch.using(keep_open=True)())
        await asyncio.to_thread(operator.pending)
        task.cancel()
        await asyncio.wait([task])

    asyncio.run(cancel())
    assert [review["status"] for review in operator.reviews()] == ["pending"]


def test_a_loop_runs_its_own_call(holdshort, operator):
    tool = Tool("migrate", version="2")
    receipt = holdshort.checkpoint(tool, {"to": 7}, preconditions={"schema": "6"})
    operator.decide("approve")
    for other in (None, Tool("other")):
        with pytest.raises(ValueError, match=receipt.id):
            holdshort.resume(receipt.id, tool=other)
    resumed = background(holdshort.resume, receipt.id, tool=tool, preconditions=lambda args: {"schema": "5"})
    until(lambda: operator.read(receipt.id)["status"] == "pending")
    operator.decide("edit", arguments='{"to": 6}')
    assert (resumed().action, resumed().tool_call) == ("run", {"name": "migrate", "arguments": {"to": 6}})
    holdshort.report((receipt.id, resumed().attempt_id), "succeeded", "At 6")
    assert operator.read(receipt.id)["outcome"]["result"] == "At 6"


def test_any_payload_is_posted_under_its_own_key(holdshort, operator, unique):
    payload = {"kind": "clarification", "dedupe_key": unique, "clarification_needed": {"question": "Which?"}}
    receipt = holdshort.post(payload)
    assert holdshort.post(payload).id == holdshort.post(payload, dry_run=True).replay_of["id"] == receipt.id
    assert holdshort.payload(receipt.id)["clarification_needed"] == {"question": "Which?"}
    operator.decide("reject", note="Stop.")
    holdshort.report(holdshort.resume(receipt.id), "failed")
    assert operator.read(receipt.id)["outcome"] is None
