"""Training pairs: a summary as a proxy query, a sentence of its sources, and their ROUGE."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gistmill.evaluation.corpus import Cluster
from gistmill.library.library import as_library
from gistmill.metrics.protocol import PROTOCOLS
from gistmill.metrics.rouge import score_pairs
from gistmill.progress import track
from gistmill.rankers.pool import Pool
from gistmill.text.masking import mask_at_random, mask_summary
from gistmill.text.slots import parse

_PROTOCOL = replace(PROTOCOLS["stemmed"], metrics=("rouge-1", "rouge-2"))
_SMOOTHING = 0.15
_ENDS_OF_A_CLUSTER, _ENDS_OF_AN_ARTICLE = 20, 3


class Group(NamedTuple):
    """The pairs that share a summary."""

    summary: str
    sentences: Sequence[str]
    targets: Sequence[float]


def groups(clusters: Sequence[Cluster], ends: int | None, most: int | None) -> Iterator[Group]:
    """Those of the first clusters, up to `most` pairs in all."""
    pairs = 0
    for cluster in track(clusters, "Making pairs", len(clusters)):
        if most is not None and pairs >= most:
            return
        sentences = _ends(cluster, ends)[: None if most is None else most - pairs]
        if cluster.summary and sentences:
            scores = score_pairs([(text, [cluster.summary]) for text in sentences], _PROTOCOL)
            targets = [row["rouge-2"].f + _SMOOTHING * row["rouge-1"].f for row in scores]
            yield Group(cluster.summary, sentences, targets)
            pairs += len(sentences)


def proxies(summaries: Sequence[str], ablation: str, gamma: float, seed: int) -> list[str]:
    chance = random.Random(seed)
    if ablation == "no-query":
        return [""] * len(summaries)
    if ablation == "no-mask":
        return list(summaries)
    if ablation == "random":
        return [mask_at_random(summary, chance) for summary in summaries]
    return [mask_summary(s, gamma, chance, verbs=ablation == "verbs") for s in parse(summaries)]


def _ends(cluster: Cluster, count: int | None) -> list[str]:
    """The first and last sentences, each once."""
    count = count or (_ENDS_OF_A_CLUSTER if cluster.documents[1:] else _ENDS_OF_AN_ARTICLE)
    texts = [sentence.text for sentence in Pool(as_library(cluster.documents)._store).sentences]
    return list(dict.fromkeys(texts[:count] + texts[-count:]))
