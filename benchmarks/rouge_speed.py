"""Time gistmill's ROUGE against ROUGE-1.5.5 on the same pairs, under each protocol.

The script is timed through its wrapper, which writes its input files and asks for one resample.
gistmill starts each run with its stems forgotten.
"""

import statistics
import time
from collections.abc import Callable
from functools import partial

from shared import DATA, perl_rouge

import gistmill
from gistmill.evaluation.datasets.load import load_datasets
from gistmill.metrics.stemming import stem

RUNS = 3


def seconds(work: Callable[[], object]) -> float:
    stem.cache_clear()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    perl = perl_rouge()
    clusters = load_datasets([DATA / "bioasq" / "test", DATA / "bioasq" / "validation"])
    pairs = [
        ("\n".join(document.text for document in snippets), query.references)
        for cluster in clusters
        for query in cluster.queries
        for snippets in (cluster.documents[:3], cluster.documents[-1:])
    ]
    pairs += [
        (query.references[0], query.references[1:])
        for cluster in load_datasets([DATA / "squality" / "train.jsonl.gz"])
        for query in cluster.queries
    ]
    summaries, references = zip(*pairs, strict=True)
    print(f"{len(pairs)} pairs; medians of {RUNS} alternating runs")
    for protocol in ("duc", "bioasq", "stemmed"):
        ours = partial(gistmill.rouge, summaries, references, protocol=protocol)
        theirs = partial(perl.scores, summaries, references, getattr(perl, protocol.upper()))
        runs = [(seconds(ours), seconds(theirs)) for _ in range(RUNS)]
        own, script = map(statistics.median, zip(*runs, strict=True))
        print(
            f"{protocol:8} gistmill {own:5.2f} s  script {script:5.1f} s  ratio {script / own:4.0f}"
        )


if __name__ == "__main__":
    main()
