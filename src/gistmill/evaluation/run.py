"""Answer every query of a data set."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gistmill import pipeline
from gistmill.answer import Answer
from gistmill.evaluation.corpus import Cluster
from gistmill.library.library import as_library
from gistmill.progress import track
from gistmill.request import Query, Settings


def answer_all(clusters: Sequence[Cluster], settings: Settings) -> Iterator[tuple[Query, Answer]]:
    """In the data set's order, never declining."""
    total = sum(len(cluster.tasks) for cluster in clusters)
    return track(_answers(clusters, replace(settings, always_answer=True)), "Answering", total)


def _answers(clusters: Sequence[Cluster], settings: Settings) -> Iterator[tuple[Query, Answer]]:
    for cluster in clusters:
        library = as_library(cluster.documents)
        for query in cluster.tasks:
            yield query, pipeline.answer(query, library, settings)
