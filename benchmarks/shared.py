"""What the benchmarks have in common: the data folder, and ROUGE-1.5.5 beside it."""

import importlib
import os
import sys
from pathlib import Path
from types import ModuleType

DATA = Path(os.environ.get("GISTMILL_DATA", Path(__file__).parents[2] / "shared" / "data"))


def perl_rouge() -> ModuleType:
    """The wrapper of the original script, which is kept with the data and not in this project."""
    sys.path.append(str(DATA.parent / "tools"))
    return importlib.import_module("perl_rouge")
