import json

import numpy as np
import pytest
import torch
from toy import ASIDES, PLACES, write_toy

import gistmill
from gistmill import Document
from gistmill.evaluation.datasets.load import load_datasets
from gistmill.learned.default import SHIPPED, Option, Plan
from gistmill.learned.folder import read_card
from gistmill.learned.network import Network, Scale
from gistmill.rankers import signals
from gistmill.rankers.learned import load_default
from gistmill.training.default.haystack import haystack
from gistmill.training.default.networks import Stopper

QUESTION = "How does caffeine affect sleep?"


def test_the_shipped_weights_are_small_and_from_a_finished_run():
    card = read_card(SHIPPED)
    assert (card["kind"], card["finished"], card["settings"]["from_scratch"]) == (
        "default",
        True,
        True,
    )
    assert sum(file.stat().st_size for file in SHIPPED.iterdir()) < 1_000_000


def test_every_signal_that_the_shipped_scorer_reads_is_still_made(monkeypatch):
    """A missing one would count as average, and answers would silently get worse."""
    seen, inputs = set(), Scale.inputs
    monkeypatch.setattr(
        Scale, "inputs", lambda self, rows: seen.update(*rows) or inputs(self, rows)
    )
    notes = [Document("Infarction is managed with aspirin."), Document("Infarction needs rest.")]
    gistmill.ask("heart attack", notes, always_answer=True)
    model = load_default(SHIPPED)
    assert seen == {*model.scorer.scale.names, *model.stopper.scale.names}
    assert set().union(*signals.GROUPS.values()) < seen


def test_it_learns_a_users_own_taste(train, tmp_path):
    scores = train("default --epochs 60")["scores"]["validation"]
    assert scores["su4"]["mean"] > scores["su4_shipped"]["mean"] + 0.1
    wanted = "Wild seals mostly eat fresh kelp near Jura."
    texts = [*(aside.format(animal="seals", place="Jura") for aside in ASIDES), wanted]
    question, sources = "What is known of seals at Jura?", list(map(Document, texts))
    assert gistmill.ask(question, sources).text != wanted
    assert gistmill.ask(question, sources, model=tmp_path / "model").text == wanted


def test_data_that_it_cannot_learn_from_is_named(cli, tmp_path):
    record = {"id": "a", "documents": [{"id": "d", "text": "Seals eat."}], "summary": "Seals eat."}
    (tmp_path / "set.jsonl").write_text(json.dumps(record))
    result = cli("train", "default", tmp_path / "set.jsonl", "-o", tmp_path / "model")
    assert (result.exit_code, "no usable question" in result.stderr) == (2, True)


def test_one_question_may_be_asked_of_many_documents(cli, tmp_path):
    records = [
        {
            "id": str(dose),
            "documents": [{"id": "d", "text": f"The dose was {dose} mg. It was taken daily."}],
            "queries": [
                {"id": str(dose), "text": "What was the dose?", "references": [f"{dose} mg"]}
            ],
        }
        for dose in range(8)
    ]
    (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, records)))
    result = cli("train", "default", tmp_path / "set.jsonl", "-o", tmp_path / "model")
    assert (result.exit_code, "from 7 questions, checking on 1" in result.stderr) == (0, True)


def test_numpy_scores_as_torch_does():
    rows = [{"a": n, "b": n % 3} for n in range(9)] + [{"a": 1e6}]
    scale = Scale.fit(rows[:9])
    module = Stopper(rows, np.zeros(len(rows)), scale, None).eval()
    arrays = {name: tensor.numpy() for name, tensor in module.state_dict().items()}
    expected = module.outputs(torch.tensor(scale.inputs(rows))).tolist()
    assert Network({**arrays, **scale.arrays})(rows) == pytest.approx(expected, abs=1e-5)
    assert scale.inputs(rows)[-1].tolist() == [4, 0]


def test_a_repeat_waits_behind_a_lesser_sentence_that_is_new():
    texts = {"Seals eat kelp daily.": 2, "Seals eat kelp.": 1, "Otters swim.": 0}
    options = [Option([text], text, {"position": 0}, prior) for text, prior in texts.items()]
    steps = Plan(lambda rows: np.zeros(len(rows)), options)
    assert [step.option for step in steps] == [0, 2, 1]


def test_snippets_of_many_questions_make_one_haystack(toy, tmp_path):
    assert haystack(load_datasets([toy]), 5, seed=0) == []
    clusters = load_datasets([write_toy(tmp_path / "more.json", [*PLACES, "Jura"])])
    (stack,) = haystack(clusters, 5, seed=0)
    assert (len(stack.queries), len(stack.documents)) == (5, 300)


def test_explanations_come_only_when_asked_and_change_nothing(examples):
    plain = gistmill.ask(QUESTION, examples)
    explained = gistmill.ask(QUESTION, examples, explain=True)
    assert explained.text == plain.text
    assert all(sentence.explanation is None for sentence in plain.sentences)
    why = {sentence.text[:15]: sentence.explanation for sentence in explained.sentences}
    assert sum("Ranked 1 of" in text and "Raised by" in text for text in why.values()) == 1


def test_an_antecedent_is_explained_as_one():
    text = "The nurses gave out white tablets. These lowered the risk of stroke by half."
    answer = gistmill.ask("What lowered the risk of stroke?", Document(text), explain=True)
    assert ["leans on it" in s.explanation for s in answer.sentences] == [True, False]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json"])
@pytest.mark.parametrize("method", ["default", "lexrank"])
def test_every_format_shows_the_explanation(cli, examples, form, method):
    command = ("ask", QUESTION, examples, "--format", form, "--method", method)
    assert "Ranked 1 of" in cli(*command, "--explain").stdout
    assert "Ranked" not in cli(*command).stdout
