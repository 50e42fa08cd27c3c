"""Read a PDF: glyphs, lines, columns, paragraphs, and then a document."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from gistmill.document import Document, Role
from gistmill.errors import UnreadableError
from gistmill.readers.builder import DocumentBuilder
from gistmill.readers.pdf.columns import columns_of
from gistmill.readers.pdf.cues import LIST_MARKER
from gistmill.readers.pdf.extraction import extract_pages
from gistmill.readers.pdf.flow import rejoin
from gistmill.readers.pdf.furniture import remove_furniture
from gistmill.readers.pdf.headings import declared_title, title_paragraph
from gistmill.readers.pdf.hyphenation import LineJoiner
from gistmill.readers.pdf.page import Page, body_size
from gistmill.readers.pdf.paragraphs import Kind, Paragraph, paragraphs_of
from gistmill.readers.pdf.roles import assign_kinds

_ROLES = {Kind.PROSE: Role.PROSE, Kind.ITEM: Role.ITEM, Kind.HEADING: Role.HEADING}


def read_pdf(data: bytes) -> Document:
    pages, title_in_metadata = extract_pages(data)
    _require_text(pages)
    size = body_size(pages)
    remove_furniture(pages, size)
    _require_text(pages)
    columns = [column for page in pages for column in columns_of(page)]
    paragraphs = assign_kinds(paragraphs_of(columns), size)
    joiner = LineJoiner(line.text for column in columns for line in column.lines)

    title = declared_title(title_in_metadata)
    if not title and (printed := title_paragraph(paragraphs)):
        title = "".join(text for _, text in _stretches([printed], joiner))
    return _assemble(rejoin(paragraphs), joiner, len(pages)).build(title, _metadata(pages))


def _require_text(pages: list[Page]) -> None:
    if not any(page.pieces for page in pages):
        subject = "its 1 page has" if len(pages) == 1 else f"its {len(pages)} pages have"
        raise UnreadableError(
            f"{subject} no text layer", "run OCR on it first, for example with ocrmypdf"
        )


def _metadata(pages: list[Page]) -> dict[str, Any]:
    scans = [page.number for page in pages if page.is_scan]
    return {"pages": len(pages)} | ({"pages_without_text": scans} if scans else {})


def _assemble(wholes: list[list[Paragraph]], joiner: LineJoiner, pages: int) -> DocumentBuilder:
    builder = DocumentBuilder()
    page_starts: list[int] = []
    offset = 0
    for parts in wholes:
        stretches = list(_stretches(parts, joiner))
        role = _ROLES.get(parts[0].kind, Role.ASIDE)
        offset = builder.add("".join(text for _, text in stretches), role)
        for page, text in stretches:
            page_starts += [offset] * (page - len(page_starts))
            offset += len(text)
    for start in page_starts + [offset] * (pages - len(page_starts)):
        builder.start_page(start)
    return builder


def _stretches(parts: list[Paragraph], joiner: LineJoiner) -> Iterator[tuple[int, str]]:
    """Each line's page, and its text as it stands in the paragraph."""
    lines = [(part.column.page, line.text) for part in parts for line in part.lines]
    page, text = lines[0]
    if parts[0].kind is Kind.ITEM and (marker := LIST_MARKER.match(text)):
        lines[0] = page, text[marker.end() :] or text
    for (page, text), (_, following) in pairwise(lines):
        yield page, "".join(joiner.seam(text, following))
    page, text = lines[-1]
    yield page, text.replace("\xad", "-")
