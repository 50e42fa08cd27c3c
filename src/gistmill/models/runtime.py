"""What every kind of model needs to start on CTranslate2."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import ctranslate2

from gistmill.errors import ModelError
from gistmill.models import cache

_MOST_THREADS = 8
_KINDS = {
    "encoder": "it ranks text and cannot write; name it with --model or --embedder",
    "generator": "it writes text and cannot rank; name it with --generator",
}


@contextmanager
def opening(name: str, kind: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A model's converted folder and its settings. A failure in the block counts as damage."""
    folder = cache.fetch(name)
    for other, advice in _KINDS.items():
        if other != kind and (folder / f"{other}.json").exists():
            raise ModelError(f"cannot use the model {name} here: {advice}.")
    try:
        yield folder, json.loads((folder / f"{kind}.json").read_text(encoding="utf-8"))
    except Exception as error:  # tokenizers raises a bare Exception
        raise ModelError(
            f"the stored copy of {name} is damaged ({error}).",
            f"Run `gistmill models remove {name}` and try again.",
        ) from error


def start(build: Any, folder: Path, probe: Callable[[Any], object], **threads: int) -> Any:
    """On a GPU if one works. One without the CUDA libraries shows only on first use."""
    if ctranslate2.get_cuda_device_count():
        with suppress(RuntimeError, ValueError):
            runtime = build(str(folder), device="cuda")
            probe(runtime)
            return runtime
    return build(str(folder), compute_type="int8", **threads)


def usable_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)
