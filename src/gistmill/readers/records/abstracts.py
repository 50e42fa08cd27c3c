"""Split an abstract at its labels, and set its publisher's notice aside."""

import re
from collections.abc import Iterator

from gistmill.document import Role, one_line
from gistmill.readers.paragraphs import Paragraph
from gistmill.text.layout import infer_layout

_WORD = r"""(?:background|introduction|context|importance|rationale|objective|aim|purpose|goal
    |hypothesis|method|methodology|material|design|setting|participant|patient|subject|intervention
    |exposure|measurement|measure|outcome|result|finding|conclusion|interpretation|discussion
    |implication|limitation|significance|relevance|funding|registration|source|selection|extraction
    |synthesis|analysis|criteria|availability|motivation|summary|presentation|evidence|abstract)s?"""
_QUALIFIER = r"""(?:main|primary|principal|key|study|trial|data|search|collection|clinical|case
    |research|recent|practical|level|authors?['’]?s?['’]?|and|of|the|for|&)"""
_KNOWN = rf"(?:(?:{_QUALIFIER}|{_WORD})(?:,?[ ]|[ ]?/[ ]?)){{0,5}}{_WORD}"
_LABEL = re.compile(
    rf"""(?:^|(?<=[.?!)])\s?)(?=[A-Z])
    (?: (?P<known>(?i:{_KNOWN})) (?:[ ]?[:：]|[ ][-–—]|\.(?=\s)|[ ]*$)
      | (?P<bare>{_KNOWN.upper()}) (?=[ ][A-Z0-9])
      | (?P<capitals>[A-Z]{{3,}}(?:[ ,/&'-]+[A-Z]+){{1,5}}): )\s*""",
    re.VERBOSE | re.MULTILINE,
)
_NOTICE = re.compile(
    r"(?:(?<=[.?!)\]])\s*|^)(?:©|Copyright:? ?(?:©|\([Cc]\)|\d{4})|\(Psyc(?:Info|INFO) Database"
    r"|\([Cc]\) \d{4}|This article is protected by copyright|Published by [A-Z])"
)
_LONGEST_NOTICE = 600
_NONE = re.compile(
    r"\W*(?:no abstract(?: available)?|abstract not available|n/?a|nan|null)?\W*", re.I
)


def abstract_paragraphs(text: str) -> Iterator[Paragraph]:
    if _NONE.fullmatch(text):
        return
    notice = _NOTICE.search(text, max(0, len(text) - _LONGEST_NOTICE))
    body, start = text[: notice.start()] if notice else text, 0
    labels = list(_LABEL.finditer(body))
    for label in labels if any(label.lastgroup != "capitals" for label in labels) else ():
        yield from _paragraphs(body[start : label.start()])
        yield heading(label[label.lastgroup or 0])
        start = label.end()
    yield from _paragraphs(body[start:])
    yield Paragraph(one_line(text[len(body) :]), Role.ASIDE)


def heading(label: str) -> Paragraph:
    label = one_line(label).rstrip(":. ")
    return Paragraph(label.capitalize() if label.isupper() else label, Role.HEADING)


def _paragraphs(text: str) -> Iterator[Paragraph]:
    for start, end, role in infer_layout(text).blocks:
        yield Paragraph(one_line(text[start:end]), role)
