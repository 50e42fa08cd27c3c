"""What the benchmarks have in common: the data folder, and ROUGE-1.5.5 beside it."""

import importlib
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

DATA = Path(os.environ.get("GISTMILL_DATA", Path(__file__).parents[2] / "shared" / "data"))

_GO_BETWEEN = """
import json, resource, subprocess, sys, time
started = time.time()
done = subprocess.run(sys.argv[1:], capture_output=True, text=True)
seconds, peak = time.time() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
if done.returncode:
    sys.exit(done.stderr)
print(json.dumps([started, seconds, peak, done.stdout]))
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float  # at the peak of its largest process
    started: float
    output: str


def gistmill(*arguments: object, **environment: str) -> str:
    """Run the command, and give what it prints."""
    command = [sys.executable, "-m", "gistmill", *map(str, arguments)]
    return subprocess.check_output(command, text=True, env=os.environ | environment)


def measure(command: Sequence[object], **environment: str) -> Run:
    """Through a small go-between, since a process inherits its parent's peak memory."""
    launch = [sys.executable, "-c", _GO_BETWEEN, *map(str, command)]
    printed = subprocess.check_output(launch, env=os.environ | environment)
    started, seconds, peak, output = json.loads(printed)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Run(seconds, peak * bytes_per_unit / 1e6, started, output)


def perl_rouge() -> ModuleType:
    """The wrapper of the original script, which is kept with the data and not in this project."""
    sys.path.append(str(DATA.parent / "tools"))
    return importlib.import_module("perl_rouge")
