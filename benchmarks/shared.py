"""What the benchmarks have in common: the data folder, and ROUGE-1.5.5 beside it."""

import importlib
import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

DATA = Path(os.environ.get("GISTMILL_DATA", Path(__file__).parents[2] / "shared" / "data"))


def gistmill(*arguments: object, **environment: str) -> str:
    """Run the command, and give what it prints."""
    command = [sys.executable, "-m", "gistmill", *map(str, arguments)]
    return subprocess.check_output(command, text=True, env=os.environ | environment)


def perl_rouge() -> ModuleType:
    """The wrapper of the original script, which is kept with the data and not in this project."""
    sys.path.append(str(DATA.parent / "tools"))
    return importlib.import_module("perl_rouge")
