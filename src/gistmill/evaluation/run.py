"""Answer every query of a data set."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gistmill import pipeline
from gistmill.answer import Answer
from gistmill.evaluation.corpus import Cluster, count_tasks
from gistmill.library.library import Library, as_library
from gistmill.progress import track
from gistmill.rankers.ranking import Ranking
from gistmill.request import Query, Settings


class Attempt(NamedTuple):
    query: Query
    answer: Answer
    ranking: Ranking
    seconds: float


def answer_all(clusters: Sequence[Cluster], settings: Settings) -> Iterator[Attempt]:
    """In the data set's order."""
    return (attempt(query, library, settings) for query, library in indexed(clusters, "Answering"))


def indexed(clusters: Sequence[Cluster], task: str) -> Iterator[tuple[Query, Library]]:
    """Each query with its documents, which are indexed once for all their queries."""
    libraries = ((cluster, as_library(cluster.documents)) for cluster in clusters)
    pairs = ((query, library) for cluster, library in libraries for query in cluster.tasks)
    return track(pairs, task, count_tasks(clusters))


def attempt(query: Query, library: Library, settings: Settings) -> Attempt:
    """What `ask --always-answer` does."""
    settings = replace(settings, always_answer=True, budget=settings.budget.for_query(query))
    start = time.perf_counter()
    ranking = pipeline.rank(query, library, settings)
    answer = pipeline.compose(query, ranking, library, settings)
    return Attempt(query, answer, ranking, time.perf_counter() - start)
