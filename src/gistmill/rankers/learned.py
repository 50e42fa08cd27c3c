"""Order the cascade's candidates, and choose the answer's length, with the learned default.

The networks learn from ROUGE, which in exposition rewards long sentences that are near the subject
and miss the question. So there the cascade's relevance is a prior, and only what it passed answers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from gistmill.document import Role, Sentence
from gistmill.learned.default import SHIPPED, Default, Option, Plan
from gistmill.learned.folder import damaged, read_weights
from gistmill.learned.kinds import CARD
from gistmill.learned.network import Network
from gistmill.rankers.genre import is_exposition
from gistmill.rankers.ranking import Candidate
from gistmill.rankers.relevance import matching
from gistmill.rankers.signals import GROUPS, MATCH, described
from gistmill.request import Settings
from gistmill.retrieval.shortlist import Shortlist
from gistmill.text.words import count_words

_RELEVANCE_WEIGHT = 0.3
_LEAST_WORDS_OF_EXPOSITION = 80


def rank_learned(
    folder: Path | None,
    kept: Sequence[Candidate],
    scored: Sequence[Candidate],
    shortlist: Shortlist,
    settings: Settings,
) -> list[Candidate]:
    """`kept` are those of the `scored` candidates that bear on the question at all."""
    model = load_default(folder or SHIPPED)
    options = describe_options(kept, scored, shortlist)
    steps = list(Plan(model.scorer, options))
    ordered = [kept[step.option] for step in steps]
    answer = _answer(ordered, model.length(steps), strictly=is_exposition(shortlist))
    influences = list(_influences(model.scorer, options)) if settings.explain else None
    return [
        replace(
            candidate,
            score=step.worth,
            relevant=candidate.sentence in answer,
            in_reserve=candidate.relevant and candidate.sentence not in answer,
            influences=influences[step.option] if influences else {},
            reason=answer.get(candidate.sentence, ""),
        )
        for candidate, step in zip(ordered, steps, strict=True)
    ]


def describe_options(
    kept: Sequence[Candidate], scored: Sequence[Candidate], shortlist: Shortlist
) -> list[Option]:
    signals = dict(zip((c.sentence for c in scored), described(shortlist, scored), strict=True))
    weight = _RELEVANCE_WEIGHT * is_exposition(shortlist)
    return [
        Option(
            lines=[sentence.text for sentence in candidate.sentence.with_antecedents()],
            document=candidate.sentence.document.id,
            signals=signals[candidate.sentence],
            prior=weight * candidate.score,
        )
        for candidate in kept
    ]


def load_default(folder: Path) -> Default:
    try:
        return _load(folder, (folder / CARD).stat().st_mtime_ns)
    except (KeyError, ValueError) as error:
        raise damaged(folder, error) from error


@lru_cache(maxsize=4)
def _load(folder: Path, _saved_at: int) -> Default:
    model = Default.of(read_weights(folder))
    model.scorer([{}]), model.stopper([{}])  # fails now if an array is missing or misshapen
    return model


def _answer(ordered: Sequence[Candidate], length: int, *, strictly: bool) -> dict[Sentence, str]:
    """The sentences before the stop, if they are about the question; and others, with the reason.

    The networks only compare candidates, so they cannot tell when the second best is unrelated.
    """
    passed = [candidate.sentence for candidate in ordered if candidate.relevant]
    allowed = {*passed, *(() if strictly else (c.sentence for c in matching(ordered)))}
    taken = {c.sentence: "" for c in ordered[:length] if c.sentence in allowed} or {passed[0]: ""}
    for sentence in passed:
        lengths = [count_words(said.text) for said in taken]
        if any(_in_one_list(sentence, said) for said in taken):
            taken.setdefault(sentence, "It completes a list.")
        elif strictly and sum(lengths) < _LEAST_WORDS_OF_EXPOSITION:
            taken.setdefault(sentence, "It rounds out a short answer.")
    return taken


def _in_one_list(item: Sentence, other: Sentence) -> bool:
    """Part of a list would pass for the whole of it."""
    if item.role is not Role.ITEM or item.document is not other.document:
        return False
    if other.role is not Role.ITEM:
        return item.leans_on is other
    return item.leans_on is other.leans_on and item.section == other.section


def _influences(scorer: Network, options: Sequence[Option]) -> Iterator[dict[str, float]]:
    """How far each score would fall if a group of signals were average for this question."""
    inputs = scorer.scale.inputs([option.signals for option in options])
    priors = np.array([option.prior for option in options])
    scores, falls = scorer.outputs(inputs), []
    for group, names in GROUPS.items():
        columns = [place for place, name in enumerate(scorer.scale.names) if name in names]
        levelled = inputs.copy()
        levelled[:, columns] = inputs[:, columns].mean(axis=0)
        fall = scores - scorer.outputs(levelled) + (group == MATCH) * (priors - priors.mean())
        falls.append(fall.tolist())
    return (dict(zip(GROUPS, row, strict=True)) for row in zip(*falls, strict=True))
