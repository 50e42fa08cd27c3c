"""Score the sentences of the best passages, each together with its passage.

Scores are on the scale of the cross-encoder's logits, where a few points part a good answer from
a related remark.
"""

from collections.abc import Sequence

from gistmill.document import Role, Sentence
from gistmill.rankers.ranking import Candidate, best_first
from gistmill.retrieval.shortlist import Hit, Shortlist
from gistmill.text.form import flaws
from gistmill.text.words import count_words

_WEIGHTS = {
    "passage_logit": 0.7,
    "sentence_logit": 0.3,
    "passage_bm25": 4.0,
    "sentence_bm25": 1.0,
    "passage_cosine": 20.0,
    "flaws": -3.0,
}
# Without the cross-encoder, words have to span the whole scale.
_WEIGHTS_WITHOUT_MODEL = _WEIGHTS | {"passage_bm25": 8.0, "sentence_bm25": 4.0}
_RELEVANT_WITHIN = 3.5
_RELATED_WITHIN = 9.0
_SHARE_READ_AGAIN = 0.55


def passage_scores(hits: Sequence[Hit]) -> list[float]:
    return [_weigh(signals) for signals in _passage_signals(hits)]


def score_sentences(shortlist: Shortlist) -> list[Candidate]:
    listed = _sentences_of_best_passages(shortlist.hits)
    texts = [(_with_lead_in(sentence), sentence.document) for sentence, _ in listed]
    bm25s = _shares_of_best(shortlist.search.bm25(texts))
    scored = []
    for (sentence, inherited), bm25, logit in zip(
        listed, bm25s, shortlist.logits(texts), strict=True
    ):
        signals = inherited | {"sentence_bm25": bm25, "flaws": flaws(sentence)}
        if logit is not None:
            signals["sentence_logit"] = logit
        scored.append((sentence, _weigh(signals), signals))
    best = max((score for _, score, _ in scored), default=0)
    return best_first(
        Candidate(sentence, score, score > best - _RELEVANT_WITHIN, signals)
        for sentence, score, signals in scored
        if score > best - _RELATED_WITHIN
    )


def _sentences_of_best_passages(hits: Sequence[Hit]) -> list[tuple[Sentence, dict[str, float]]]:
    """The model reads sentences a second time, so only the better passages go on."""
    words = max(600, _SHARE_READ_AGAIN * sum(count_words(hit.passage.text) for hit in hits))
    listed = []
    for hit, signals in sorted(
        zip(hits, _passage_signals(hits), strict=True), key=lambda pair: -_weigh(pair[1])
    ):
        if words <= 0:
            break
        words -= count_words(hit.passage.text)
        listed += [(s, signals) for s in hit.passage.sentences if s.role.is_evidence]
    return listed


def _passage_signals(hits: Sequence[Hit]) -> list[dict[str, float]]:
    known = (
        {"passage_bm25": bm25, "passage_logit": hit.logit, "passage_cosine": hit.cosine}
        for hit, bm25 in zip(hits, _shares_of_best([hit.bm25 for hit in hits]), strict=True)
    )
    return [{name: value for name, value in row.items() if value is not None} for row in known]


def _weigh(signals: dict[str, float]) -> float:
    weights = _WEIGHTS if "passage_logit" in signals else _WEIGHTS_WITHOUT_MODEL
    return sum(weights[name] * value for name, value in signals.items())


def _shares_of_best(scores: list[float]) -> list[float]:
    best = max(scores, default=0) or 1
    return [score / best for score in scores]


def _with_lead_in(sentence: Sentence) -> str:
    lead_in = sentence.leans_on
    if lead_in and lead_in.role is Role.LEAD_IN:
        return f"{lead_in.text} {sentence.text}"
    return sentence.text
