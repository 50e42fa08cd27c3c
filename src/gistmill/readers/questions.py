"""A file of questions: one a line, or a column of a table."""

from pathlib import PurePath

from gistmill.answer import Skipped
from gistmill.errors import GistmillError, UnreadableError
from gistmill.readers.encoding import decode
from gistmill.readers.sources import load
from gistmill.readers.spreadsheet import find_header, read_rows
from gistmill.readers.walk import find_files

_COLUMNS = ("question", "questions", "query")


def read_questions(path: str) -> list[str]:
    file, *_ = find_files([path])
    try:
        data = file if isinstance(file, Skipped) else load(file)
        if isinstance(data, Skipped):
            raise UnreadableError(data.reason)
        text = decode(data) if data else ""
    except UnreadableError as error:
        raise GistmillError(f"cannot read {path}: {error}.") from error
    if questions := list(filter(None, _questions(text, path))):
        return questions
    raise GistmillError(f"{path} holds no questions.", "Write one on each line.")


def _questions(text: str, path: str) -> list[str]:
    header = find_header(text, lambda names: not set(names).isdisjoint(_COLUMNS))
    if header and header[2][1:]:
        rows = read_rows(text, path, lambda names: not set(names).isdisjoint(_COLUMNS), "")
        return [next(row.cells[name] for name in _COLUMNS if name in row.cells) for row in rows]
    lines = [line.strip() for line in text.split("\n")[header[1] if header else 0 :]]
    if PurePath(path).suffix.lower() == ".csv":  # a spreadsheet quotes a cell that has a comma
        return [
            line[1:-1].replace('""', '"') if line[:1] == line[-1:] == '"' else line
            for line in lines
        ]
    return lines
