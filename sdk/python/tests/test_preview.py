"""A call's preview: on the plain method, on `guard` and on every adapter."""

import asyncio
from decimal import Decimal
from functools import reduce

import pytest
from adapters import FRAMEWORKS, pay, runner_for, told
from conftest import background

from holdshort import Holdshort, Tool

PREVIEW = {
    "title": "Pay 1 EUR",
    "facts": [{"label": "Account", "value": {"id": 9007199254740993}}],
    "changes": [{"label": "Balance", "before": 3, "after": None}],
    "diff": "@@ -1 +1 @@\n-3\n+2\n",
    "links": [{"label": "Bill", "url": "https://shop.example.com/bills/1"}],
}


def preview_of(operator, review_id):
    payload = operator.http.get(f"/reviews/{review_id}/payload").json()
    return {name: value for name, value in payload.items() if name.startswith("preview")}


def broken(*_):
    raise LookupError("The bank is closed. " * 100)


async def awaited(*_):
    return PREVIEW


def test_a_checkpoint_takes_a_preview(holdshort, operator):
    receipt = holdshort.checkpoint(Tool("look"), {}, preview=PREVIEW)
    assert preview_of(operator, receipt.id) == {"preview": PREVIEW}


def test_the_function_cannot_change_what_is_posted_or_runs(holdshort, operator):
    def preview(args):
        return {"facts": [{"label": "First", "value": args["amounts"].pop(0)}]}

    @holdshort.guard(preview=preview)
    def pay_all(amounts: list[int]):
        return amounts

    result = background(pay_all, [1, 2])
    review = operator.decide("approve")
    assert result() == operator.read(review)["tool_call"]["arguments"]["amounts"] == [1, 2]
    assert preview_of(operator, review) == {"preview": {"facts": [{"label": "First", "value": 1}]}}


def test_it_may_be_async_give_nothing_or_give_way_to_a_field(holdshort, operator):
    async def launch(): ...

    reviews = [
        asyncio.run(holdshort.guard(launch, preview=awaited).suspend()),
        holdshort.guard(pay, preview=lambda _: None).suspend(1),
        holdshort.guard(pay, preview=broken).using(preview=PREVIEW).suspend(1),
    ]
    assert [preview_of(operator, each) for each in reviews] == [{"preview": PREVIEW}, {}, {"preview": PREVIEW}]


@pytest.mark.parametrize(
    ("preview", "cause"),
    [
        (broken, "LookupError: The bank is closed."),
        (awaited, "preview is async"),
        (lambda _: "Pays 1", "must be a dict"),
        (lambda _: {"title": object()}, "cannot be sent as JSON"),
        (lambda _: {"title": Decimal("NaN")}, "NaN"),
        (lambda _: {"diff": "x" * 1_000_000}, "characters long"),
        (lambda _: {"facts": reduce(lambda inner, _: [inner], range(110), [])}, "RefusedError"),
    ],
)
def test_a_call_whose_preview_fails_still_waits_for_a_person(holdshort, operator, preview, cause):
    review = holdshort.guard(pay, preview=preview).suspend(1)
    [(field, text)] = preview_of(operator, review).items()
    assert (field, len(text) <= 300, operator.read(review)["status"]) == ("preview_error", True, "pending")
    assert cause in text


def test_a_step_keeps_its_first_preview(holdshort, operator, unique):
    made = []

    def preview(args):
        made.append(args)
        return {"title": f"Look {len(made)}"}

    first, restarted = (each.guard(pay, preview=preview).using(key=unique) for each in (holdshort, Holdshort()))
    review = first.suspend(1)
    assert (first.suspend(1), len(made)) == (review, 1)
    assert (restarted.suspend(1), len(made)) == (review, 2)
    operator.decide("approve")
    assert (restarted.resume(review), first(1), len(made)) == ("Paid 1.", "Paid 1.", 2)
    assert preview_of(operator, review) == {"preview": {"title": "Look 1"}}


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_an_adapter_makes_the_preview_once_however_often_it_wakes(framework, script, operator):
    made = []

    def preview(call, runtime):
        made.append(runtime)
        return {"title": f"{call.tool} {call.args.pop('amount')}"}

    script.options = {"suspend": True, "preview": preview}
    run = runner_for(framework)
    assert [asyncio.run(run(script, resuming)) for resuming in (False, True)] == [False, False]
    review = operator.decide("approve")
    assert asyncio.run(run(script, True))
    assert (preview_of(operator, review), told(script)) == ({"preview": {"title": "pay 1"}}, "Paid 1 EUR.")
    assert len(made) == 1
    assert made[0] is not None


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_an_adapter_asks_although_the_preview_fails(framework, script, operator):
    script.options = {"suspend": False, "preview": broken}
    ended = background(asyncio.run, runner_for(framework)(script, False))
    [review] = operator.pending()
    assert script.ran == []
    assert "The bank is closed." in preview_of(operator, review["id"])["preview_error"]
    operator.decide("approve", review)
    assert (ended(), told(script)) == (True, "Paid 1 EUR.")
