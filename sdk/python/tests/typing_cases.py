"""Checked by mypy and never run. Strict mode fails on an ignore that is not needed, so each asserts an error."""

from typing_extensions import assert_type

from holdshort import AsyncHoldshort, Attempt, Continuation, Holdshort, Preview, Receipt, Tool
from holdshort.harness import budget, retry_or_hand_off

holdshort = Holdshort()


@holdshort.guard
def blocking(order: int) -> bytes:
    return bytes(order)


@holdshort.guard(risk="high")
async def awaited(order: int) -> bytes:
    return bytes(order)


@holdshort.guard(for_model=True)
async def telling(order: int) -> bytes:
    return bytes(order)


async def preview(args: dict[str, int]) -> Preview | None:
    return {"facts": [{"label": "Order", "value": args["order"]}], "changes": [{"label": "Status", "after": None}]}


async def cases() -> None:
    assert_type(await telling(1), str)
    assert_type(blocking.using(task_id="t")(1), bytes)
    assert_type(blocking.resume(blocking.suspend(1)), bytes)
    assert_type(await awaited.resume(await awaited.suspend(1)), bytes)
    assert_type(holdshort.snapshot(to_agent="other"), Receipt)
    assert_type(await AsyncHoldshort().resume("id"), Continuation)
    assert_type(blocking.attempt(1), Attempt[bytes])
    assert_type(await awaited.attempt(1), Attempt[bytes])
    assert_type(retry_or_hand_off(holdshort, "read", lambda: blocking(1)), bytes)
    assert_type(await retry_or_hand_off(AsyncHoldshort(), "read", lambda: awaited(1)), bytes)
    await budget(AsyncHoldshort(), steps=1, progress=dict).spend()
    holdshort.guard(preview=preview)
    holdshort.guard(preview=lambda args: {"title": f"Read {args['order']}"})
    holdshort.checkpoint(Tool("read"), {}, preview={"links": [{"label": "Order"}]})  # type: ignore[typeddict-item]
    blocking("1")  # type: ignore[arg-type]
    holdshort.tool_failure(failed_tool=1)  # type: ignore[arg-type]
