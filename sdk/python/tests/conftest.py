"""One real Holdshort for the session, and ways to act as its operator and to disturb the way to it."""

import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
from adapters import Script

from holdshort import Holdshort

PACKAGE = Path(__file__).parents[1]
PATIENCE = 40

os.environ["LANGSMITH_TRACING"] = "false"


def until(probe):
    end = time.monotonic() + PATIENCE
    while not (value := probe()):
        assert time.monotonic() < end, "Gave up waiting"
        time.sleep(0.03)
    return value


def background(function, *args, **kwargs):
    """On a daemon thread, so that a failed test cannot hang the run. Returns a function that gives the result."""
    future = Future()

    def work():
        try:
            future.set_result(function(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return lambda: future.result(PATIENCE)


@pytest.fixture(scope="session")
def server():
    command = ["node", PACKAGE / "tests/serve.js"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        line = process.stdout.readline()
        assert line, "The server did not start. Build it first: npm run build"
        yield json.loads(line)


class Operator:
    def __init__(self, http):
        self.http = http
        self.before = {review["id"] for review in http.get("/reviews?limit=200").json()["items"]}

    def reviews(self):
        """Those of this test, oldest first."""
        items = self.http.get("/reviews?limit=20").json()["items"]
        return [review for review in reversed(items) if review["id"] not in self.before]

    def pending(self, count=1):
        return until(lambda: len(found := [r for r in self.reviews() if r["status"] == "pending"]) == count and found)

    def read(self, review_id):
        return self.http.get(f"/reviews/{review_id}").json()

    def decide(self, type, review=None, arguments=None, **fields):
        """`arguments` is JSON text, so that its digits are the test's own."""
        review = review or self.pending()[0]
        body = json.dumps({"type": type, "version": review["version"], "confirm": True, **fields})
        body = f'{body[:-1]}, "arguments": {arguments}}}' if arguments else body
        reply = self.http.post(f"/reviews/{review['id']}/decision", content=body)
        assert reply.status_code == 200, reply.text
        return review["id"]


@pytest.fixture(scope="session")
def operator_http(server):
    with httpx.Client(
        base_url=f"{server['url']}/api/v1", headers={"authorization": f"Bearer {server['token']}"}, timeout=PATIENCE
    ) as http:
        yield http


@pytest.fixture
def operator(operator_http):
    return Operator(operator_http)


@pytest.fixture
def holdshort(server, monkeypatch):
    monkeypatch.setenv("HOLDSHORT_URL", server["url"])
    monkeypatch.setenv("HOLDSHORT_API_KEY", server["agent"]["key"])
    return Holdshort()


@pytest.fixture
def unique():
    return uuid4().hex


@pytest.fixture
def script(holdshort, unique, tmp_path):
    """A run in which the model asks for one payment."""
    return Script("Go.", [[{"amount": 1}]], unique, tmp_path, holdshort, {})


@pytest.fixture
def spawn(holdshort):
    """Starts an agent in a process of its own."""
    started = []

    def start(*args, path=PACKAGE / "src", cwd=None):
        env = {**os.environ, "PYTHONPATH": str(path)}
        started.append(subprocess.Popen([sys.executable, *args], env=env, cwd=cwd, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def stand_in(server, holdshort):
    """Starts a loopback server. `answer(path, forward)` gives a status and a body, or None to hang up.

    The headers of each request are added to `heard`.
    """
    servers = []

    def start(answer, heard=None):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                content = self.rfile.read(int(self.headers.get("content-length", 0)))
                if heard is not None:
                    heard.append(self.headers)

                def forward():
                    headers = {name: value for name, value in self.headers.items() if name.lower() != "host"}
                    reply = http.request(self.command, self.path, headers=headers, content=content)
                    return reply.status_code, reply.content

                if reply := answer(self.path, forward):
                    self.send_response(reply[0])
                    self.end_headers()
                    self.wfile.write(reply[1])

            do_GET = do_POST = respond

            def log_message(self, *args):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        background(servers[-1].serve_forever, 0.01)
        return f"http://127.0.0.1:{servers[-1].server_port}"

    with httpx.Client(base_url=server["url"], timeout=PATIENCE) as http:
        yield start
    for each in servers:
        each.shutdown()
        each.server_close()
