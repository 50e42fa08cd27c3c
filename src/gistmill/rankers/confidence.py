"""Decide whether the sources answer a question at all.

The thresholds were chosen on training questions asked of their own and of the wrong documents;
`benchmarks/declining.py` measures them.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gistmill.rankers.genre import is_talk_or_story
from gistmill.rankers.mentions import unmentioned
from gistmill.rankers.ranking import Candidate
from gistmill.retrieval.shortlist import Shortlist


class _Bar(NamedTuple):
    """Either is enough: the cross-encoder's logit with credit for coverage, or nearness."""

    logit: float
    cosine: float


_EXPOSITORY = _Bar(logit=2, cosine=0.45)
# Both models were trained on expository text, and score true answers in talk and stories lower.
_PERSONAL = _Bar(logit=-4, cosine=0.37)
_GOOD_LOGIT = 1
_LOGITS_FOR_COVERAGE = 5
_LOGITS_FOR_NO_MEANING_SEARCH = 2
_ENOUGH_WORDS, _ENOUGH_WORDS_IN_FEW = 0.35, 1 / 3
# A middling cosine counts when it stands alone, well clear of a large field.
_LONE_COSINE, _LONE_LEAD, _LARGE_FIELD = 0.35, 0.12, 20


def found_something_good(shortlist: Shortlist) -> bool:
    logit = _best(hit.logit for hit in shortlist.hits)
    return logit is not None and logit >= _GOOD_LOGIT and _logit_passes(shortlist, logit)


def is_answerable(shortlist: Shortlist, candidates: Sequence[Candidate]) -> bool:
    hits, signals = shortlist.hits, [candidate.signals for candidate in candidates]
    # Alone, a sentence may seem to answer for any subject, so then its passage has to.
    if candidates and unmentioned(shortlist, [candidates[0].sentence.document]):
        signals = signals if _bar(shortlist) is _PERSONAL else []
    logit = _best([*(h.logit for h in hits), *(s.get("sentence_logit") for s in signals)])
    cosine = _best([*(h.cosine for h in hits), *(s.get("sentence_cosine") for s in signals)])
    if cosine is not None and (
        cosine >= _bar(shortlist).cosine or _stands_alone(shortlist, cosine)
    ):
        return True
    if logit is None:
        familiar = shortlist.search.familiarity()
        if shortlist.store.passage_count() < _LARGE_FIELD:  # too few to tell rare words by
            return familiar >= _ENOUGH_WORDS_IN_FEW
        return (_coverage(shortlist) + familiar) / 2 >= _ENOUGH_WORDS
    return _logit_passes(shortlist, logit + _LOGITS_FOR_NO_MEANING_SEARCH * (cosine is None))


def _logit_passes(shortlist: Shortlist, logit: float) -> bool:
    return logit + _LOGITS_FOR_COVERAGE * _coverage(shortlist) >= _bar(shortlist).logit


def _stands_alone(shortlist: Shortlist, cosine: float) -> bool:
    field = sorted((hit.cosine or 0 for hit in shortlist.hits), reverse=True)
    if shortlist.store.passage_count() < _LARGE_FIELD or len(field) < 3:
        return False
    return cosine >= _LONE_COSINE and field[0] - field[2] >= _LONE_LEAD


def _bar(shortlist: Shortlist) -> _Bar:
    return _PERSONAL if is_talk_or_story(shortlist) else _EXPOSITORY


def _coverage(shortlist: Shortlist) -> float:
    passages = (hit.passage for hit in shortlist.hits)
    return max(shortlist.search.coverage(p.text_in_context, p.document) for p in passages)


def _best(scores: Iterable[float | None]) -> float | None:
    return max((score for score in scores if score is not None), default=None)
