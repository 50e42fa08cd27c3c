"""Score the relevance of the sentences of the best passages, each together with its passage.

Scores are on the scale of the cross-encoder's logits, where a few points part a good answer from
a related remark.
"""

from collections.abc import Iterator
from dataclasses import replace

from gistmill.document import Role, Sentence
from gistmill.rankers.ranking import Candidate, best_first
from gistmill.retrieval.shortlist import Shortlist
from gistmill.text.form import flaws
from gistmill.text.layout import ends_a_sentence
from gistmill.text.sections import WITHIN
from gistmill.text.vectors import cosine
from gistmill.text.words import count_words

Signals = dict[str, float]

_WEIGHTS = {
    "passage_logit": 0.65,
    "sentence_logit": 0.35,
    "passage_bm25": 2.0,
    "sentence_bm25": 0.5,
    "passage_theme": 6.0,
    "sentence_theme": 4.0,
    "passage_cosine": 12.0,
    "sentence_cosine": 14.0,
    "flaws": -3.0,
}
# Without the cross-encoder, words have to span the whole scale.
_WEIGHTS_WITHOUT_MODEL = _WEIGHTS | {"passage_bm25": 8.0, "sentence_bm25": 4.0}
# Past these, a logit only rewards an echo of the question, and the best passage's likeness to
# the theme is only its likeness to itself.
_CEILINGS = {
    "passage_logit": 7.0,
    "sentence_logit": 7.0,
    "passage_theme": 0.4,
    "sentence_theme": 0.25,
}
_SHARE_READ_AGAIN = 0.55


def passage_scores(shortlist: Shortlist) -> list[float]:
    return [_weigh(signals) for signals in _passage_signals(shortlist)]


def score_sentences(shortlist: Shortlist) -> list[Candidate]:
    listed = list(_sentences_of_best_passages(shortlist))
    texts = [(_in_context(sentence), sentence.document) for sentence, _ in listed]
    bm25s = _shares_of_best(shortlist.search.bm25(texts))
    logits, cosines, themes = shortlist.logits(texts), shortlist.cosines(texts), shortlist.themes()
    scored = []
    for (sentence, inherited), bm25, logit, near in zip(
        listed, bm25s, logits, cosines, strict=True
    ):
        signals = inherited | _known(
            sentence_logit=logit,
            sentence_cosine=near,
            sentence_bm25=bm25,
            sentence_theme=cosine(
                shortlist.search.vector(sentence.text, sentence.document), themes
            ),
            flaws=flaws(sentence),
        )
        scored.append(Candidate(sentence, _weigh(signals), signals=signals))
    scores = {candidate.sentence: candidate.score for candidate in scored}
    return best_first(replace(c, score=_with_antecedents(c.sentence, scores)) for c in scored)


def _with_antecedents(sentence: Sentence, scores: dict[Sentence, float]) -> float:
    """A sentence that needs another is worth no more than the two are together."""
    earlier = sentence.leans_on
    if earlier is None or earlier not in scores:
        return scores[sentence]
    return min(scores[sentence], (scores[sentence] + _with_antecedents(earlier, scores)) / 2)


def _sentences_of_best_passages(shortlist: Shortlist) -> Iterator[tuple[Sentence, Signals]]:
    """The model reads sentences a second time, so only the better passages go on."""
    passages = [hit.passage for hit in shortlist.hits]
    words = max(600, _SHARE_READ_AGAIN * sum(count_words(passage.text) for passage in passages))
    paired = zip(passages, _passage_signals(shortlist), strict=True)
    for passage, signals in sorted(paired, key=lambda pair: -_weigh(pair[1])):
        if words <= 0:
            return
        words -= count_words(passage.text)
        yield from ((s, signals) for s in passage.sentences if s.role.is_evidence)


def _passage_signals(shortlist: Shortlist) -> list[Signals]:
    themes = shortlist.themes()
    bm25s = _shares_of_best([hit.bm25 for hit in shortlist.hits])
    return [
        _known(
            passage_logit=hit.logit,
            passage_bm25=bm25,
            passage_cosine=hit.cosine,
            passage_theme=cosine(hit.vector, themes),
        )
        for hit, bm25 in zip(shortlist.hits, bm25s, strict=True)
    ]


def _known(**signals: float | None) -> Signals:
    return {name: value for name, value in signals.items() if value is not None}


def _weigh(signals: Signals) -> float:
    weights = _WEIGHTS if "passage_logit" in signals else _WEIGHTS_WITHOUT_MODEL
    return sum(
        weights[name] * min(value, _CEILINGS.get(name, value)) for name, value in signals.items()
    )


def _shares_of_best(scores: list[float]) -> list[float]:
    best = max(scores, default=0) or 1
    return [score / best for score in scores]


def _in_context(sentence: Sentence) -> str:
    """With the lead-in or heading that says what it is about, if it needs one."""
    lead_in = sentence.leans_on
    if lead_in and lead_in.role is Role.LEAD_IN:
        return f"{lead_in.text} {sentence.text}"
    is_label = sentence.role is Role.ITEM and not ends_a_sentence(sentence.text)
    if sentence.section and (is_label or WITHIN in sentence.section):
        return f"{sentence.section}: {sentence.text}"
    return sentence.text
