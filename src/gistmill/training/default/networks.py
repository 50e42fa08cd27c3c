"""Fit the scorer, and then the stopping rule on the scorer's own answers."""

import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

import numpy as np
import torch
from torch import nn

from gistmill.arrays import Floats
from gistmill.learned.default import Default, Plan, Step
from gistmill.learned.folder import Arrays
from gistmill.learned.network import Network, Scale, Signals
from gistmill.request import DEFAULT_WORDS
from gistmill.text.words import count_words
from gistmill.training.default.examples import Example
from gistmill.training.job import Job, Stage
from gistmill.training.loop import Schedule, descend, tensor

_WIDTH = 64
_DROPOUT = 0.1
_DECAY = 0.1
_RATE, _RATE_FROM_A_START = 5e-3, 1e-3
_QUESTIONS_A_BATCH, _STEPS_A_BATCH = 32, 512
_HALF_CREDIT_WORDS = 20
_SHARPNESS = 2
_FIRST_STEPS, _RUNNERS_UP = 4, 4


def fit_scorer(
    train: Sequence[Example],
    validation: Sequence[Example],
    earlier: Default | None,
    epochs: int,
    job: Job,
) -> Stage:
    """Listwise: the softmax of a question's scores should be each option's share of the credit."""
    start = earlier.scorer if earlier else None
    scale = start.scale if start else Scale.fit([o.signals for e in train for o in e.options])
    held = [(scale.inputs([o.signals for o in e.options]), _credit(e)) for e in validation]

    def likelihood(network: Network) -> float:
        scored = ((network.outputs(inputs), credit) for inputs, credit in held)
        return fmean(float(credit @ (s - np.logaddexp.reduce(s))) for s, credit in scored)

    schedule = _schedule(len(train), epochs, _QUESTIONS_A_BATCH, start)
    return _fit(lambda: Scorer(train, scale, start), likelihood, scale, schedule, job)


def fit_stopper(
    train: Sequence[Example],
    validation: Sequence[Example],
    scorer: Network,
    earlier: Default | None,
    epochs: int,
    job: Job,
) -> Stage:
    """Regress on what the next sentence adds to the answer's F1."""
    start = earlier.stopper if earlier else None
    rows, gains = _gains(train, scorer)
    scale = start.scale if start else Scale.fit(rows)
    held_rows, held_gains = _gains(validation, scorer)
    held = scale.inputs(held_rows)

    def closeness(network: Network) -> float:
        return -float(np.mean((network.outputs(held) - held_gains) ** 2))

    schedule = _schedule(len(rows), epochs, _STEPS_A_BATCH, start)
    return _fit(lambda: Stopper(rows, gains, scale, start), closeness, scale, schedule, job)


def answers(example: Example, plan: Plan) -> Iterator[tuple[Step, list[str]]]:
    """Each step with the answer that it makes, until that passes the usual length."""
    lines: list[str] = []
    for step in plan:
        yield step, (lines := _extended(lines, step, example))
        if sum(map(count_words, lines)) > DEFAULT_WORDS:
            return


class _Layers(nn.Module):
    def __init__(self, scale: Scale, start: Network | None) -> None:
        super().__init__()
        self.linear = nn.Linear(len(scale.names), 1)
        self.hidden = nn.Linear(len(scale.names), _WIDTH)
        self.final = nn.Linear(_WIDTH, 1)
        self._dropout = nn.Dropout(_DROPOUT)
        if start:
            self.load_state_dict({n: torch.tensor(start.arrays[n]) for n in self.state_dict()})

    def outputs(self, inputs: torch.Tensor) -> torch.Tensor:
        hidden = self._dropout(torch.tanh(self.hidden(inputs)))
        outputs: torch.Tensor = self.linear(inputs) + self.final(hidden)
        return outputs[..., 0]


class Scorer(_Layers):
    """Its items are questions."""

    def __init__(self, examples: Sequence[Example], scale: Scale, start: Network | None) -> None:
        super().__init__(scale, start)
        self._inputs = [tensor(scale.inputs([o.signals for o in e.options])) for e in examples]
        self._credit = [tensor(_credit(example)) for example in examples]
        self._weights = tensor(np.array([_weight(example) for example in examples]))

    def forward(self, batch: list[int]) -> torch.Tensor:
        inputs = [self._inputs[item] for item in batch]
        scores = torch.split(self.outputs(torch.cat(inputs)), [len(rows) for rows in inputs])
        padded = nn.utils.rnn.pad_sequence(list(scores), batch_first=True, padding_value=-1e4)
        credit = nn.utils.rnn.pad_sequence([self._credit[item] for item in batch], batch_first=True)
        losses = nn.functional.cross_entropy(padded, credit, reduction="none")
        return (losses * self._weights[batch]).mean()


class Stopper(_Layers):
    """Its items are steps."""

    def __init__(
        self, rows: Sequence[Signals], gains: Floats, scale: Scale, start: Network | None
    ) -> None:
        super().__init__(scale, start)
        self._inputs, self._gains = tensor(scale.inputs(rows)), tensor(gains)

    def forward(self, batch: list[int]) -> torch.Tensor:
        return nn.functional.mse_loss(self.outputs(self._inputs[batch]), self._gains[batch])


def _credit(example: Example) -> Floats:
    """Precision, since an answer has many sentences; damped, since a short one has it by luck."""
    words = np.array([option.words for option in example.options])
    precision = np.array([score.p for score in example.scores])
    credit = (precision * words / (words + _HALF_CREDIT_WORDS)) ** _SHARPNESS + 1e-9
    shares: Floats = (credit / credit.sum()).astype(np.float32)
    return shares


def _weight(example: Example) -> float:
    return math.sqrt(max(score.f for score in example.scores))


def _gains(examples: Sequence[Example], scorer: Network) -> tuple[list[Signals], Floats]:
    """What each step adds to F1, in tenths.

    The first few decide most answers, so the steps that came close to them are learned from too.
    """
    rows: list[Signals] = []
    gains: list[float] = []
    for example in examples:
        plan = Plan(scorer, example.options)
        before: list[str] = []
        texts = []
        for number, (step, after) in enumerate(answers(example, plan)):
            for tried in (step, *plan.runners_up(_RUNNERS_UP * (number < _FIRST_STEPS))):
                rows.append(tried.signals)
                texts += [before, _extended(before, tried, example)]
            before = after
        scores = np.array([score.f for score in example.score(texts)])
        gains += list(10 * (scores[1::2] - scores[::2]))
    return rows, np.array(gains, np.float32)


def _extended(lines: list[str], step: Step, example: Example) -> list[str]:
    return list(dict.fromkeys([*lines, *example.options[step.option].lines]))


def _schedule(items: int, epochs: int, batch_size: int, start: Network | None) -> Schedule:
    rate = _RATE_FROM_A_START if start else _RATE
    return Schedule(items, epochs, batch_size, rate, weight_decay=_DECAY, slows=True)


def _fit(
    build: Callable[[], nn.Module],
    judge: Callable[[Network], float],
    scale: Scale,
    schedule: Schedule,
    job: Job,
) -> Stage:
    def validate(weights: Arrays) -> float:
        return judge(Network({**weights, **scale.arrays}))

    stage = descend(build, validate, schedule, job)
    return stage._replace(arrays={**stage.arrays, **scale.arrays})
