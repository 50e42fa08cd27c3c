"""The default's two networks: one says which sentence comes next, the other when to stop."""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gistmill.learned.folder import Arrays
from gistmill.learned.network import Network, Signals
from gistmill.text.terms import tokens
from gistmill.text.words import count_words

SHIPPED = Path(__file__).with_name("shipped")

# ROUGE is nearly flat around its best length, and a reader would rather have one sentence more.
_TOLERATED_LOSS = 0.1


@dataclass(frozen=True)
class Option:
    """A sentence that an answer could take. `lines` are those it leans on, and then itself.

    `prior` is added to its score.
    """

    lines: Sequence[str]
    document: str
    signals: Signals
    prior: float = 0

    @cached_property
    def pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pair for line in self.lines for pair in pairwise(["", *tokens(line)]))

    @cached_property
    def words(self) -> int:
        return sum(map(count_words, self.lines))


class Step(NamedTuple):
    """The option that comes next, and what the stopping rule knows of the answer before it."""

    option: int
    worth: float
    signals: Signals


@dataclass(frozen=True)
class Default:
    scorer: Network
    stopper: Network

    @classmethod
    def of(cls, arrays: Arrays) -> "Default":
        return cls(*(Network(_part(arrays, name)) for name in ("scorer", "stopper")))

    @property
    def arrays(self) -> Arrays:
        parts = {"scorer": self.scorer, "stopper": self.stopper}
        return {f"{p}/{name}": a for p, part in parts.items() for name, a in part.arrays.items()}

    def length(self, steps: Sequence[Step]) -> int:
        """How many steps to take: the first, and each further one that is expected to pay."""
        gains = self.stopper([step.signals for step in steps[1:]])
        return 1 + sum(1 for _ in takewhile(lambda gain: gain > -_TOLERATED_LOSS, gains))


def plan(scorer: Network, options: Sequence[Option]) -> Iterator[Step]:
    """Every option, by its chance of being the best times the share of it that is new."""
    scores = scorer([option.signals for option in options]) + [o.prior for o in options]
    chances = np.exp(scores - scores.max())
    chances = (chances / chances.sum()).tolist()
    best = max(chances)
    said: set[tuple[str, str]] = set()
    documents: list[str] = []
    words, covered = 0, 0.0
    queue = sorted((-chance, index) for index, chance in enumerate(chances))
    while queue:
        _, index = heapq.heappop(queue)
        option, chance = options[index], chances[index]
        novelty = len(option.pairs - said) / max(1, len(option.pairs))
        if queue and (-chance * novelty, index) > queue[0]:  # worth only falls, so it can wait
            heapq.heappush(queue, (-chance * novelty, index))
            continue
        progress = {
            "chance": math.sqrt(chance),
            "share_of_best_chance": chance / best,
            "best_chance": best,
            "chance_covered": covered,
            "novelty": novelty,
            "sentences_said": math.log1p(len(documents)),
            "words_said": math.log1p(words),
            "words_added": math.log1p(option.words),
            "same_document": option.document in documents,
        }
        yield Step(index, chance * novelty, {**option.signals, **progress})
        said |= option.pairs
        documents.append(option.document)
        words, covered = words + option.words, covered + chance


def _part(arrays: Arrays, part: str) -> Arrays:
    prefix = f"{part}/"
    return {name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)}
