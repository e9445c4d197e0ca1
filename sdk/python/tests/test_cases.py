"""Runs sdk/cases.json, the table that every adapter in both languages must pass."""

import asyncio
import json
import re
import socket
import sys
from dataclasses import replace

import pytest
from adapters import FRAMEWORKS, Script, call_id, runner_for
from conftest import PACKAGE, PATIENCE, until

from holdshort import Holdshort

TABLE = json.loads((PACKAGE.parent / "cases.json").read_text())
EVENTS = (None, "replay", "restart", "cancel", "server_down", "stale")


def combinations():
    for case in TABLE["cases"]:
        for framework in FRAMEWORKS:
            for mode in ("blocking",) if case.get("event") == "cancel" else ("blocking", "suspending"):
                yield pytest.param(case, framework, mode == "suspending", id=f"{framework}-{mode}-{case['name']}")


class Play:
    """Takes the parts of the operator and of the application that starts and resumes the agent."""

    def __init__(self, case, framework, script, operator, spawn):
        self.case, self.framework, self.script, self.operator, self.spawn = case, framework, script, operator, spawn
        self.event = case.get("event")
        self.suspends = script.options["suspend"]
        self.run = runner_for(framework)
        self.version = "1"
        self.reviews = []
        self.task = None
        if self.event == "stale":
            script.options["preconditions"] = lambda call, runtime: {"balance": self.version}

    async def advance(self):
        """Lets the agent go on, as far as its next wait."""
        if self.suspends:
            assert not await self.run(self.script, bool(self.reviews))
        elif self.task is None:
            self.task = asyncio.create_task(self.run(self.script, False))

    async def posted(self, count):
        """The next reviews, in the order of the model's calls."""

        def probe():
            new = self.operator.reviews()[len(self.reviews) :]
            return len(new) == count and new

        new = await asyncio.to_thread(until, probe)
        self.reviews += sorted(new, key=lambda review: review["tool_call"]["arguments"]["amount"])
        return self.reviews[-count:]

    async def reaches(self, review, condition):
        return await asyncio.to_thread(until, lambda: condition(now := self.operator.read(review["id"])) and now)

    async def start_and_kill(self, count):
        script = self.script
        given = self.framework, script.prompt, script.turns, script.run_id, str(script.folder), script.options
        process = self.spawn("-m", "adapters", json.dumps(given), cwd=PACKAGE / "tests")
        reviews = await self.posted(count)
        if self.suspends:
            assert process.stdout.readline() == "suspended\n"
        process.kill()
        process.wait()
        return reviews

    async def decide(self, call, review):
        if call["decision"] is None:
            if self.event == "cancel":
                self.task.cancel()
            await self.reaches(review, lambda now: now["status"] != "pending")
            return
        decision = dict(call["decision"])
        arguments = decision.pop("arguments", None)
        if self.event == "stale":
            self.version = "2"
            self.operator.decide("approve", review)
            await self.advance()
            review = await self.reaches(review, lambda now: now["status"] == "pending")
            assert self.script.ran == []
        self.operator.decide(review=review, arguments=arguments and json.dumps(arguments), **decision)

    async def through(self):
        for index, calls in enumerate(self.case["turns"] if self.event != "server_down" else ()):
            if self.event == "restart":
                reviews = await self.start_and_kill(len(calls))
            else:
                await self.advance()
                reviews = await self.posted(len(calls))
            check_ran(self.script, self.case["turns"][:index])
            for call, review in reversed(list(zip(calls, reviews, strict=True))):
                assert review["tool_call"] == {**review["tool_call"], "name": "pay", "arguments": call["arguments"]}
                await self.decide(call, review)
        if self.event == "cancel":
            with pytest.raises(asyncio.CancelledError):
                await self.task
        else:
            assert await (self.task or self.run(self.script, self.suspends and bool(self.reviews)))


def check_ran(script, turns):
    expected = [call["ran"] for calls in turns for call in calls if call["ran"]]
    assert sorted(script.ran, key=json.dumps) == sorted(expected, key=json.dumps)


def check_told(script, turns, pattern):
    for turn, calls in enumerate(turns):
        for index, call in enumerate(calls):
            told = script.told.get(call_id(turn, index))
            if call[pattern] is None:
                assert told is None
            else:
                assert re.search(call[pattern], told if isinstance(told, str) else json.dumps(told), re.DOTALL), told


def check_reviews(case, posted, operator):
    calls = [(turn, call) for turn, calls in enumerate(case["turns"]) for call in calls if call["status"]]
    assert len(operator.reviews()) == len(calls)
    groups = set()
    for (turn, call), review in zip(calls, posted, strict=True):
        review = operator.read(review["id"])
        assert (review["status"], (review["outcome"] or {}).get("status")) == (call["status"], call["outcome"])
        messages = json.dumps(operator.http.get(f"/reviews/{review['id']}/original").json()["messages"])
        assert TABLE["prompt"] in messages
        if case.get("record_result") is False:
            assert not re.search("Paid|bank said no", json.dumps(review["outcome"]) + messages)
        elif turn:
            assert "Paid" in messages
        groups.add((turn, review["group_id"]))
    assert len(groups) == len({turn for turn, _ in groups}) == len({group for _, group in groups if group})


@pytest.fixture
def nobody():
    """An address of ours at which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.mark.parametrize(("case", "framework", "suspend"), list(combinations()))
def test_case(case, framework, suspend, holdshort, operator, spawn, nobody, unique, tmp_path, monkeypatch):
    monkeypatch.setattr("holdshort._transcript._unrecorded", set())
    event, turns = case.get("event"), case["turns"]
    assert event in EVENTS
    if (framework, event) == ("langgraph", "cancel") and sys.version_info < (3, 11):
        pytest.skip("LangGraph gives async code its config only from Python 3.11.")
    client = Holdshort(nobody, retry_for=0) if event == "server_down" else holdshort
    options = {"suspend": suspend, **{name: case[name] for name in ("fields", "record_result") if name in case}}
    written = [[call["arguments"] for call in calls] for calls in turns]
    script = Script(TABLE["prompt"], written, unique, tmp_path, client, options)
    play = Play(case, framework, script, operator, spawn)

    asyncio.run(asyncio.wait_for(play.through(), PATIENCE))
    check_told(script, turns, "told")
    if event == "replay":
        (folder := tmp_path / "replay").mkdir()
        again = replace(script, folder=folder, told={})
        assert asyncio.run(asyncio.wait_for(play.run(again, False), PATIENCE))
        check_told(again, turns, "told_again")
    check_ran(script, turns)
    check_reviews(case, play.reviews, operator)
