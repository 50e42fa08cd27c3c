"""Exports with a tag at the start of each line: RIS, MEDLINE, EndNote and Web of Science."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gistmill.document import Document
from gistmill.readers.records.record import record_document

Tags = dict[str, list[str]]

_LONGEST_PREAMBLE = 600
_HEAD = 8192


class Dialect(NamedTuple):
    """`line` matches a tag and what follows it. `fields` has each field's tags, best first."""

    line: re.Pattern[str]
    opener: str
    fields: dict[str, str]


def _dialect(line: str, opener: str, **fields: str) -> Dialect:
    return Dialect(re.compile(line, re.MULTILINE), opener, fields)


_RIS = {
    "title": "TI T1 CT BT ST",
    "abstract": "AB N2",
    "authors": "AU A1",
    "year": "PY Y1 DA",
    "journal": "JF T2 JO JA J2 J1",
    "doi": "DO DI M3",
    "pmid": "PM C5 C2",
    "url": "UR L2 L3",
    "volume": "VL",
    "issue": "IS",
    "pages": "SP",
}
_DIALECTS = (
    _dialect(r"^[ \t]*([A-Z][A-Z\d])  -(?: |$)", "TY", **_RIS),
    _dialect(r"^[ \t]*([A-Z][A-Z\d])[ \t]*-(?:[ \t]|$)", "TY", **_RIS),
    _dialect(
        r"^([A-Z]{2,4}) {0,2}-(?: |$)",
        "PMID",
        title="TI BTI TT",
        abstract="AB OAB",
        authors="FAU AU CN",
        year="DP",
        journal="JT TA",
        doi="LID AID",
        pmid="PMID",
        volume="VI",
        issue="IP",
        pages="PG",
    ),
    _dialect(
        r"^(%\S)(?: |$)",
        "%0",
        title="%T",
        abstract="%X",
        authors="%A",
        year="%D %8",
        journal="%J %B",
        doi="%R",
        url="%U",
        volume="%V",
        issue="%N",
        pages="%P",
    ),
    _dialect(
        r"^([A-Z][A-Z\d])(?: |$)",
        "PT",
        title="TI",
        abstract="AB",
        authors="AF AU",
        year="PY",
        journal="SO",
        doi="DI",
        pmid="PM",
        volume="VL",
        issue="IS",
        pages="BP",
    ),
)


def find_dialect(text: str) -> Dialect | None:
    """A record opens near the top. One in a code block is only an example."""
    for dialect in (d for d in _DIALECTS if d.opener in text[: _LONGEST_PREAMBLE + 50]):
        tags = list(dialect.line.finditer(text, 0, _HEAD))
        start = next((tag.start() for tag in tags if tag[1] == dialect.opener), _HEAD)
        known = {tag[1] for tag in tags}.intersection(" ".join(dialect.fields.values()).split())
        if start < _LONGEST_PREAMBLE and known - {dialect.opener} and "```" not in text[:start]:
            return dialect
    return None


def read_tagged(text: str, dialect: Dialect) -> Iterator[Document | None]:
    for tags in _records(text, dialect):
        fields = {name: _values(name, tags, own.split()) for name, own in dialect.fields.items()}
        fields["pmid"] = [*fields.get("pmid", ()), *_pubmed_accession(tags)]
        if fields["pages"] and tags["EP"]:
            fields["pages"] = [f"{fields['pages'][0]}-{tags['EP'][0]}"]
        yield record_document(fields)


def _records(text: str, dialect: Dialect) -> Iterator[Tags]:
    """A line without a tag carries on the one before. Files joined end to end keep their marks."""
    tags: Tags | None = None
    text = text.replace("\ufeff", "")
    found = list(dialect.line.finditer(text))
    for tag, end in zip(found, [*(tag.start() for tag in found[1:]), len(text)], strict=True):
        if tag[1] == dialect.opener:
            if tags is not None:
                yield tags
            tags = defaultdict(list)
        if tags is not None and (value := text[tag.end() : end].strip()):
            tags[tag[1]].append(value)
    if tags is not None:
        yield tags


def _values(field: str, tags: Tags, names: list[str]) -> list[str]:
    values = next((tags[name] for name in names if tags[name]), [])
    if field == "authors":
        return values
    if field == "abstract":  # wrapped lines, in one tag or several
        return ["\n\n".join(re.sub(r"\s*\n\s*", _joint, value) for value in dict.fromkeys(values))]
    return [value for name in names for value in tags[name]]


def _joint(gap: re.Match[str]) -> str:
    """MEDLINE indents what it wraps. Other line ends may set a label apart."""
    return " " if gap[0][-1] == " " else "\n"


def _pubmed_accession(tags: Tags) -> list[str]:
    """Each database puts its own number in this field."""
    database = " ".join(value for name in ("DB", "DP", "%~", "%W") for value in tags[name])
    is_pubmeds = re.search("pubmed|medline|nlm", database, re.I) and "mbase" not in database
    return [*tags["AN"], *tags["%M"]] if is_pubmeds else []
