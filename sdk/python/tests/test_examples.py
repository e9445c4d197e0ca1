import subprocess
import sys

from conftest import PACKAGE


def test_the_wheel_works_outside_the_checkout(spawn, operator, tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=PACKAGE, check=True)
    [wheel], site = tmp_path.glob("*.whl"), tmp_path / "site"
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "-t", site, wheel], check=True)
    assert (site / "holdshort/py.typed").exists()
    agent = spawn(PACKAGE / "examples/refund.py", path=site, cwd=tmp_path)
    operator.decide("edit", arguments='{"order": 1042, "amount": 45.50}')
    assert "Refunded 45.50 on order 1042." in agent.communicate(timeout=40)[0]


def test_the_langgraph_example(spawn, operator):
    agent = spawn(PACKAGE / "examples/langgraph_agent.py")
    operator.decide("edit", arguments='{"order": 1042, "amount": 45.50}')
    output = agent.communicate(timeout=40)[0]
    assert "amount changed from 80 to 45.5" in output
    assert "Refunded 45.50 on order 1042." in output
