import asyncio
import inspect
from decimal import Decimal

import pytest
from conftest import background
from langchain_core.tools import tool

from holdshort import Holdshort


@pytest.fixture
def ran():
    return []


@pytest.fixture
def pay(holdshort, ran):
    @holdshort.guard(for_model=True)
    def pay(amount: Decimal) -> dict[str, Decimal]:
        """Pays."""
        ran.append(amount)
        return {"paid": amount}

    return pay


def test_a_frameworks_tool_returns_the_rejection(pay, operator, ran):
    told = background(tool(pay).invoke, {"amount": 80})
    operator.decide("reject", note="Offer a voucher.")
    assert ("Offer a voucher." in told(), ran) == (True, [])
    assert inspect.signature(pay).return_annotation is str


def test_an_edit_is_told_with_the_result_and_so_is_a_replay(pay, operator, ran):
    review = pay.using(task_id="payouts").suspend(80)
    operator.decide("edit", arguments='{"amount": 45.50}')
    first, replay = pay.resume(review), pay.resume(review)
    assert "amount changed from 80 to 45.5" in first
    assert "ran earlier" in replay
    assert all(told.endswith('{"paid":45.50}') for told in (first, replay))
    assert (ran, operator.read(review)["outcome"]["result"]) == ([Decimal("45.50")], {"paid": 45.5})


def test_an_outage_is_told_to_an_async_tool(stand_in, ran):
    @Holdshort(stand_in(lambda *_: (500, b"")), retry_for=0).guard(for_model=True)
    async def launch():
        ran.append(1)

    assert ("This is not an approval" in asyncio.run(launch()), ran) == (True, [])


def test_the_functions_own_error_is_raised(holdshort, operator):
    result = background(holdshort.guard(lambda: 1 / 0, name="divide", for_model=True))
    review = operator.decide("approve")
    with pytest.raises(ZeroDivisionError):
        result()
    assert operator.read(review)["outcome"]["status"] == "failed"
