"""Name a document's sections, and tell which of them a question asks for."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from gistmill.text.languages import ENGLISH
from gistmill.text.questions import question_terms
from gistmill.text.terms import terms

WITHIN = " > "

_STOCK_SECTIONS = [
    frozenset(terms(names))
    for names in (
        "conclusions conclude",
        "methods methodology",
        "results findings",
        "limitations",
        "aims objectives purpose",
        "background",
        "recommendations",
    )
]
_NO_SUBJECT = frozenset(
    terms("used main key authors study paper report trial article drawn draw reached made")
)


def section_names(headings: Sequence[str]) -> list[str]:
    """A heading that recurs, once under each subject, is named with it: "Warfarin > Dose"."""
    counts = Counter(headings)
    subjects: list[str] = []
    places: dict[str, list[tuple[int, int]]] = {}  # its index, and how many subjects came before
    for index, heading in enumerate(headings):
        if counts[heading] == 1:
            subjects.append(heading)
        else:
            places.setdefault(heading, []).append((index, len(subjects)))
    names = list(headings)
    for heading, found in places.items():
        if found[0][1] and all(
            later == earlier + 1 for (_, earlier), (_, later) in pairwise(found)
        ):
            for index, before in found:
                names[index] = subjects[before - 1] + WITHIN + heading
    return names


def section_asked_for(question: str) -> frozenset[str]:
    """For "What methods were used?", the terms that head such a section; mostly none."""
    subject = set(question_terms(question, ENGLISH)) - _NO_SUBJECT
    return next((names for names in _STOCK_SECTIONS if subject and subject <= names), frozenset())
