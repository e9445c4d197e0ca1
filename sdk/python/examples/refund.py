"""Asks before it refunds. Set HOLDSHORT_URL and HOLDSHORT_API_KEY, run this, and decide in the browser."""

from decimal import Decimal

from holdshort import Holdshort, NotRunError

holdshort = Holdshort()


@holdshort.guard(fields={"pause_reason": "Refunds need a person's approval."})
def issue_refund(order: int, amount: Decimal) -> str:
    """Pays money back to the customer."""
    return f"Refunded {amount} on order {order}."


print("Waiting for a decision.", flush=True)
try:
    print(issue_refund(1042, Decimal("80.00")))
except NotRunError as error:
    print(f"Not run ({error.reason}): {error.message}")
