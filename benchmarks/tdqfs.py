"""Score 250-word answers on TD-QFS dev with the original ROUGE-1.5.5, under the DUC flags."""

from shared import DATA, perl_rouge

from gistmill.evaluation.datasets.load import load_datasets
from gistmill.evaluation.run import answer_all
from gistmill.request import Budget, Settings


def main() -> None:
    perl = perl_rouge()
    clusters = load_datasets([DATA / "tdqfs" / "dev.jsonl"])
    for method in ("default", "bm25"):
        answered = list(answer_all(clusters, Settings(method, budget=Budget(words=250))))
        summaries = [answer.text for _, answer in answered]
        rows = perl.scores(summaries, [query.references for query, _ in answered], perl.DUC)
        scores = "  ".join(f"R-{name} {perl.mean(rows, name):.1f}" for name in ("1", "2", "SU4"))
        words = sum(len(summary.split()) for summary in summaries) / len(summaries)
        print(f"{method:8} {scores}  ({len(rows)} queries, {words:.0f} words on average)")


if __name__ == "__main__":
    main()
