import json
import socket

import pytest
from conftest import background

from holdshort import Holdshort, NotRunError


def reason_of(client, ran):
    with pytest.raises(NotRunError) as caught:
        client.guard(lambda: ran.append(1), name="launch")()
    return caught.value.reason


def test_the_server_is_down():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        client, ran = Holdshort(f"http://127.0.0.1:{unheard.getsockname()[1]}", "key", retry_for=0.2), []
        assert (reason_of(client, ran), ran) == ("unavailable", [])


@pytest.mark.parametrize(
    "reply", [(500, b'{"code":"internal_error"}'), (200, b"<html>Sign in"), (404, b"<html>"), (200, b"{}"), (302, b"")]
)
def test_replies_that_are_not_holdshorts(stand_in, reply):
    ran = []
    assert (reason_of(Holdshort(stand_in(lambda *_: reply), retry_for=0.1), ran), ran) == ("unavailable", [])


def test_a_limit_that_lasts_is_named(stand_in):
    ran = []
    client = Holdshort(stand_in(lambda *_: (429, b'{"code":"too_many_pending"}')), retry_for=0.1)
    with pytest.raises(NotRunError, match="too_many_pending"):
        client.guard(lambda: ran.append(1), name="launch")()
    assert ran == []


def test_a_wrong_key(holdshort):
    assert reason_of(Holdshort(api_key="wrong"), []) == "refused"


@pytest.mark.parametrize(
    "change",
    [
        {"tool_call": {"name": "another", "arguments": {}}},
        {"tool_call": {"name": "launch", "arguments": None}},
        {"action": "RUN"},
        {"review": {"id": "another", "status": "resumed"}},
    ],
)
def test_only_a_run_of_this_very_tool_runs(stand_in, operator, change):
    def answer(path, forward):
        status, body = forward()
        return status, json.dumps(json.loads(body) | change).encode() if path.endswith("/resume") else body

    ran = []
    reason = background(reason_of, Holdshort(stand_in(answer)), ran)
    operator.decide("approve")
    assert reason() in ("refused", "unavailable")
    assert ran == []


def test_every_first_reply_is_lost(stand_in, operator):
    seen, ran = set(), []

    def answer(path, forward):
        reply = forward()
        return reply if path in seen else seen.add(path)

    result = background(Holdshort(stand_in(answer)).guard(lambda: ran.append(1), name="launch"))
    operator.decide("approve")
    result()
    assert ([review["status"] for review in operator.reviews()], ran) == (["finished"], [1])


def test_a_lost_outcome_keeps_the_result(stand_in, operator, caplog):
    url = stand_in(lambda path, forward: (500, b"") if path.endswith("/outcome") else forward())
    result = background(Holdshort(url, retry_for=0.1).guard(lambda: "done", name="launch"))
    operator.decide("approve")
    assert result() == "done"
    assert "was not recorded" in caplog.text


@pytest.mark.parametrize("lost", [0, 1])
def test_an_allowed_call_needs_one_request_and_outlives_a_lost_reply(stand_in, operator, lost):
    paths = []

    def answer(path, forward):
        reply = forward()
        if "/reviews" in path:
            paths.append(path.split("?")[0].split("/")[-1])
        return None if lost and paths == ["reviews"] else reply

    before_it_ran = Holdshort(stand_in(answer)).guard(lambda: [*paths], name="allowed_read")()
    assert before_it_ran == (["reviews", "reviews", "resume"] if lost else ["reviews"])
    assert [review["outcome"]["status"] for review in operator.reviews()] == ["succeeded"]


def test_an_allowed_call_that_is_kept_open_outlives_an_abandoned_post(stand_in, holdshort, unique):
    def answer(path, forward):
        reply = forward()
        return None if "/reviews" in path else reply

    def read(client):
        return client.guard(lambda: "read", name="allowed_read").using(key=unique, keep_open=True)()

    with pytest.raises(NotRunError):
        read(Holdshort(stand_in(answer), retry_for=0.2))
    assert read(holdshort) == "read"
