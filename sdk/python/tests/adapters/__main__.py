"""Starts a run in a process that a test can kill. Its argument is JSON."""

import asyncio
import json
import sys
from pathlib import Path

from adapters import Script, runner_for
from holdshort import Holdshort

framework, prompt, turns, run_id, folder, options = json.loads(sys.argv[1])
ended = asyncio.run(runner_for(framework)(Script(prompt, turns, run_id, Path(folder), Holdshort(), options), False))
print("ended" if ended else "suspended", flush=True)
