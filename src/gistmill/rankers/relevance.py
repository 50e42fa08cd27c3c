"""Sort scored sentences into those that answer, those that bear on the answer, and the rest.

A sentence inherits much of its score from its passage, so it must also earn its place itself.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gistmill.document import Sentence
from gistmill.rankers.genre import is_exposition
from gistmill.rankers.ranking import Candidate
from gistmill.retrieval.shortlist import Shortlist
from gistmill.text.form import FRAGMENT
from gistmill.text.words import count_words

# Distances below the best score.
_RELEVANT_WITHIN = 3.3
_SEQUEL_WITHIN = 5.5
_RUNNER_UP_WITHIN = 9.0
_RELATED_WITHIN = 12.0
# How far a sentence's own match may fall short of the best one's.
_OWN_MATCH = {"sentence_logit": 11.0, "sentence_cosine": 0.15, "sentence_bm25": 0.7}
# The cross-encoder gives about -11 to any unrelated text, and cannot tell such texts apart.
_UNRELATED_LOGIT = -9.0
_ANSWERING_LOGIT = 1.0
_WITH_SEQUELS = 3
_SHORT_ANSWER_WORDS = 60
_LONGEST_ANSWER_WORDS = 350


def sort_out(ranked: Sequence[Candidate], shortlist: Shortlist) -> list[Candidate]:
    """The relevant candidates and then the related ones, each best first."""
    if not ranked:
        return []
    search = shortlist.search
    words = {c.sentence: set(search.terms(c.sentence.text, c.sentence.document)) for c in ranked}
    matches = matching(ranked) or [ranked[0]]
    answering = list(_answering(matches))
    taken = {candidate.sentence for candidate in answering} | {
        candidate.sentence
        for candidate in ranked
        if any(_is_sequel(candidate, earlier, words) for earlier in answering[:_WITH_SEQUELS])
    }
    vocabulary = set().union(*(words[candidate.sentence] for candidate in matches))
    scorer_knows_better = shortlist.cross_encoder and not is_exposition(shortlist)
    floor = -math.inf if scorer_knows_better else matches[0].score - _RELATED_WITHIN
    related = [
        replace(candidate, relevant=False)
        for candidate in ranked
        if candidate.sentence not in taken
        and candidate.signals["flaws"] < FRAGMENT
        and candidate.score > floor
        and words[candidate.sentence] & vocabulary
    ]
    return [candidate for candidate in ranked if candidate.sentence in taken] + related


def matching(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that match the question by themselves, whatever their passage does."""
    names = [name for name in _OWN_MATCH if name in candidates[0].signals]
    best = {name: max(candidate.signals[name] for candidate in candidates) for name in names}
    return [candidate for candidate in candidates if _matches(candidate, best)]


def _matches(candidate: Candidate, best: dict[str, float]) -> bool:
    signals = candidate.signals
    near_best = {name for name in best if signals[name] > best[name] - _OWN_MATCH[name]}
    if "sentence_cosine" in near_best:
        return True
    if "sentence_logit" in signals:
        return "sentence_logit" in near_best and signals["sentence_logit"] > _UNRELATED_LOGIT
    return "sentence_bm25" in near_best and signals["sentence_bm25"] > 0


def _answering(matches: Sequence[Candidate]) -> Iterator[Candidate]:
    """Those near the best, by a measure that tightens as the answer grows.

    While it is short, a sentence that answers by itself joins from further back: one outstanding
    sentence should not silence the other sources.
    """
    said: set[str] = set()
    for candidate in matches:
        words = sum(map(count_words, said))
        within = _RELEVANT_WITHIN * (1 - words / _LONGEST_ANSWER_WORDS)
        if words < _SHORT_ANSWER_WORDS and _answers_by_itself(candidate, matches):
            within = _RUNNER_UP_WITHIN
        if matches[0].score - candidate.score < within:
            said.update(sentence.text for sentence in candidate.sentence.with_antecedents())
            yield candidate


def _answers_by_itself(candidate: Candidate, matches: Sequence[Candidate]) -> bool:
    signals, chain = candidate.signals, candidate.sentence.with_antecedents()
    if signals.get("sentence_logit", 0) < _ANSWERING_LOGIT or signals["flaws"]:
        return False
    return {other.sentence for other in matches}.issuperset(chain)


def _is_sequel(later: Candidate, earlier: Candidate, words: dict[Sentence, set[str]]) -> bool:
    """The next sentence, on the same subject, though it repeats nothing of the question."""
    first, second = earlier.sentence, later.sentence
    if second.document is not first.document or not 0 <= second.start - first.end <= 2:
        return False
    on_the_subject = second.leans_on is first or bool(words[first] & words[second])
    return (
        on_the_subject
        and later.score > earlier.score - _SEQUEL_WITHIN
        and not later.signals["flaws"]
    )
