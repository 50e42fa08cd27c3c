"""Read CSV as spreadsheets save it: any usual delimiter, titles above the header, empty rows."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from gistmill.errors import GistmillError

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_THE_HEADER = 20
_LONGEST_CELL = 2**31 - 1

IsHeader = Callable[[Sequence[str]], bool]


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


class Header(NamedTuple):
    delimiter: str
    line: int
    cells: list[str]


def read_rows(
    text: str,
    name: object,
    is_header: IsHeader,
    needs: str,
    skip: Callable[[GistmillError], None] | None = None,
) -> list[Row]:
    """The rows below the first one that passes as the header. `needs` says what that takes.

    A row with too many cells is an error, unless there is a `skip` to tell.
    """
    if not (found := find_header(text, is_header)):
        headers = (cells for _, _, cells in _candidates(text) if max(map(len, cells)) < 40)
        widest = [column_name(cell) for cell in max(headers, key=len, default=[]) if cell]
        listed = f" Its columns seem to be: {', '.join(widest)}." if widest else ""
        raise GistmillError(f"{name} lacks a column that is needed.{listed}", needs)
    if not _is_unquoted(text, found.delimiter):
        _check_quotes(text, found.delimiter, name)
    header, rows = list(map(column_name, found.cells)), []
    for line, cells in records(text, found.delimiter):
        try:
            if line > found.line and cells != found.cells:
                rows.append(_row(header, cells, f"{name}, line {line}"))
        except GistmillError as error:
            if skip is None:
                raise
            skip(error)
    return rows


def find_header(text: str, is_header: IsHeader) -> Header | None:
    candidates = sorted(_candidates(text), key=lambda found: (found.line, -len(found.cells)))
    return next((c for c in candidates if is_header(list(map(column_name, c.cells)))), None)


def records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Rows that hold something, each with the line it starts on."""
    csv.field_size_limit(_LONGEST_CELL)
    quoting: Literal[0, 3] = csv.QUOTE_NONE if _is_unquoted(text, delimiter) else csv.QUOTE_MINIMAL
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quoting=quoting)
    line = 1
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield line, [_unquoted(c.strip()) if quoting else c.strip() for c in cells]
        line = reader.line_num + 1


def _candidates(text: str) -> Iterator[Header]:
    for delimiter in _DELIMITERS:
        for line, cells in islice(records(text, delimiter), _ROWS_ABOVE_THE_HEADER):
            yield Header(delimiter, line, cells)


def _is_unquoted(text: str, delimiter: str) -> bool:
    """Many programs that write tabs never quote. Then every line is a row, and as wide."""
    if delimiter != "\t":
        return False
    tabs = {line.count("\t") for line in text.split("\n") if line.strip()} or {0}
    if min(tabs) == 0 or max(tabs) - min(tabs) > 1:
        return False
    return len(tabs) == 1 or not _is_even_if_quoted(text)


def _is_even_if_quoted(text: str) -> bool:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True)
    try:
        return len({len(cells) for cells in rows if cells}) == 1
    except csv.Error:
        return False


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*+"', cell) else cell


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
