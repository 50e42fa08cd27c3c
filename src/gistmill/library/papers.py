"""Tell which records are the same paper. In doubt they are not: a lost paper is worse."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from gistmill.document import Document

Paper = Mapping[str, Any]

_IDS = ("doi", "pmid")
_TELLING_TITLE = 20  # letters; "Editorial" and "Reply to Smith" are not
_LIKE_TITLES = 0.5


def paper_of(document: Document) -> Paper:
    own = {name: value for name, value in document.metadata.items() if name != "title_only"}
    return own | {"title": document.title or ""}


def keys_of(paper: Paper) -> set[str]:
    """Two records can be one paper only if they share a key."""
    title = "".join(_words(paper["title"]))
    keys = {f"{name} {paper[name].lower()}" for name in _IDS if name in paper}
    return keys | ({f"title {title}"} if len(title) >= _TELLING_TITLE else set())


def group_copies(best_first: Iterable[tuple[int, Paper]]) -> dict[int, Paper]:
    """The best copy of each paper, with what all its copies say of it."""
    groups: dict[int, Paper] = {}
    for number, paper in best_first:
        best = next((best for best, known in groups.items() if _are_one(known, paper)), number)
        groups[best] = {**paper, **groups.get(best, {})}
    return groups


def _are_one(one: Paper, other: Paper) -> bool:
    agree = {n: one[n].lower() == other[n].lower() for n in _IDS if n in one and n in other}
    if agree.get("pmid"):
        return True
    if agree:  # the abstracts of a conference can share one DOI
        first, second = (set(_words(paper["title"])) for paper in (one, other))
        are_alike = len(first & second) >= _LIKE_TITLES * min(len(first), len(second))
        return all(agree.values()) and are_alike
    years = [paper["year"] for paper in (one, other) if "year" in paper] or [0]
    names = [set(_words(" ".join(paper.get("authors", ())))) for paper in (one, other)]
    share_an_author = not all(names) or any(word[1:] for word in names[0] & names[1])
    return bool(keys_of(one) & keys_of(other)) and max(years) - min(years) <= 1 and share_an_author


def _words(text: str) -> list[str]:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[^\W_]+", bare.casefold())
