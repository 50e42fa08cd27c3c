"""Train MaRGE, its ablations and a sweep over γ, and score each on TD-QFS.

    python benchmarks/marge.py FOLDER [RUN...]

Models and scores go into FOLDER. After an interruption, the same command resumes.
"""

import gzip
import json
import random
import re
import sys
from itertools import islice
from pathlib import Path

from shared import DATA, gistmill

from gistmill.models.catalog import DEFAULT_RANKER

NEWS = [DATA / "multinews/train.jsonl.gz", "--validation", DATA / "multinews/validation.jsonl.gz"]
SMALL = [*NEWS, "--max-pairs", 2400]
EXCERPTS = "excerpts.jsonl"
DISTILBERT = ["--base", "distilbert/distilbert-base-uncased", "--rate", 5e-5]
RUNS = {
    "multinews": NEWS,
    "newts": [DATA / "newts/articles.jsonl.gz", "--epochs", 2],
    "small": SMALL,
    **{name: [*SMALL, "--ablation", name] for name in ("verbs", "no-mask", "no-query", "random")},
    **{f"gamma-{gamma}": [*SMALL, "--gamma", gamma] for gamma in (0.5, 1)},
    "ms-marco-base": [*SMALL, "--base", DEFAULT_RANKER, "--rate", 3e-5],
    "excerpts": [EXCERPTS, "--gamma", 0.5, "--max-pairs", 9600],
    "excerpts-distilbert": [EXCERPTS, "--gamma", 0.5, "--max-pairs", 4000, *DISTILBERT],
}
ALSO_EXPANDED = ("multinews", "newts", "excerpts-distilbert")
BASELINES = ("lead", "lexrank", "bertqa", "bertmrc")


def report(folder: Path, name: str, *options: object, training: str = "") -> None:
    saved = folder / f"{name}.json"
    if not saved.exists():
        rules = ["--protocol", "duc", "--words", 250, "--format", "json"]
        saved.write_text(gistmill("evaluate", DATA / "tdqfs/dev.jsonl", *rules, *options))
    (system,) = json.loads(saved.read_text())["systems"]
    scores = [system[f"recall@{depth}"] for depth in (10, 30, 50)]
    scores += [score["f"] for score in system["mean"].values()]
    print(f"{name:30}{''.join(f'{100 * score:6.1f}' for score in scores)}{training}", flush=True)


def write_excerpts(path: Path) -> None:
    """Multi-News with one sentence of each summary, so that the whole proxy query is read."""
    chance = random.Random(0)
    with gzip.open(NEWS[0], "rt", encoding="utf-8") as lines, path.open("w") as file:
        for record in map(json.loads, islice(lines, 2000)):
            sentences = re.split(r"(?<=[.?!]) (?=[A-Z])", record["summary"])
            print(json.dumps(record | {"summary": chance.choice(sentences)}), file=file)


def main(folder: Path, names: list[str]) -> None:
    folder.mkdir(exist_ok=True)
    print(f"{'':30}  R@10  R@30  R@50   R-1   R-2   SU4   pairs      r")
    for name in names or (*BASELINES, *RUNS):
        if name in BASELINES:
            report(folder, name, "--method", name)
            continue
        options = RUNS[name]
        if options[0] == EXCERPTS:
            options = [folder / EXCERPTS, *options[1:]]
            write_excerpts(options[0])
        card = gistmill("train", "marge", *options, "-o", folder / name, "--format", "json")
        (run,) = json.loads(card)["scores"]["sweep"]
        training = f"{run['pairs']:8,}{run['pearson']:7.3f}"
        report(folder, name, "--model", folder / name, training=training)
        if name in ALSO_EXPANDED:
            report(folder, f"{name}-expanded", "--model", folder / name, "--expand")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
