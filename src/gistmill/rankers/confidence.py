"""Decide whether the sources answer a question at all."""

from collections.abc import Sequence

from gistmill.rankers.ranking import Candidate
from gistmill.retrieval.shortlist import Shortlist

_GOOD_LOGIT = 0.0


def found_something_good(shortlist: Shortlist) -> bool:
    return any(hit.logit is not None and hit.logit >= _GOOD_LOGIT for hit in shortlist.hits)


def evidence(shortlist: Shortlist, candidates: Sequence[Candidate]) -> dict[str, float]:
    """The best that each kind of search found; kinds that were not used are absent."""
    hits, search = shortlist.hits, shortlist.search
    logits = [hit.logit for hit in hits] + [c.signals.get("sentence_logit") for c in candidates]
    found: dict[str, Sequence[float | None]] = {
        "logit": logits,
        "cosine": [hit.cosine for hit in hits],
        "coverage": [search.coverage(h.passage.text_in_context, h.passage.document) for h in hits],
        "familiarity": [search.familiarity()],
    }
    known = {name: [v for v in values if v is not None] for name, values in found.items()}
    return {name: max(values) for name, values in known.items() if values}


def is_answerable(shortlist: Shortlist, candidates: Sequence[Candidate]) -> bool:
    return True
