"""A virtual environment for each contender, made on first use."""

import subprocess
import venv
from pathlib import Path

PACKAGES = {
    "bare": [],
    "gistmill": [str(Path(__file__).parents[2])],
    "sumy": ["sumy", "numpy"],
    "bm25s": ["bm25s", "PyStemmer"],
    "sentence-transformers": ["sentence-transformers", "torch==2.13.0", "bm25s", "PyStemmer"],
    "rouge-score": ["rouge-score"],
}


def python_of(folder: Path, name: str) -> Path:
    home = folder / "environments" / name
    python, ready = home / "bin" / "python", home / "ready"
    if not ready.exists():
        venv.create(home, with_pip=True)
        if PACKAGES[name]:
            subprocess.run([python, "-m", "pip", "install", "-q", *PACKAGES[name]], check=True)
        ready.touch()
    return python


def installed_megabytes(folder: Path, name: str) -> float:
    """Beyond an empty environment, and without models."""

    def size(name: str) -> int:
        files = python_of(folder, name).parents[1].rglob("*")
        return sum(path.lstat().st_size for path in files if path.is_file())

    return (size(name) - size("bare")) / 1e6
