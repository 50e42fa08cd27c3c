"""Results go to standard output or a file; everything else goes to standard error."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from gistmill.errors import GistmillError


def warn(message: str, label: str = "note") -> None:
    from gistmill.render.safe import for_terminal

    indent = "\n" + " " * (len(label) + 2)
    click.echo(f"{label}: {indent.join(for_terminal(message).splitlines())}", err=True)


def show(text: str) -> None:
    try:
        print(text, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GistmillError(f"cannot write the output: {error.strerror}.") from error


def show_json(value: object) -> None:
    from gistmill.render.safe import to_json

    show(to_json(value))


def terminal_width() -> int | None:
    import shutil

    return min(100, shutil.get_terminal_size().columns) if sys.stdout.isatty() else None


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write a file whole or not at all, so that a failure never costs an earlier result."""
    if str(path) == "-":
        for line in lines:
            show(line)
        return
    is_device = path.exists() and not path.is_file()
    target = path if is_device else path.resolve()
    partial = path if is_device else target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        partial.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("w", encoding="utf-8", newline="") as file:
            file.writelines(f"{line}\n" for line in lines)
        if not is_device:
            partial.replace(target)
    except OSError as error:
        cause = f"cannot write {path}: {error.strerror}."
        raise GistmillError(cause, "Name a file in a folder you can write to.") from error
    finally:
        if not is_device and partial.exists():
            partial.unlink()
