import csv
import io
import json

import pytest
from scipy import stats
from tiny_bert import write_tiny_bert

from gistmill.evaluation.statistics import paired_t_test, randomization_test

ANIMALS = "otters seals crabs gulls terns eels cod rays".split()


@pytest.fixture
def dataset(tmp_path):
    """Two batches in BioASQ's format. The last snippet is always the ideal answer."""
    for batch in (1, 2):
        questions = [
            {
                "id": animal,
                "body": f"Where do {animal} rest?",
                "type": "list" if index % 2 else "yesno",
                "ideal_answer": [f"The {animal} rest offshore.", f"Most {animal} rest offshore."],
                "snippets": [
                    {"text": "=Tides turn twice daily."},
                    {"text": f"The {animal} rest offshore."},
                ],
            }
            for index, animal in enumerate(ANIMALS[batch - 1 :: 2])
        ]
        (tmp_path / "set").mkdir(exist_ok=True)
        (tmp_path / "set" / f"B{batch}_golden.json").write_text(
            json.dumps({"questions": questions})
        )
    return tmp_path / "set"


@pytest.fixture
def evaluate(cli, dataset):
    return lambda *options: cli(
        "evaluate", dataset, "--method", "firstn", "--method", "cosine", *options
    )


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_methods_side_by_side(evaluate):
    report = json.loads(evaluate("--method", "gold", "--sentences", 1, "--format", "json").stdout)
    firstn, cosine, gold = report["systems"]
    assert (firstn["mean"]["rouge-1"]["f"], firstn["p"], firstn["words"]) == (0, None, 4)
    assert cosine["mean"]["rouge-1"]["f"] == 0.875
    assert cosine["p"] == pytest.approx(2 / 2**8, abs=0.003)
    assert gold["mean"]["rouge-1"]["f"] == 0.75
    assert firstn["recall@10"] == pytest.approx(5 / 6, abs=1e-5)
    assert list(report["by_batch"]) == ["B1", "B2"]
    assert report["by_type"]["list"][0]["queries"] == 4


def test_every_format_carries_the_figure_and_its_signature(evaluate, tmp_path):
    for form in ("text", "markdown"):
        shown = evaluate("--sentences", 1, "--protocol", "duc", "--format", form).stdout
        assert "87.5 (87.5–87.5)" in shown
        assert "limit:250" in shown
    files = ["--per-query", tmp_path / "each.csv", "--plot", tmp_path / "plot.svg"]
    rows = rows_of(evaluate("--sentences", 1, "--format", "csv", *files).stdout)
    assert (rows[1]["system"], rows[1]["rouge-1-f"]) == ("cosine", "0.875")
    assert len(rows_of((tmp_path / "each.csv").read_text())) == 16
    assert "cosine" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize("submission", [[], ["--submission", "bioasq"]])
def test_a_file_of_answers_scores_as_its_method_does(cli, dataset, evaluate, tmp_path, submission):
    cli(
        "run",
        dataset,
        "--method",
        "firstn",
        "--lengths",
        "paper",
        "-o",
        tmp_path / "mine",
        *submission,
    )
    result = evaluate("--answers", tmp_path / "mine", "--lengths", "paper", "--format", "json")
    firstn, _, mine = json.loads(result.stdout)["systems"]
    assert (mine["name"], mine["mean"], mine["p"]) == ("mine", firstn["mean"], 1)


def test_a_submission_keeps_within_200_words(cli):
    snippets = [{"text": f"{'Cod swim far and ' * 15}rest {n}."} for n in range(6)]
    given = json.dumps({"questions": [{"id": "q", "body": "cod", "snippets": snippets}]})
    options = ["--method", "firstn", "--sentences", 6, "--submission", "bioasq"]
    (question,) = json.loads(cli("run", "-", "-o", "-", *options, input=given).stdout)["questions"]
    assert (question["id"], len(question["ideal_answer"].split())) == ("q", 186)


def test_a_model_runs_under_a_name(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("GISTMILL_HOME", str(tmp_path))

    model = write_tiny_bert(tmp_path / "model")
    given = {"id": "c", "documents": [{"id": "d", "text": "The cod rest."}]}
    given["queries"] = [{"id": "q", "text": "cod", "references": ["The cod rest."]}]
    methods = ["--method", f"one={model}", "--method", f"two={tmp_path / 'absent'}"]
    assert (
        "absent"
        in cli("evaluate", "-", "--embedder", model, *methods, input=json.dumps(given)).stderr
    )
    shown = cli(
        "evaluate",
        "-",
        "--embedder",
        model,
        *methods[:2],
        "--format",
        "csv",
        input=json.dumps(given),
    ).stdout
    assert rows_of(shown)[0]["system"] == "one"


def test_bad_usage_is_caught_before_the_work(evaluate, dataset, tmp_path):
    (tmp_path / "few").write_text('{"id": "cod", "text": "x"}')
    (tmp_path / "twice").write_text('{"id": "cod", "text": "x"}\n' * 2)
    for options, message in [
        (["--answers", tmp_path / "twice"], "line 2: this is a second answer to cod"),
        (["--method", "lead=somewhere"], "takes no model"),
        (["--answers", tmp_path / "few"], "lacks 7 of 8 answers, first to otters"),
        (["--method", "firstn"], "two systems are called firstn"),
        (["--plot", tmp_path / "a.doc"], ".png"),
        (["--words", 5, "--lengths", "paper"], "only one"),
        (["--per-query", dataset / "B1_golden.json"], "already in use"),
        (["--rating-sheet", tmp_path / "few"], "exists"),
    ]:
        result = evaluate(*options)
        assert (result.exit_code, result.stdout) == (2, "")
        assert message in result.stderr


def test_firstn_on_bioasq_7b_is_at_the_known_figures(cli, data):
    options = [
        "--method",
        "firstn",
        "--lengths",
        "paper",
        "--protocol",
        "bioasq",
        "--format",
        "csv",
    ]
    row = rows_of(cli("evaluate", data / "bioasq" / "test", *options).stdout)[0]
    assert float(row["rouge-su4-f"]) == pytest.approx(0.330, abs=0.005)
    assert float(row["rouge-su4-r"]) == pytest.approx(0.540, abs=0.005)


@pytest.fixture
def sheet(evaluate, tmp_path):
    evaluate("--sentences", 1, "--rating-sheet", tmp_path / "sheet.csv")
    return tmp_path / "sheet.csv"


def fill(sheet, marks, delimiter=","):
    rows = [list(row.values()) for row in rows_of(sheet.read_text(encoding="utf-8"))]
    header = next(csv.reader(io.StringIO(sheet.read_text(encoding="utf-8-sig"))))
    with sheet.open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [header, *([*r[:3], *marks(r)] for r in rows)]
        )


def test_a_sheet_is_blind_shuffled_empty_and_holds_no_formula(cli, sheet):
    text = sheet.read_text(encoding="utf-8")
    assert "firstn" not in text and "cosine" not in text
    sentences = [row["sentence"] for row in rows_of(text)]
    assert sentences.count("'=Tides turn twice daily.") == 8 > sentences[:8].count(sentences[0])
    assert "nothing has been rated" in cli("evaluate", "--ratings", sheet).stderr


def test_a_filled_sheet_is_unblinded_and_tested(cli, sheet):
    def marks(row):
        return ("2,5", 3, 2 if "cod" in row[1] else 1) if "Tides" in row[2] else (5, 3, 4)

    fill(sheet, marks, delimiter=";")
    report = json.loads(cli("evaluate", "--ratings", sheet, "--format", "json").stdout)
    assert [(s["name"], s["relevance"]) for s in report["systems"]] == [
        ("cosine", 5),
        ("firstn", 2.5),
    ]
    assert report["tests"][2]["t"] == pytest.approx(stats.ttest_rel([4] * 8, [2] + [1] * 7)[0])
    assert report["tests"][1]["p"] is None


@pytest.mark.parametrize(
    ("marks", "message"),
    [((4, 3, 3), "relevance is 4"), (("", 3, 3), "relevance is empty"), ((5, "good", 3), "good")],
)
def test_a_mark_off_the_scale_gets_its_line(cli, sheet, marks, message):
    fill(sheet, lambda _: marks)
    error = cli("evaluate", "--ratings", sheet).stderr
    assert "line 2" in error and message in error


@pytest.mark.parametrize("size", [2, 3, 4, 7, 40])
def test_the_t_test_equals_scipys(size):
    gaps = [(index * 7) % 5 - 1.2 for index in range(size)]
    assert paired_t_test(gaps) == pytest.approx(tuple(stats.ttest_1samp(gaps, 0)))


def test_the_randomization_test_is_near_the_exact_one():
    gaps = [3, -1, 2, 4, -2, 1, 5]
    exact = stats.permutation_test([gaps], sum, permutation_type="samples").pvalue
    assert randomization_test(gaps, seed=0) == pytest.approx(exact, abs=0.015)
