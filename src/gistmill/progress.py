"""Progress on standard error, only when that is a terminal and the work takes a while."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_QUIET_SECONDS = 0.7
_showing = False


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def track(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    """Yield the items. A bar appears if they are slow, unless an outer loop already has one."""
    global _showing
    if _showing or not on_terminal():
        yield from items
        return
    _showing = True
    try:
        remaining = iter(items)
        deadline = time.monotonic() + _QUIET_SECONDS
        for done, item in enumerate(remaining, start=1):
            yield item
            if time.monotonic() > deadline:
                yield from _with_bar(remaining, description, done, total)
    finally:
        _showing = False


def _with_bar(items: Iterator[Item], description: str, done: int, total: int) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(description, total=total, completed=done)
        for item in items:
            yield item
            progress.advance(task)
