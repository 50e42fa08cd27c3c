"""What the benchmarks have in common: the data folder, and ROUGE-1.5.5 beside it."""

import importlib
import os
import subprocess
import sys
import time
from pathlib import Path
from types import ModuleType

DATA = Path(os.environ.get("GISTMILL_DATA", Path(__file__).parents[2] / "shared" / "data"))


def gistmill(*arguments: object, **environment: str) -> str:
    """Run the command, and give what it prints."""
    command = [sys.executable, "-m", "gistmill", *map(str, arguments)]
    return subprocess.check_output(command, text=True, env=os.environ | environment)


def measure(command: list[str], **environment: str) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    start = time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - start, usage.ru_maxrss * bytes_per_unit / 1e6


def perl_rouge() -> ModuleType:
    """The wrapper of the original script, which is kept with the data and not in this project."""
    sys.path.append(str(DATA.parent / "tools"))
    return importlib.import_module("perl_rouge")
