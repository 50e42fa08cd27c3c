"""Find the rare words of a question that a text never uses.

A passage on the side effects of one drug reads, to the model, much like an answer about another.
"""

import re
from collections.abc import Iterable

from gistmill.document import Document
from gistmill.retrieval.shortlist import Shortlist
from gistmill.text.languages import ENGLISH
from gistmill.text.questions import question_terms
from gistmill.text.terms import terms

_STEM_LETTERS = 6  # enough to join "diagnosis" and "diagnostic", which the stemmer keeps apart


def unmentioned(shortlist: Shortlist, documents: Iterable[Document]) -> list[str]:
    model, question = shortlist.cross_encoder, shortlist.search.question
    if model is None:
        return []
    asked = set(question_terms(question, ENGLISH))
    words = {
        word: stem[:_STEM_LETTERS].rstrip("ei")  # "code" for "coding", "studi" for "study"
        for word in re.findall(r"[A-Za-z]{4,}", question)
        for stem in asked.intersection(terms(word))
        if not model.knows_well(word)
    }
    for document in documents:
        if not words:
            break
        text = shortlist.search.readable(
            f"{document.title or ''} {document.text}", document
        ).lower()
        words = {word: root for word, root in words.items() if root not in text}
    return list(words)
