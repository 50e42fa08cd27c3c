"""JATS, the XML of full articles from PubMed Central and from publishers."""

from collections.abc import Iterator

from gistmill.document import Document, Role
from gistmill.readers.paragraphs import Paragraph
from gistmill.readers.records.abstracts import heading
from gistmill.readers.records.record import record_document
from gistmill.readers.records.xml import SET_APART, Element, elements, text_of, texts

_PATHS = {
    "title": "article-meta/title-group/article-title",
    "year": "article-meta/pub-date/year",
    "journal": "journal-meta//journal-title",
    "doi": "article-meta/article-id[@pub-id-type='doi']",
    "pmid": "article-meta/article-id[@pub-id-type='pmid']",
    "volume": "article-meta/volume",
    "issue": "article-meta/issue",
    "pages": "article-meta/fpage",
}
_ASIDES = ("caption", "tr", "disp-formula", "preformat", "code", "table-wrap-foot", "fn")


def read_jats(text: str) -> Iterator[Document | None]:
    for article in elements(text, "article"):
        fields = {name: texts(article, f"front/{path}") for name, path in _PATHS.items()}
        people = article.iterfind("front/article-meta/contrib-group/contrib")
        fields["authors"] = [
            _name(p) for p in people if p.get("contrib-type", "author") == "author"
        ]
        yield record_document(fields, _paragraphs(article))


def _name(person: Element) -> str:
    name = texts(person, ".//surname")[:1] + texts(person, ".//given-names")[:1]
    return person.findtext("collab", "").strip() or ", ".join(name)


def _paragraphs(article: Element) -> Iterator[Paragraph]:
    for abstract in article.iterfind("front/article-meta/abstract"):
        yield from _part(abstract, "Abstract")
    for body in article.iterfind("body"):
        yield from _part(body, "Main text")
    for floats in article.iterfind("floats-group"):
        yield from _blocks(floats, Role.ASIDE)


def _part(element: Element, name: str) -> Iterator[Paragraph]:
    """Without a heading of its own, it would count as the section before."""
    blocks = list(_blocks(element, Role.PROSE))
    if blocks and blocks[0].role is not Role.HEADING:
        yield heading(name)
    yield from blocks


def _blocks(element: Element, role: Role) -> Iterator[Paragraph]:
    for child in element:
        if child.tag in _ASIDES:
            yield Paragraph(" | ".join(texts(child, "th", "td")) or text_of(child), Role.ASIDE)
        elif child.tag == "title":
            yield heading(text_of(child))
        elif child.tag == "p":
            yield Paragraph(text_of(child), role)
            for inner in (inner for inner in child if inner.tag in SET_APART):
                yield from _blocks(inner, role)
        elif child.tag != "ref-list":
            yield from _blocks(child, Role.ITEM if child.tag == "list-item" else role)
