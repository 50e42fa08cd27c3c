import json

import numpy as np
import pytest
from scipy import stats

from gistmill.evaluation.human.correlation import correlations

HEADER = "set,summary,reference,rating"
ROWS = [
    "a,w x y z,w x y z,5",
    "a,w x y q,w x y z,4.5",
    "b,w x q q,w x y z,1",
    "b,q q q q,w x y z,2",
]


def test_correlations_equal_scipys():
    chance = np.random.default_rng(0)
    x = chance.normal(size=300)
    y = x + chance.normal(size=300)
    found = correlations(x, y, None, seed=0)
    assert found["kendall"].value == pytest.approx(stats.kendalltau(x, y)[0])
    assert found["kendall"].low < found["kendall"].value < found["kendall"].high
    expected = stats.pearsonr(x, y)
    assert found["pearson"] == pytest.approx(
        (expected[0], *expected.confidence_interval()), abs=0.02
    )
    tied = correlations(x.round(), y.round(), None, seed=0)
    assert tied["spearman"].value == pytest.approx(stats.spearmanr(x.round(), y.round())[0])


def test_kendall_counts_ties_as_the_paper_does_and_the_revised_one_stays_within_sets():
    assert correlations([1, 2, 3], [1, 1, 2], None, 0)["kendall"].value == pytest.approx(2 / 3)
    found = correlations([1, 2, 3, 4, 5], [2, 1, 3, 4, 5], "aabbb", 0)
    assert found["revised_kendall"].value == (3 - 1) / (3 + 1)


def test_nothing_is_made_up_where_nothing_varies():
    assert set(correlations([1, 2, 3], [4, 4, 4], "aab", 0).values()) == {None}


def correlate(cli, text, *options):
    return json.loads(cli("correlate", "-", "--format", "json", *options, input=text).stdout)


def test_a_csv_reads_the_same_however_it_was_saved(cli):
    clean = correlate(cli, "\n".join([HEADER, *ROWS]), "--group-by", "set")
    assert clean["correlations"][2]["score"] == "ROUGE-2 F1"
    assert clean["correlations"][2]["kendall"]["value"] == pytest.approx(4 / 6)
    assert clean["correlations"][2]["revised_kendall"]["value"] == 0
    rows = [row.replace(",", ";").replace(".", ",") for row in ROWS]
    saved = "\r\n".join(
        ["\ufeffRatings 2026", ";;;", "Set; Summary;Reference 1;Human Rating", *rows, ";;;"]
    )
    assert correlate(cli, saved, "--group-by", "Set") == clean


def test_the_documented_column_wins_over_its_synonyms(cli):
    (found,) = correlate(cli, "score,rating,rouge-2-f\n3,1,.1\n2,2,.2\n1,3,.3")["correlations"]
    assert found["kendall"]["value"] == 1


def test_scores_can_stand_in_for_texts_and_ratings_are_averaged(cli):
    text = "ROUGE-SU4 recall,r1,r2\n0.1,1,3\n0.2,5,1\n0.3,4,4"
    (found,) = correlate(cli, text, "--rating", "r1", "--rating", "r2")["correlations"]
    assert found["pearson"]["value"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,stars\na,1", "columns seem to be: text, stars"),
        ("\n".join([HEADER, ROWS[0], "a,x,y,high"]), 'line 3: rating is "high"'),
        ("\n".join([HEADER, *ROWS, "a,x,,3"]), "line 6: there is no reference"),
        ("\n".join([HEADER, ROWS[0]]), "at least 3"),
        ("\n".join([HEADER, 'a,"open,x,1', *ROWS]), "line 2: a quoted cell"),
        ("\n".join([HEADER, *ROWS, "Total,,,12.5"]), "row of totals"),
    ],
)
def test_bad_tables(cli, text, message):
    assert message in cli("correlate", "-", input=text).stderr


def test_a_rated_human_response_is_left_out_of_its_own_references(cli, tmp_path):
    responses = [{"response_text": text} for text in ("a b c", "d e f")]
    story = {"metadata": {"passage_id": "7"}, "document": "."}
    story["questions"] = [{"question_text": "?", "responses": responses}]
    (tmp_path / "rated.jsonl").write_text(json.dumps(story))
    rated = {"human": ("a b c", 1), "weak": ("d e x", 2), "strong": ("d e f x", 3)}
    systems = {
        name: {"response": text, "reviews": [{"overall-rating": mark}]}
        for name, (text, mark) in rated.items()
    }
    (tmp_path / "human").write_text(json.dumps({"passage-id": "7", "questions": {"0": systems}}))
    options = ["--rating", "overall", "--format", "json", "--plot", tmp_path / "scatter.png"]
    report = json.loads(cli("correlate", tmp_path / "human", *options).stdout)
    assert report["correlations"][1]["revised_kendall"]["value"] == 1
    assert (tmp_path / "scatter.png").read_bytes().startswith(b"\x89PNG")
