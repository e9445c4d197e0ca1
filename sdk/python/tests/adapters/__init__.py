"""An agent for each framework, with a scripted model and the tool that sdk/cases.json describes."""

import os
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from holdshort import Holdshort

FRAMEWORKS = ("langgraph", "pydantic_ai", "openai_agents")

# Pydantic AI would otherwise look for a newer release of itself.
os.environ["PYDANTIC_AI_NO_VERSION_CHECK"] = os.environ["PYDANTIC_AI_NO_BANNER"] = "1"


def _not_13(amount):
    if amount == 13:
        raise ValueError("13 is unlucky.")
    return amount


Amount = Annotated[int, AfterValidator(_not_13)]


@dataclass
class Script:
    """One run. A suspended run is kept in `folder` and nowhere else."""

    prompt: str
    turns: list
    run_id: str
    folder: Path
    client: Holdshort
    options: dict
    ran: list = field(default_factory=list)
    # What the model was last shown, by call id.
    told: dict = field(default_factory=dict)

    def calls(self, turn):
        """Each call's id and arguments. There are none once the script has ended."""
        return [(call_id(turn, index), each) for index, each in enumerate([*self.turns, []][turn])]

    def pay(self, amount, currency, failure):
        if amount < 0:
            raise failure("The bank said no.")
        self.ran.append({"amount": amount, "currency": currency})
        return f"Paid {amount} {currency}."


def pay(amount: int):
    return f"Paid {amount}."


def told(script):
    """The last result that the model was shown."""
    return [*script.told.values()][-1]


def call_id(turn, index):
    return f"call_{turn}_{index}"


def runner_for(framework):
    """Its `run(script, resuming)` builds a new agent, and says whether the run has ended or is suspended."""
    return import_module(f"adapters.run_{framework}").run
