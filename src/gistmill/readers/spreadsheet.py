"""Read CSV as spreadsheets save it: any usual delimiter, titles above the header, empty rows."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from gistmill.errors import GistmillError

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_THE_HEADER = 20
_LONGEST_CELL = 2**31 - 1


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


def read_rows(
    text: str, name: object, is_header: Callable[[Sequence[str]], bool], needs: str
) -> list[Row]:
    """The rows below the first one that passes as the header. `needs` says what that takes."""
    csv.field_size_limit(_LONGEST_CELL)
    widest: list[str] = []
    for delimiter in _DELIMITERS:
        records = _records(text, delimiter)
        for _, cells in islice(records, _ROWS_ABOVE_THE_HEADER):
            header = [column_name(cell) for cell in cells]
            if is_header(header):
                rows = (
                    _row(header, row, f"{name}, line {line}")
                    for line, row in records
                    if row != cells
                )
                _check_quotes(text, delimiter, name)
                return list(rows)
            widest = max(widest, header, key=len) if max(map(len, header)) < 40 else widest
    found = f" Its columns seem to be: {', '.join(widest)}." if len(widest) > 1 else ""
    raise GistmillError(f"{name} lacks a column that is needed.{found}", needs)


def _records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Rows that hold something, each with the line it starts on."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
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
