"""The files of a data set, wherever they lie: loose, gzipped, in folders or in zips within zips.

Data sets run to gigabytes, so they are unpacked on demand, outside the limits on a user's files.
"""

import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

from gistmill.errors import GistmillError, UnreadableError
from gistmill.readers.encoding import decode
from gistmill.readers.walk import is_visible

_DAMAGED = (gzip.BadGzipFile, zipfile.BadZipFile, EOFError, zlib.error)
_DEEPEST_ZIP = 3


@dataclass(frozen=True, eq=False)
class File:
    """A zip's members have paths below the zip's own. `named` means named by the user."""

    path: PurePath
    load: Callable[[], bytes]
    named: bool = False

    @property
    def name(self) -> str:
        return self.path.name.removesuffix(".gz")

    def content(self) -> bytes:
        try:
            data = self.load()
            return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
        except _DAMAGED as error:
            raise _damaged(self.path) from error
        except (OSError, RuntimeError) as error:  # the latter for a zip with a password
            cause = getattr(error, "strerror", error)
            raise GistmillError(f"cannot read {self.path}: {cause}.", "Check the path.") from error

    def in_memory(self) -> "File":
        """A copy that can be read twice, as a pipe cannot."""
        data = self.content()
        return File(self.path, lambda: data, self.named)

    def text(self) -> str:
        data = self.content()
        try:
            return decode(data) if data.strip() else ""
        except UnreadableError as error:
            raise GistmillError(f"cannot read {self.path}: {error}.") from error


def named_file(path: str | os.PathLike[str]) -> File:
    if path == "-":
        return File(PurePath("standard input"), sys.stdin.buffer.read, named=True)
    return File(Path(path), Path(path).read_bytes, named=True)


def find_files(path: str | os.PathLike[str]) -> list[File]:
    """The file itself, or those below a folder or inside a zip, in natural order."""
    if not Path(path).is_dir():
        return list(_unzipped(named_file(path)))
    below = [
        file
        for file in sorted(Path(path).rglob("*"), key=_natural)
        if file.is_file() and not _is_hidden(file.relative_to(path))
    ]
    return [found for file in below for found in _unzipped(File(file, file.read_bytes))]


def _unzipped(file: File, depth: int = 0) -> Iterator[File]:
    if depth == 0 and not Path(file.path).is_file():
        file = file.in_memory()
    if depth == _DEEPEST_ZIP or not (data := file.content()).startswith(b"PK\x03\x04"):
        yield file
        return
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGED as error:
        raise _damaged(file.path) from error
    for name in sorted(archive.namelist(), key=_natural):
        if not name.endswith("/") and not _is_hidden(PurePath(name)):
            member = File(file.path / name.lstrip("/"), partial(archive.read, name))
            yield from _unzipped(member, depth + 1)


def _is_hidden(path: PurePath) -> bool:
    return not all(map(is_visible, path.parts))


def _natural(path: object) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(path))


def _damaged(path: PurePath) -> GistmillError:
    return GistmillError(f"cannot unpack {path}: it is cut off or damaged.", "Get a fresh copy.")
