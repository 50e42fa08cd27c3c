"""JSON records that know their file and line, so that a malformed one can be pointed at."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from gistmill.errors import GistmillError, UnreadableError
from gistmill.readers.encoding import decode

Value = TypeVar("Value")

_KINDS = {str: "text", list: "a list", dict: "an object", int: "a whole number"}
_BETWEEN_RECORDS = re.compile(r"[\s,]*")


def malformed(where: str, cause: str) -> GistmillError:
    return GistmillError(f"{where}: {cause}.", "Correct or remove that record.")


@dataclass(frozen=True)
class Record:
    fields: dict[str, Any]
    where: str

    def need(self, name: str, kind: type[Value]) -> Value:
        value = self.get(name, kind)
        if value is None:
            raise malformed(self.where, f'"{name}" is missing')
        return value

    def get(self, name: str, kind: type[Value]) -> Value | None:
        value = self.fields.get(name)
        if value is not None and not isinstance(value, kind):
            raise malformed(self.where, f'"{name}" must be {_KINDS[kind]}')
        return value

    def id(self, name: str = "id") -> str:
        value = self.fields.get(name)
        return str(value) if isinstance(value, int) else self.need(name, str)

    def texts(self, name: str) -> tuple[str, ...]:
        """A list of texts, or a single one, without the blank ones."""
        value = self.fields.get(name) or []
        values = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in values):
            raise malformed(self.where, f'"{name}" must be a list of texts')
        return tuple(text for text in values if text.strip())

    def children(self, name: str, *, required: bool = True) -> list["Record"]:
        values = self.need(name, list) if required else self.get(name, list) or []
        return [_record(v, f"{self.where}, {name}[{i}]") for i, v in enumerate(values)]


def read_bytes(path: Path) -> bytes:
    """A file's content, unpacked if it is gzipped."""
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        cause = f"cannot unpack {path}: it is cut off or damaged."
        raise GistmillError(cause, "Get a fresh copy.") from error
    except OSError as error:
        raise GistmillError(f"cannot read {path}: {error.strerror}.", "Check the path.") from error


def as_text(data: bytes, name: object) -> str:
    try:
        return decode(data) if data else ""
    except UnreadableError as error:
        raise GistmillError(f"cannot read {name}: {error}.") from error


def read_text(path: Path) -> str:
    return as_text(read_bytes(path), path)


def json_records(text: str, path: object, start: int = 0) -> Iterator[Record]:
    """The objects of a JSON Lines file, or of the JSON array that opens at `start`."""
    decoder = json.JSONDecoder()
    position = _skip(text, start)
    in_array = text.startswith("[", position)
    position += in_array
    line, counted_to = 1, 0
    while (position := _skip(text, position)) < len(text) or in_array:
        if in_array and text.startswith("]", position):
            return
        line, counted_to = line + text.count("\n", counted_to, position), position
        where = f"{path}, line {line}"
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            at = f"line {error.lineno}, column {error.colno}"
            raise malformed(where, f"not valid JSON ({error.msg}: {at})") from error
        yield _record(value, where)


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN_RECORDS.match(text, position)
    return gap.end() if gap else position


def _record(value: object, where: str) -> Record:
    if not isinstance(value, dict):
        raise malformed(where, "a record must be a JSON object")
    return Record(value, where)
