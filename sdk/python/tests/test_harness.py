import asyncio
import inspect
import re
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from holdshort import AsyncHoldshort, Holdshort, NotRunError, Tool, UnavailableError
from holdshort.harness import (
    HandedOffError,
    PlanRefusedError,
    ask_after_failures,
    budget,
    check_receiver,
    plan_resume,
    retry_or_hand_off,
)


@pytest.fixture(params=[Holdshort, AsyncHoldshort])
def client(request, holdshort):
    return request.param()


def finish(value):
    return asyncio.run(value) if inspect.iscoroutine(value) else value


def test_a_tool_is_tried_again_and_then_its_task_is_halted(client, holdshort, unique):
    assert finish(retry_or_hand_off(client, "send", Mock(side_effect=[OSError(), "done"]), pause=0)) == "done"
    broken = Mock(side_effect=TimeoutError())
    options = {"pause": 0, "fields": {"task_id": unique}, "details": lambda: {"partial_results": {"socket": object()}}}
    with pytest.raises(HandedOffError) as handed:
        finish(retry_or_hand_off(client, "send", broken, **options))
    review = handed.value.review
    assert (broken.call_count, review["payload"]["retry_context"]["attempts_made"], review["degraded"]) == (3, 3, False)
    assert isinstance(handed.value.__cause__, TimeoutError)
    with pytest.raises(NotRunError) as refused:
        holdshort.guard(lambda: None, name="next").using(task_id=unique)()
    assert refused.value.code == "task_halted"


def test_what_a_person_declined_or_cannot_pass_is_not_tried_again(holdshort):
    declined, refused = Mock(side_effect=NotRunError("rejected", "No")), Mock(side_effect=PermissionError("401"))
    with pytest.raises(NotRunError):
        retry_or_hand_off(holdshort, "send", declined)
    with pytest.raises(HandedOffError):
        retry_or_hand_off(holdshort, "send", refused, is_passing=lambda error: False)
    assert (declined.call_count, refused.call_count) == (1, 1)


def test_misuse_is_named(holdshort):
    with pytest.raises(TypeError, match="AsyncHoldshort"):
        retry_or_hand_off(holdshort, "send", lambda: asyncio.sleep(0))
    with pytest.raises(TypeError, match="no option ms"):
        budget(holdshort, progress=dict, ms=5)


@pytest.mark.parametrize(
    ("limit", "allowed", "reason"), [({"steps": 2}, 2, "STEP_BUDGET_EXHAUSTED"), ({"seconds": 0}, 0, "TIMEOUT")]
)
def test_steps_that_run_out_together_hand_off_once(client, operator, limit, allowed, reason):
    counts = iter(range(10))
    spending = budget(client, progress=lambda: {"task_description": f"Count from {next(counts)}."}, **limit)
    with ThreadPoolExecutor(5) as pool:
        errors = [each.exception() for each in [pool.submit(lambda: finish(spending.spend())) for _ in range(5)]]
    [review] = operator.reviews()
    assert [error.review["id"] for error in errors if error] == [review["id"]] * (5 - allowed)
    assert operator.read(review["id"])["payload"]["raw"]["termination_reason"] == reason


def test_asking_waits_for_three_failures_or_the_same_one_twice(client, holdshort, operator):
    asking = ask_after_failures(client, request="Find the order.")
    asked = [finish(asking.failed("Search", error, question="Which?")) for error in "abcdd"]
    assert [each and len(each.review["payload"]["attempts_made"]) for each in asked] == [None, None, 3, None, 2]
    operator.decide("answer", asked[4].review, answer="The newest")
    assert "The newest" in holdshort.resume(asked[4].id).message


def test_failures_still_count_after_an_outage(stand_in):
    outage = [(503, b"")]
    client = Holdshort(stand_in(lambda _, forward: outage.pop() if outage else forward()), retry_for=0)
    asking = ask_after_failures(client, request="Find the order.", failures=2)
    asking.failed("Search", "a")
    with pytest.raises(UnavailableError):
        asking.failed("Guess", "b")
    assert len(asking.failed("Browse", "c").review["payload"]["attempts_made"]) == 3


def says(call):
    return lambda prompt: f'```json\n{{"resume_action": "Go", "tool_call": {call}}}\n```'


def test_a_plan_must_hold_the_approved_call(holdshort, operator):
    def decided(decision, arguments, **fields):
        receipt = holdshort.checkpoint(Tool("planned"), arguments)
        operator.decide(decision, receipt.review, **fields)
        return holdshort.resume(receipt.id, tool=Tool("planned"))

    approved = decided("approve", {"id": 2**53 + 1, "n": 1})
    answered = decided("answer", {}, answer="Wait")
    same = says('{"name": "planned", "arguments": {"n": 1.0, "id": 9007199254740993}}')
    plan = plan_resume(approved, same)
    assert (plan["resume_action"], plan["tool_call"]) == ("Go", approved.tool_call)
    assert plan_resume(answered, says('{"name": null}'))["tool_call"]["name"] is None
    others = [
        says('{"name": "planned", "arguments": {"n": 1, "id": 9007199254740992}}'),
        says('{"name": "planned", "arguments": {"n": true, "id": 9007199254740993}}'),
        says('{"name": "other", "arguments": {"n": 1, "id": 9007199254740993}}'),
        says("null"),
        lambda prompt: "Sure!",
    ]
    for continuation, model in [*((approved, other) for other in others), (answered, same)]:
        with pytest.raises(PlanRefusedError):
            plan_resume(continuation, model)

    async def copying(prompt):
        assert "sample-password" not in prompt
        return says(re.search("<approved_call>\n(.*)\n", prompt)[1])(prompt)

    plan = asyncio.run(plan_resume(decided("approve", {"password": "sample-password"}), copying))
    assert plan["tool_call"]["arguments"] == {"password": "sample-password"}


SNAPSHOT = {
    "pending_actions": [
        {"action_id": "mail", "target": "send_mail", "depends_on": ["total"]},
        {"action_id": "total", "target": "add_up"},
    ],
    "state": (2**70 + 1,),
}
CALL = {"name": "add_up", "arguments": {"rows": 1}}


@pytest.mark.parametrize(
    ("taken", "expected", "passes"),
    [
        ("total", ..., True),
        (CALL, ..., True),
        ("mail", ..., False),
        (None, ..., False),
        ("total", "add_up", True),
        ("total", "mail", False),
        (CALL, CALL, True),
        ({**CALL, "arguments": {"rows": True}}, CALL, False),
        ("add_up", CALL, False),
        (None, None, True),
    ],
)
def test_a_receivers_next_action_is_checked(taken, expected, passes):
    async def receiver(snapshot):
        assert snapshot["state"] == [2**70 + 1]
        return taken

    if passes:
        asyncio.run(check_receiver(SNAPSHOT, receiver, expected))
    else:
        with pytest.raises(AssertionError, match="should have taken"):
            asyncio.run(check_receiver(SNAPSHOT, receiver, expected))


def test_a_receiver_cannot_change_what_it_is_held_to():
    with pytest.raises(AssertionError, match='took no action, and should have taken "total"'):
        check_receiver(SNAPSHOT, lambda snapshot: snapshot["pending_actions"].clear())
    check_receiver({"pending_actions": []}, lambda snapshot: None)
    with pytest.raises(TypeError, match="pending_actions"):
        check_receiver({}, lambda snapshot: None)
