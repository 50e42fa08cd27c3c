"""Recognize headings, and the document's title."""

import re
from itertools import takewhile

from gistmill.readers.pdf import cues
from gistmill.readers.pdf.page import Line
from gistmill.readers.pdf.paragraphs import Kind, Paragraph

_LARGE = 1.12  # of the body's size
_SUBSECTION = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+\.? [A-Z]")
_PLACEHOLDER_TITLE = re.compile(
    r"^(?:untitled|unknown|unspecified|\(anonymous\)|microsoft |powerpoint |slide \d|doi:)"
    r"|^(?:document|title)\d*$|\.[a-z]{2,4}$|^\S*[\d_]\S*$",
    re.IGNORECASE,
)


def is_heading(paragraph: Paragraph, body_size: float) -> bool:
    text, lines = paragraph.text, paragraph.lines
    if cues.STOCK_HEADING.fullmatch(text):
        return not text[0].islower() and paragraph.size > 0.8 * body_size
    if len(lines) > 4 or cues.BULLET.match(text) or paragraph.size < 0.88 * body_size:
        return False
    length = len(cues.words(text))
    if not 0 < length <= 30 or text.endswith((",", ";")):
        return False
    if text.endswith((".", "。")) and length > 3:
        return False
    if paragraph.size > _LARGE * body_size:
        return True
    if all(line.is_bold for line in lines):
        return length <= 20 and not text[0].islower()
    if len(lines) > 1 or length > 10 or cues.ends_sentence(text) or cues.hangs(text):
        return False
    is_marked = text.isupper() or all(run.font.italic for run in lines[0].runs[-1:])
    return bool(_SUBSECTION.match(text) or (is_marked and cues.SECTION_NUMBER.match(text)))


def split_run_in_heading(paragraph: Paragraph) -> list[Paragraph]:
    """Part a bold opening from its paragraph, unless it is the start of the first sentence."""
    first, *others = paragraph.lines
    bold = list(takewhile(lambda run: run.font.bold, first.runs))
    rest = first.runs[len(bold) :]
    if paragraph.kind is not Kind.PROSE or not bold or not rest:
        return [paragraph]
    heading, opening = Line(bold), Line(rest)
    if not heading.text[:1].isalnum() or not opening.text or opening.text[0].islower():
        return [paragraph]
    is_label = heading.text.endswith((".", ":")) and len(cues.words(heading.text)) <= 6
    is_apart = opening.left - heading.right > 0.8 * first.size
    if heading.text[0].islower() or not (is_label or is_apart):
        return [paragraph]
    return [
        Paragraph([heading], paragraph.column, Kind.HEADING),
        Paragraph([opening, *others], paragraph.column),
    ]


def title_paragraph(paragraphs: list[Paragraph]) -> Paragraph | None:
    """The most prominent heading before the running text of the first page that has any."""
    page = paragraphs[0].column.page
    headings: list[Paragraph] = []
    for paragraph in takewhile(lambda paragraph: paragraph.column.page == page, paragraphs):
        is_text = paragraph.is_evidence and cues.ends_sentence(paragraph.text)
        if cues.STOCK_HEADING.fullmatch(paragraph.text) or (headings and is_text):
            break
        if paragraph.kind is Kind.HEADING:
            headings.append(paragraph)

    # A logo or a journal's name may be larger than the title, but it has fewer words.
    def prominence(heading: Paragraph) -> float:
        length = 0 if "@" in heading.text else min(len(cues.words(heading.text)), 5)
        return heading.size * (4 + length + (heading is headings[0]))

    return max(headings, key=prominence, default=None)


def declared_title(title: str) -> str | None:
    """The title in the metadata, unless it is a file name or a program's default."""
    title = " ".join(title.split())
    is_sane = title.isprintable() and cues.words(title) and not _PLACEHOLDER_TITLE.search(title)
    return title if is_sane else None
