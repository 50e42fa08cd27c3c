"""Train the default: read the questions, fit its two networks, and score the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

from gistmill.errors import GistmillError
from gistmill.evaluation.corpus import Cluster, count_tasks
from gistmill.learned.default import SHIPPED, Default, Plan
from gistmill.learned.network import Network
from gistmill.rankers.learned import load_default
from gistmill.text.words import counted
from gistmill.training.default.examples import PROTOCOL, Example, gather
from gistmill.training.default.haystack import haystack
from gistmill.training.default.networks import answers, fit_scorer, fit_stopper
from gistmill.training.job import Job, Stage
from gistmill.training.splits import hold_out, spread

_HAYSTACK_QUESTIONS = 400
_USABLE = "Each needs English documents and a reference, and must ask for more than a summary."


@dataclass(frozen=True)
class Experiment:
    """`data` has the sets: train, and perhaps validation."""

    data: dict[str, list[Cluster]]
    epochs: int
    from_scratch: bool

    def __call__(self, job: Job) -> Stage:
        sets = self.data | {"haystack": haystack(self.data["train"], _HAYSTACK_QUESTIONS, job.seed)}
        read = {name: gather(clusters, job.part(name)) for name, clusters in sets.items()}
        is_whole = all(finished for _, finished in read.values())
        train, validation = _divide({name: found for name, (found, _) in read.items()}, job.seed)
        if is_whole and (unused := count_tasks(self.data["train"]) - len(read["train"][0])):
            job.tell(f"left out {counted(unused, 'question')}. {_USABLE}")
        job.tell(
            f"learning from {counted(len(train), 'question')}, checking on {len(validation):,}"
        )
        start = None if self.from_scratch else load_default(SHIPPED)
        job = job if is_whole else job.on_part_of_the_data(f"{len(train)} and {len(validation)}")
        first = job.part("scorer").once(
            lambda part: fit_scorer(train, validation, start, self.epochs, part)
        )
        scorer = Network(first.arrays)
        second = job.part("stopping rule" if first.finished else "interim stopping rule").once(
            lambda part: fit_stopper(train, validation, scorer, start, self.epochs, part)
        )
        model = Default(scorer, Network(second.arrays))
        scores = {"su4": _su4(model, validation)}
        scores |= {"su4_shipped": _su4(start, validation)} if start else {}
        if scores["su4"] < scores.get("su4_shipped", 0):
            job.tell("this scored below the shipped default, which may serve you better.")
        facts = {
            "questions": {"train": len(train), "validation": len(validation)},
            "validation": spread([scores]),
            "signature": PROTOCOL.signature,
        }
        return Stage(model.arrays, facts, is_whole and first.finished and second.finished)


def _divide(sets: dict[str, list[Example]], seed: int) -> tuple[list[Example], list[Example]]:
    """A question's twin in the haystack falls on the same side."""
    examples = sets["train"] + sets["haystack"]
    for name, found in sets.items():
        if not found and name != "haystack":
            raise GistmillError(f"the {name} data has no usable question.", _USABLE)
    if "validation" in sets:
        return examples, sets["validation"]
    twins: dict[tuple[str, ...], list[Example]] = {}
    for example in examples:
        twins.setdefault((example.question, *example.references), []).append(example)
    train, validation = hold_out(list(twins.values()), seed)
    return list(chain.from_iterable(train)), list(chain.from_iterable(validation))


def _su4(model: Default, examples: Sequence[Example]) -> float:
    """Of the two networks alone, at their own length."""
    scores = []
    for example in examples:
        steps, texts = zip(*answers(example, Plan(model.scorer, example.options)), strict=True)
        scores += example.score([texts[model.length(steps) - 1]])
    return fmean(score.f for score in scores)
