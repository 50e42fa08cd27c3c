"""A split document as one JSON value, and back."""

import json

from gistmill.document import Block, Document, Layout, Role, Sentence


def encode(document: Document, index: dict[Sentence, int]) -> str:
    """`index` gives each of the document's spans its position."""
    fields = {
        name: getattr(document, name) for name in ("text", "id", "source", "title", "_is_file")
    }
    spans = [(s.start, s.end, s.role, index[s.leans_on] if s.leans_on else None) for s in index]
    sections = [span.section for span in index if span.role is Role.HEADING]
    parts = [fields, dict(document.metadata), document._layout, spans, sections]
    return json.dumps(parts, default=str)


def decode(body: str) -> tuple[Document, list[Sentence]]:
    fields, metadata, (blocks, page_starts), spans, names = json.loads(body)
    layout = Layout(tuple(Block(a, b, Role(role)) for a, b, role in blocks), tuple(page_starts))
    document = Document(**fields, metadata=metadata, _layout=layout)
    sentences: list[Sentence] = []
    sections, section = iter(names), None
    for start, end, role, leans_on in spans:
        if role == Role.HEADING:
            section = next(sections)
        earlier = None if leans_on is None else sentences[leans_on]
        sentences.append(Sentence(document, start, end, Role(role), section, earlier))
    return document, sentences
