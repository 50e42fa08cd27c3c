"""Score the default on every data set, by the original ROUGE-1.5.5.

python benchmarks/default_quality.py [MODEL]
"""

import sys

from shared import DATA, perl_rouge

from gistmill.evaluation.datasets.load import load_datasets
from gistmill.evaluation.run import answer_all
from gistmill.request import Budget, Settings

ROWS = {
    "BioASQ 7B, its own length": ("bioasq/test", Budget(), "BIOASQ"),
    "BioASQ 7B, the paper's lengths": ("bioasq/test", Budget(by_type=True), "BIOASQ"),
    "TD-QFS dev, 250 words": ("tdqfs/dev.jsonl", Budget(words=250), "DUC"),
    "QMSum val, 80 words": ("qmsum/val.jsonl.gz", Budget(words=80), "STEMMED"),
    "SQuALITY dev, 250 words": ("squality/dev.jsonl.gz", Budget(words=250), "STEMMED"),
}


def main(model: str | None = None) -> None:
    perl = perl_rouge()
    print(f"{'F1':32}queries   R-1   R-2   SU4")
    for name, (path, budget, flags) in ROWS.items():
        attempts = answer_all(load_datasets([DATA / path]), Settings(model=model, budget=budget))
        pairs = [(a.answer.text, a.query.references) for a in attempts if a.query.references]
        rows = perl.scores(*zip(*pairs, strict=True), getattr(perl, flags))
        means = "".join(f"{perl.mean(rows, metric):6.1f}" for metric in ("1", "2", "SU4"))
        print(f"{name:32}{len(rows):7}{means}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
