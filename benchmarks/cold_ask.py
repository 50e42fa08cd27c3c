"""Time `gistmill ask` as a whole process against sentence-transformers scoring every sentence.

    python benchmarks/cold_ask.py PEER_PYTHON

PEER_PYTHON is the interpreter of another environment that has sentence-transformers. The peer is
handed its sentences ready split, and both sides have their model on disk before the clock starts.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from shared import DATA, measure

QUESTION = "What are the first signs of dementia?"
FOLDER = DATA / "tdqfs" / "alzheimer"
RUNS = 5

SPLIT = """
import json, sys
from gistmill.library.library import as_library
documents = as_library(sys.argv[1])._store.documents()
print(json.dumps([sentence.text for _, sentences in documents for sentence in sentences]))
"""
PEER = """
import json, sys
from sentence_transformers import CrossEncoder
model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
print(model.rank(sys.argv[1], json.load(open(sys.argv[2])), top_k=10))
"""


def main(peer_python: str) -> None:
    # Split in a child: a process inherits its parent's peak memory, so this one stays small.
    sentences = subprocess.check_output([sys.executable, "-c", SPLIT, FOLDER])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sentences.json").write_bytes(sentences)
        ours = [sys.executable, "-m", "gistmill", "ask", QUESTION, str(FOLDER)]
        theirs = [peer_python, "-c", PEER, QUESTION, str(Path(folder, "sentences.json"))]
        measure(ours)
        measure(theirs)
        pairs = [(measure(ours), measure(theirs, HF_HUB_OFFLINE="1")) for _ in range(RUNS)]
    print(f"{len(json.loads(sentences))} sentences; medians of {RUNS} alternating runs")
    for name, runs in zip(("gistmill", "peer"), zip(*pairs, strict=True), strict=True):
        seconds, megabytes = map(statistics.median, zip(*runs, strict=True))
        print(f"{name:9}{seconds:6.2f} s{megabytes:6.0f} MB")
    print(f"ratio    {statistics.median(peer[0] / own[0] for own, peer in pairs):6.1f}")


if __name__ == "__main__":
    main(sys.argv[1])
