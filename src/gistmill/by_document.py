"""An evidence table: one question, asked of each document in turn."""

import math
from dataclasses import replace

from gistmill import pipeline
from gistmill.answer import Answer, AnswerSentence
from gistmill.library import remarks
from gistmill.library.library import Library, narrowed
from gistmill.methods import find_method
from gistmill.progress import track
from gistmill.request import Budget, Query, Settings
from gistmill.retrieval.documents import likely_documents

DEFAULT_ROWS = 30
_SENTENCES_A_ROW = 2
# Asked alone, any document has a best sentence. One this far below the best of all is no evidence.
_WITHIN_LOGITS = 12


def answer_by_document(query: Query, library: Library, settings: Settings, rows: int) -> Answer:
    """What each of the likeliest documents says, those that answer best first.

    The length in the settings holds for each document.
    """
    store = library._store
    ids = likely_documents(query, store, settings.embedder or store.embedder(), rows)
    answers = []
    for id in track(ids, "Reading each document", len(ids)):
        one = narrowed(library, replace(store.scope, document=id))
        answers.append(_row(query, one, settings))
    best = max((logit for logit, row in answers if row), default=0)
    floor = -math.inf if settings.always_answer else best - _WITHIN_LOGITS
    found = sorted((row for row in answers if row[1] and row[0] > floor), key=lambda row: -row[0])
    notices = list(remarks.notices(store))
    if len(library) > len(ids):
        notices.append(
            f"Read the {len(ids):,} likeliest of {len(library):,} documents; --rows reads more."
        )
    return Answer(
        question=query.wording,
        method=find_method(settings)[0],
        style="abstractive" if any(s.support for _, row in found for s in row) else "extractive",
        sentences=tuple(sentence for _, row in found for sentence in row),
        reason=None if found else "not_in_sources",
        notices=tuple(notices),
        skipped=library.skipped,
        documents_searched=len(library),
    )


def _row(query: Query, library: Library, settings: Settings) -> tuple[float, list[AnswerSentence]]:
    """How well one document answers, and its sentences."""
    ranking = pipeline.rank(query, library, settings)
    if settings.budget.is_open:
        relevant = [candidate for candidate in ranking.candidates if candidate.relevant]
        ranking = replace(ranking, candidates=relevant)
        settings = replace(settings, budget=Budget(sentences=_SENTENCES_A_ROW))
    sentences = pipeline.compose(query, ranking, library, settings).sentences
    return max((c.signals.get("sentence_logit", 0) for c in ranking.candidates), default=0), list(
        sentences
    )
