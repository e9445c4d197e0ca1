"""Pieces for an agent's own loop. They block with `Holdshort`, and are awaited with `AsyncHoldshort`."""

from ._ask import Asking, AsyncAsking, ask_after_failures
from ._budget import AsyncBudget, Budget, budget
from ._handed_off import HandedOffError
from ._plan import PlanRefusedError, plan_resume
from ._receiver import check_receiver
from ._retry import retry_or_hand_off

__all__ = [
    "Asking",
    "AsyncAsking",
    "AsyncBudget",
    "Budget",
    "HandedOffError",
    "PlanRefusedError",
    "ask_after_failures",
    "budget",
    "check_receiver",
    "plan_resume",
    "retry_or_hand_off",
]
