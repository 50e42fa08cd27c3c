"""Questions as the default meets them: each with the cascade's candidates, and its references."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from gistmill.evaluation.corpus import Cluster, count_tasks
from gistmill.evaluation.run import indexed
from gistmill.learned.default import Option
from gistmill.library.library import Library
from gistmill.library.store import Store
from gistmill.metrics.protocol import PROTOCOLS
from gistmill.metrics.rouge import Score, score_pairs
from gistmill.rankers.cascade import default_shortlist
from gistmill.rankers.learned import describe_options
from gistmill.rankers.overview import rank_overview
from gistmill.rankers.relevance import sort_out
from gistmill.rankers.scoring import score_sentences
from gistmill.request import Query, Settings
from gistmill.training.job import Job, Stage

PROTOCOL = replace(PROTOCOLS["stemmed"], metrics=("rouge-su4",))

_QUESTIONS_A_CHECKPOINT = 25
_CHECKPOINTS_A_REPORT = 8


@dataclass(frozen=True, eq=False)
class Example:
    question: str
    references: Sequence[str]
    options: Sequence[Option]

    @cached_property
    def scores(self) -> list[Score]:
        """Of each option by itself."""
        return self.score([option.lines for option in self.options])

    def score(self, answers: Sequence[Sequence[str]]) -> list[Score]:
        pairs = [("\n".join(lines), self.references) for lines in answers]
        return [scores["rouge-su4"] for scores in score_pairs(pairs, PROTOCOL)]


def gather(clusters: Sequence[Cluster], job: Job) -> tuple[list[Example], bool]:
    """The examples, and whether time allowed them all.

    The cross-encoder runs here and takes nearly all of the time, so its work is kept as it goes.
    """
    examples: list[Example] = []
    total, tasks = count_tasks(clusters), indexed(clusters, f"Reading {job.name}")
    for number, start in enumerate(range(0, total, _QUESTIONS_A_CHECKPOINT), 1):
        part, some = job.part(str(start)), list(islice(tasks, _QUESTIONS_A_CHECKPOINT))
        if not (stage := part.recall("done")):
            if examples and job.seconds_left <= 0:
                return examples, False
            part.keep("done", stage := Stage({}, {"examples": list(_records(some))}))
            if number % _CHECKPOINTS_A_REPORT == 0:
                job.tell(f"read {start + len(some):,} of {total:,} questions")
        examples += [
            Example(**record | {"options": [Option(**option) for option in record["options"]]})
            for record in stage.facts["examples"]
        ]
    return examples, True


def _records(tasks: Sequence[tuple[Query, Library]]) -> Iterator[dict[str, Any]]:
    for query, library in tasks:
        if query.wording and query.references and (options := _options(query, library._store)):
            yield asdict(Example(query.wording, query.references, options))


def _options(query: Query, store: Store) -> list[Option]:
    """None for what the networks never rank: general summaries, and other languages."""
    if not store.passage_count() or rank_overview(query, store, Settings()):
        return []
    shortlist = default_shortlist(query.wording or "", store, Settings())
    if not (shortlist.hits and shortlist.cross_encoder):
        return []
    scored = score_sentences(shortlist)
    kept = sort_out(scored, shortlist)
    return describe_options(kept, scored, shortlist) if kept else []
