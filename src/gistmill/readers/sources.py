"""Read files, folders and standard input. A bad file is reported and never stops the rest."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gistmill.answer import Skipped
from gistmill.document import Document, stable_id
from gistmill.errors import GistmillError, UnreadableError
from gistmill.progress import track
from gistmill.readers.formats import read_document

STANDARD_INPUT = "-"

_SYSTEM_FILES = ("Thumbs.db", "desktop.ini", "__MACOSX", "__pycache__")
_LISTED_IN_AN_ERROR = 10


def read_sources(sources: Iterable[str | os.PathLike[str]]) -> Iterator[Document | Skipped]:
    """A document for each file, once however it is reached, or the reason there is none."""
    seen: set[Path] = set()
    found = [entry for source in sources for entry in _find(os.fspath(source), seen)]
    for entry in track(found, "Reading", len(found)):
        yield entry if isinstance(entry, Skipped) else _read(entry)


def nothing_readable(skipped: Sequence[Skipped]) -> GistmillError:
    """The error for sources that gave no document at all."""
    if len(skipped) == 1:
        return GistmillError(f"cannot read {skipped[0].source}: {skipped[0].reason}.")
    lines = [f"{entry.source}: {entry.reason}" for entry in skipped[:_LISTED_IN_AN_ERROR]]
    if len(skipped) > len(lines):
        lines.append(f"and {len(skipped) - len(lines)} more")
    lines.append("Name a text, Markdown, PDF, DOCX or HTML file, or a folder that holds some.")
    return GistmillError("there is nothing to read.", "\n".join(lines))


def _find(source: str, seen: set[Path]) -> Iterator[str | Skipped]:
    if source == STANDARD_INPUT:
        yield source
    elif not source or "\0" in source:
        yield Skipped(repr(source), "that is not the name of a file or folder")
    elif os.path.isdir(source) and not any(_visible_entries(source)):  # noqa: PTH112 never raises
        yield Skipped(_shown(source), "the folder is empty or closed to you; name another")
    else:
        yield from _walk(source, seen)


def _walk(source: str, seen: set[Path]) -> Iterator[str | Skipped]:
    pending = [source]
    while pending:
        path = pending.pop()
        try:
            mode = Path(path).stat().st_mode
            if (real := Path(path).resolve()) in seen:
                continue
            seen.add(real)
            if stat.S_ISDIR(mode):
                pending += sorted(_visible(Path(path).iterdir()), reverse=True)
            elif stat.S_ISREG(mode) or path == source:  # a pipe is read only when it is named
                yield path
        except OSError as error:
            yield Skipped(_shown(path), _reason(error))


def _visible_entries(folder: str) -> list[str]:
    try:
        return _visible(Path(folder).iterdir())
    except OSError:
        return []


def _visible(paths: Iterable[Path]) -> list[str]:
    """Without hidden files, Office's lock files and what file managers leave behind."""
    return [
        str(path)
        for path in paths
        if not path.name.startswith((".", "~$")) and path.name not in _SYSTEM_FILES
    ]


def _read(path: str) -> Document | Skipped:
    piped = path == STANDARD_INPUT
    source = "standard input" if piped else _shown(path)
    try:
        document = read_document(
            sys.stdin.buffer.read() if piped else Path(path).read_bytes(), path
        )
    except UnreadableError as error:
        return Skipped(source, str(error))
    except OSError as error:
        return Skipped(source, _reason(error))
    except Exception as error:  # a parser's failure on one odd file must not cost the others
        return Skipped(source, f"it could not be parsed ({error!r}); save it again, or as text")
    key = document.text if piped else str(Path(path).resolve())
    return replace(document, id=stable_id(key), source=source, _is_file=True)


def _reason(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "there is no such file or folder; check the path"
    if isinstance(error, PermissionError):
        return "you may not read it; check its permissions"
    return (error.strerror or str(error)).lower()


def _shown(path: str) -> str:
    """A file's name may hold bytes that are no text in any encoding."""
    return os.fsencode(path).decode(errors="replace")
