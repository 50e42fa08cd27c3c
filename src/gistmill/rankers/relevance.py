"""Sort scored sentences into those that answer, those that bear on the answer, and the rest.

A sentence inherits much of its score from its passage, so it must also earn its place itself.
"""

from collections.abc import Sequence
from dataclasses import replace

from gistmill.document import Sentence
from gistmill.rankers.ranking import Candidate
from gistmill.retrieval.words import WordSearch

_RELEVANT_WITHIN = 3.3
_MOST_LEAD = 2.5
_RELATED_WITHIN = 12.0
# How far a sentence's own match may fall short of the best one's.
_OWN_MATCH = {"sentence_logit": 11.0, "sentence_cosine": 0.15, "sentence_bm25": 0.7}
_SURE_LOGIT = 6.0
# The cross-encoder gives about -11 to any unrelated text, and cannot tell such texts apart.
_UNRELATED_LOGIT = -9.0


def sort_out(ranked: Sequence[Candidate], search: WordSearch) -> list[Candidate]:
    """The relevant candidates and then the related ones, each best first."""
    if not ranked:
        return []
    best = {name: max(c.signals.get(name, 0) for c in ranked) for name in _OWN_MATCH}
    words = {c.sentence: set(search.terms(c.sentence.text, c.sentence.document)) for c in ranked}
    matching = [c for c in ranked if _matches(c, best)] or [ranked[0]]
    vocabulary = set().union(*(words[candidate.sentence] for candidate in matching))
    top = _top_score(matching)
    within_reach = [c for c in ranked if c.score > top - _RELEVANT_WITHIN - _is_sure(c)]
    answering = {c.sentence for c in within_reach} & {c.sentence for c in matching}
    taken = answering | {
        c.sentence
        for c in within_reach
        if any(_carries_on(c.sentence, earlier, words) for earlier in answering)
    }
    relevant = [candidate for candidate in ranked if candidate.sentence in taken]
    related = [
        replace(c, relevant=False)
        for c in ranked
        if c.sentence not in taken
        and c.score > top - _RELATED_WITHIN
        and words[c.sentence] & vocabulary
    ]
    return relevant + related


def _top_score(matching: Sequence[Candidate]) -> float:
    """The score to measure others by. One outstanding sentence should not silence the rest."""
    first, *others = (candidate.score for candidate in matching[:2])
    return max([first - _MOST_LEAD, *others]) if others else first


def _carries_on(sentence: Sentence, earlier: Sentence, words: dict[Sentence, set[str]]) -> bool:
    """The next sentence, on the same subject, though it repeats nothing of the question."""
    is_next = sentence.document is earlier.document and 0 <= sentence.start - earlier.end <= 2
    return is_next and (sentence.leans_on is earlier or bool(words[sentence] & words[earlier]))


def _matches(candidate: Candidate, best: dict[str, float]) -> bool:
    signals = candidate.signals
    logit = signals.get("sentence_logit")
    near_best = {
        name: signals[name] > best[name] - slack
        for name, slack in _OWN_MATCH.items()
        if name in signals
    }
    if logit is not None and logit > _UNRELATED_LOGIT and near_best["sentence_logit"]:
        return True
    by_words = logit is None and signals["sentence_bm25"] > 0 and near_best["sentence_bm25"]
    return by_words or near_best.get("sentence_cosine", False)


def _is_sure(candidate: Candidate) -> bool:
    signals = candidate.signals
    return signals.get("sentence_logit", 0) >= _SURE_LOGIT and not signals["flaws"]
