"""Find reference lists, with or without a heading."""

import re
from itertools import groupby

from gistmill.readers.pdf import cues
from gistmill.readers.pdf.paragraphs import Kind, Paragraph

_FEWEST_ENTRIES = 3
_LONGEST_ENTRY = 900  # characters
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
_AUTHORS = re.compile(
    r"""(?:(?:van|von|de)\ )?
    (?: [A-Z][\w'’-]+,\ [A-Z]\.                          # Smith, J.
      | [A-Z][\w'’-]+\ [A-Z]{1,3}(?:,\ [A-Z]|,\ et|\.\ |\ \(\d)  # Smith JA, Jones B
      | (?:[A-Z]\.[ -]?)+[A-Z][\w'’-]+(?:[,.]|\ and|\ et)  # J. A. Smith,
      | [A-Z].{5,400}?\.\ (?:19|20)\d\d[a-z]?\.\         # Jane Smith and Bo Li. 2020.
    )""",
    re.VERBOSE,
)


def mark_references(paragraphs: list[Paragraph], body_size: float) -> None:
    _mark_headed_lists(paragraphs, body_size)
    _mark_bare_lists([paragraph for paragraph in paragraphs if paragraph.is_evidence])


def _mark_headed_lists(paragraphs: list[Paragraph], body_size: float) -> None:
    heading = None
    for paragraph in paragraphs:
        if paragraph.kind is Kind.HEADING and cues.REFERENCES_HEADING.fullmatch(paragraph.text):
            heading = paragraph
        elif heading and paragraph.kind is Kind.HEADING and _ends_list(paragraph, body_size):
            heading = None
        elif heading:
            paragraph.kind = Kind.ASIDE


def _ends_list(heading: Paragraph, body_size: float) -> bool:
    """Part of an entry may be in bold, and so look like a heading."""
    return heading.size > 1.05 * body_size or not _YEAR.search(heading.text)


def _mark_bare_lists(paragraphs: list[Paragraph]) -> None:
    """Several entries in a row, allowing for odd ones and for those that a page cuts in two."""
    entries = [_is_entry(paragraph.text) for paragraph in paragraphs]
    listed = [
        entry or (_is_stray(paragraphs[index]) and _lies_between(entries, index))
        for index, entry in enumerate(entries)
    ]
    for is_listed, group in groupby(range(len(paragraphs)), listed.__getitem__):
        indices = list(group)
        if is_listed and sum(entries[index] for index in indices) >= _FEWEST_ENTRIES:
            for index in indices:
                paragraphs[index].kind = Kind.ASIDE


def _lies_between(entries: list[bool], index: int) -> bool:
    return any(entries[max(index - 3, 0) : index]) and any(entries[index + 1 : index + 4])


def _is_stray(paragraph: Paragraph) -> bool:
    return bool(cues.NUMBERING.match(paragraph.text)) or sum(map(str.isdigit, paragraph.text)) >= 4


def _is_entry(text: str) -> bool:
    number = cues.NUMBERING.match(text)
    authors = _AUTHORS.match(text, number.end() if number else 0)
    if not authors or cues.is_wordy(authors[0]):
        return False
    return len(text) < _LONGEST_ENTRY and bool(_YEAR.search(text))
