import asyncio
import pickle
import signal
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum

import httpx
import pytest
from conftest import PATIENCE, background, until

from holdshort import Holdshort, NotRunError, PendingError


@pytest.fixture
def ran():
    return []


@pytest.fixture
def refund(holdshort, ran):
    @holdshort.guard(failed=lambda result: "error" in result)
    def refund(order: int, amount: Decimal, rate: float = 0.1):
        ran.append((order, amount, rate))
        if order == 0:
            raise LookupError("No such order")
        return {"error": "declined"} if amount < 0 else {"paid": amount}

    return refund


def not_run(call, *args):
    with pytest.raises(NotRunError) as caught:
        call(*args)
    return caught.value


def test_approval_runs_the_call_and_reports(refund, operator, ran):
    result = background(refund, 2**70 + 1, Decimal("80.10"))
    review = operator.decide("approve")
    assert str(result()["paid"]) == "80.10"
    assert ran == [(2**70 + 1, Decimal("80.10"), 0.1)]
    text = operator.http.get(f"/reviews/{review}").text
    assert '{"order":1180591620717411303425,"amount":80.10,"rate":0.1}' in text
    assert operator.read(review)["outcome"]["status"] == "succeeded"


def test_an_edit_runs_digit_for_digit(refund, operator, ran):
    result = background(refund, 1, Decimal(80))
    operator.decide("edit", arguments='{"order": 9007199254740993, "amount": 0.10000000000000000001}')
    result()
    assert ran == [(9007199254740993, Decimal("0.10000000000000000001"), 0.1)]


def test_a_number_that_would_round_runs_nothing(refund, operator, ran):
    result = background(refund, 1, Decimal(80))
    review = operator.decide("edit", arguments='{"order": 1, "amount": 80, "rate": 0.10000000000000000001}')
    error = not_run(result)
    assert (error.reason, ran) == ("refused", [])
    assert "rounded" in error.message
    assert operator.read(review)["outcome"]["status"] == "failed"


@pytest.mark.parametrize("amount", [float("nan"), object(), "eighty"])
def test_arguments_that_cannot_be_posted(refund, operator, ran, amount):
    assert (not_run(refund, 1, amount).reason, ran, operator.reviews()) == ("refused", [], [])


@pytest.mark.parametrize(
    ("type", "field", "reason"), [("reject", "note", "rejected"), ("answer", "answer", "answered")]
)
def test_other_decisions_run_nothing(refund, operator, ran, type, field, reason):
    result = background(refund, 1, Decimal(80))
    operator.decide(type, **{field: "Offer a voucher."})
    error = pickle.loads(pickle.dumps(not_run(result)))
    assert (error.reason, ran) == (reason, [])
    assert "Offer a voucher." in str(error)


def test_expiry_and_withdrawal(holdshort, refund, ran):
    assert not_run(refund.using(timeout_threshold=1), 1, 80).reason == "expired"
    review = refund.suspend(1, 80)
    holdshort.withdraw(review)
    assert (not_run(refund.resume, review).reason, ran) == ("withdrawn", [])


def test_failures_are_reported(refund, operator):
    review = refund.suspend(0, 80)
    operator.decide("approve")
    with pytest.raises(LookupError):
        refund.resume(review)
    assert operator.read(review)["outcome"]["error"] == "LookupError: No such order"
    review = refund.suspend(1, -1)
    operator.decide("approve")
    assert refund.resume(review) == {"error": "declined"}
    assert operator.read(review)["outcome"]["status"] == "failed"


def test_work_that_has_yet_to_run_is_not_reported_as_done(holdshort, operator):
    result = background(holdshort.guard(lambda: asyncio.sleep(0, "done"), name="later"))
    review = operator.decide("approve")
    assert asyncio.run(result()) == "done"
    assert operator.read(review)["outcome"] is None


def test_a_suspended_call_runs_once_and_only_by_its_own_tool(holdshort, refund, operator, ran):
    review = refund.suspend(1, Decimal("2.50"))
    with pytest.raises(PendingError):
        refund.resume(review, wait=0)
    operator.decide("approve")
    assert not_run(holdshort.guard(lambda **_: ran.append("other"), name="other").resume, review).reason == "refused"
    for result in [background(refund.resume, review) for _ in range(4)]:
        try:
            assert result() == {"paid": Decimal("2.50")}
        except NotRunError as error:
            assert error.reason == "already_resumed"
    assert refund.resume(review) == {"paid": 2.5}
    assert ran == [(1, Decimal("2.50"), 0.1)]


class Speed(Enum):
    SLOW = "slow"


@dataclass
class Parcel:
    value: Decimal
    day: date


def test_a_replay_gives_the_recorded_result_in_its_type(holdshort, operator, ran, unique):
    told = []

    @holdshort.guard(on_release=told.append)
    def pack(value: Decimal) -> list[Parcel]:
        ran.append(value)
        return [Parcel(value, date(2026, 1, 2))]

    step = pack.using(key=unique)
    first = background(step, Decimal(5))
    operator.decide("edit", arguments='{"value": 1.10}')
    assert repr(first()) == repr(step(Decimal(5)))
    assert ran == [Decimal("1.10")]
    assert 'ran earlier, with arguments that a person edited: {"value":1.10}' in told[1]


@pytest.mark.parametrize(
    ("decision", "result", "reason", "said"),
    [
        ("answer", None, "answered", "Offer a voucher."),
        ("approve", "declined", "already_resumed", "It failed"),
        ("approve", [object()], "already_resumed", "It succeeded"),
        ("approve", "x" * 1_000_001, "already_resumed", "too long to record"),
    ],
    ids=["answered", "failed", "not JSON", "too long"],
)
def test_a_replay_without_a_whole_result_says_why(holdshort, operator, ran, unique, decision, result, reason, said):
    send = holdshort.guard(lambda: ran.append(1) or result, name="send", failed=lambda it: it == "declined")
    step = send.using(key=unique)
    step.suspend()
    operator.decide(decision, **({"answer": said} if decision == "answer" else {}))
    with suppress(NotRunError):
        step()
    error = not_run(step)
    assert (error.reason, len(ran)) == (reason, decision == "approve")
    assert said in error.message


def test_signatures_survive_suspension(holdshort, operator):
    class Depot:
        @holdshort.guard(local=["connection"])
        def ship(self, connection, parcels: list[Parcel], /, speed: Speed | None = None, *tags: str, **extra: int):
            return self, connection, parcels, speed, tags, extra

    depot, parcels = Depot(), [Parcel(Decimal("1.10"), date(2026, 1, 2))]
    review = Depot.ship.suspend(depot, "open", parcels, Speed.SLOW, "a", floor=3)
    operator.decide("approve")
    with pytest.raises(TypeError, match="connection"):
        Depot.ship.resume(review)
    expected = (depot, "new", parcels, Speed.SLOW, ("a",), {"floor": 3})
    assert Depot.ship.resume(review, local={"self": depot, "connection": "new"}) == expected
    result = background(depot.ship, "open", parcels)
    operator.decide("approve")
    assert result() == (depot, "open", parcels, None, (), {})


def test_changing_an_argument_while_waiting_changes_nothing(holdshort, operator):
    told, names = [], ["a"]
    result = background(holdshort.guard(lambda names: names, name="drop", on_release=told.append), names)
    [review] = operator.pending()
    names.append("b")
    operator.decide("approve", review)
    assert result() == ["a"]
    assert "as proposed" in told[0]


def test_a_stale_approval_is_asked_for_again(holdshort, operator, ran):
    world = {"config": "1"}
    result = background(holdshort.guard(lambda: ran.append(1), name="resize", preconditions=lambda _: world))
    [review] = operator.pending()
    world["config"] = "2"
    operator.decide("approve", review)
    until(lambda: operator.read(review["id"])["reopening"])
    assert ran == []
    operator.decide("approve")
    result()
    assert ran == [1]


def test_the_registry_is_merged_and_repaired(server, refund):
    url, headers = f"{server['url']}/api/v1/tools", {"authorization": f"Bearer {server['agent']['key']}"}
    theirs = {"name": "theirs", "version": "3", "description": "d", "input_schema": {"type": "object"}, "risk": "low"}
    for _ in range(2):
        httpx.put(url, headers=headers, json={"tools": [theirs]}, timeout=PATIENCE).raise_for_status()
        refund.suspend(1, 80)
        ours, kept = httpx.get(url, headers=headers, timeout=PATIENCE).json()["tools"]
        assert kept == {**theirs, "read_only_hint": False}
        assert ours["input_schema"]["required"] == ["order", "amount"]


def test_without_registering(server, holdshort, operator):
    wipe = Holdshort(api_key=server["receiver"]["key"], register=False).guard(lambda: None, name="wipe", risk="high")
    assert operator.read(wipe.using(risk_level="low").suspend())["risk"] == "high"


def test_async_calls_get_their_own_decisions_and_withdraw_when_cancelled(holdshort, operator):
    @holdshort.guard
    async def pay(amount: int):
        return amount

    async def scenario():
        tasks = [asyncio.create_task(pay(amount)) for amount in (1, 2, 3)]
        pending = {r["tool_call"]["arguments"]["amount"]: r for r in await asyncio.to_thread(operator.pending, 3)}
        tasks[2].cancel()
        operator.decide("edit", pending[2], '{"amount": 20}')
        operator.decide("approve", pending[1])
        return await asyncio.gather(*tasks, return_exceptions=True), pending[3]["id"]

    (first, second, third), cancelled = background(asyncio.run, scenario())()
    assert (first, second, type(third)) == (1, 20, asyncio.CancelledError)
    assert operator.read(cancelled)["status"] == "withdrawn"


AGENT = """
import signal, sys, holdshort
signal.signal(signal.SIGINT, signal.default_int_handler)
@holdshort.Holdshort().guard
def deploy(build: int):
    print("deployed", build)
deploy.resume(sys.argv[2]) if sys.argv[2:] else deploy.using(key=sys.argv[1])(7)
"""


def test_ctrl_c_withdraws(spawn, operator, unique):
    agent = spawn("-c", AGENT, unique)
    [review] = operator.pending()
    agent.send_signal(signal.SIGINT)
    assert agent.communicate(timeout=40)[0] == ""
    assert operator.read(review["id"])["status"] == "withdrawn"


@pytest.mark.parametrize("by_id", [False, True])
def test_a_killed_agent_goes_on_in_another_process(spawn, operator, unique, by_id):
    agent = spawn("-c", AGENT, unique)
    [review] = operator.pending()
    agent.kill()
    agent.wait()
    operator.decide("edit", review, '{"build": 8}')
    again = spawn("-c", AGENT, unique, *([review["id"]] if by_id else []))
    assert again.communicate(timeout=40)[0] == "deployed 8\n"
    assert len(operator.reviews()) == 1
