"""Read CSV as spreadsheets save it: any usual delimiter, titles above the header, empty rows."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from gistmill.errors import GistmillError

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_THE_HEADER = 20
_LONGEST_CELL = 2**31 - 1

IsHeader = Callable[[Sequence[str]], bool]
Quoting = Literal[0, 3]  # minimal, or none


@dataclass(frozen=True)
class Row:
    """Cells by their column's `column_name`."""

    cells: dict[str, str]
    where: str

    def number(self, column: str) -> float | None:
        """None for an empty cell. The decimal mark may be a comma."""
        if not (text := self.cells[column]):
            return None
        try:
            value = float(text.removeprefix("'").replace(",", ".").replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise GistmillError(f'{self.where}: {column} is "{text}".', "Put a number there.")
        return value


def column_name(header: str) -> str:
    """ "Human Rating" and "human_rating" are both "human-rating"."""
    return re.sub(r"[\s_-]+", "-", header.strip().lower())


def read_rows(text: str, name: object, is_header: IsHeader, needs: str) -> list[Row]:
    """The rows below the first one that passes as the header. `needs` says what that takes."""
    if not (found := find_header(text, is_header)):
        headers = (cells for _, _, cells in _candidates(text) if max(map(len, cells)) < 40)
        widest = [column_name(cell) for cell in max(headers, key=len, default=[]) if cell]
        listed = f" Its columns seem to be: {', '.join(widest)}." if widest else ""
        raise GistmillError(f"{name} lacks a column that is needed.{listed}", needs)
    delimiter, start, cells = found
    quoting: Quoting = csv.QUOTE_MINIMAL
    try:
        _check_quotes(text, delimiter, name)
    except GistmillError:
        if (
            delimiter != "\t"
            or len({line.count("\t") for line in text.strip("\n").split("\n")}) > 1
        ):
            raise
        quoting = csv.QUOTE_NONE  # many programs that write tabs never quote
    header = list(map(column_name, cells))
    records = _records(text, delimiter, quoting)
    return [
        _row(header, row, f"{name}, line {n}") for n, row in records if n > start and row != cells
    ]


def find_header(text: str, is_header: IsHeader) -> tuple[str, int, list[str]] | None:
    """Its delimiter, its line and its cells."""
    candidates = sorted(_candidates(text), key=lambda found: (found[1], -len(found[2])))
    return next((c for c in candidates if is_header(list(map(column_name, c[2])))), None)


def _candidates(text: str) -> Iterator[tuple[str, int, list[str]]]:
    csv.field_size_limit(_LONGEST_CELL)
    for delimiter in _DELIMITERS:
        for line, cells in islice(_records(text, delimiter), _ROWS_ABOVE_THE_HEADER):
            yield delimiter, line, cells


def _records(
    text: str, delimiter: str, quoting: Quoting = csv.QUOTE_MINIMAL
) -> Iterator[tuple[int, list[str]]]:
    """Rows that hold something, each with the line it starts on."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quoting=quoting)
    line = 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield line, [cell.strip() for cell in cells]
        line = reader.line_num + 1


def _check_quotes(text: str, delimiter: str, name: object) -> None:
    """A quote that is left open would swallow the rows after it."""
    lines = io.StringIO(re.sub(f'" +(?=[{delimiter}\r\n])', '"', text), newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for _ in reader:
            line = reader.line_num + 1
    except csv.Error as error:
        raise GistmillError(
            f"{name}, line {line}: a quoted cell is not closed where it should be.",
            "Close it, and double any quote inside it.",
        ) from error


def _row(header: list[str], cells: list[str], where: str) -> Row:
    if any(cells[len(header) :]):
        raise GistmillError(
            f"{where}: the row has {len(cells)} cells, and the header {len(header)}.",
            "Put quotes around any cell that holds the delimiter.",
        )
    named: dict[str, str] = {}
    for column, cell in zip(header, cells + [""] * len(header), strict=False):
        named[f"{column}-{len(named)}" if column in named else column] = cell
    return Row(named, where)
