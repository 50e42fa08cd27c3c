import json
import subprocess
import sys

import pytest

import gistmill
from gistmill.errors import ModelError
from gistmill.models.catalog import DEFAULT_GENERATOR, DEFAULT_RANKER

QUESTION = "How does caffeine affect sleep?"


def test_the_default_generator_writes_a_checked_answer_without_torch(examples):
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None);"
        "from gistmill.cli.main import main; main()"
    )
    options = ["--style", "abstractive", "--words", "45", "--format", "json"]
    command = [sys.executable, "-c", script, "ask", QUESTION, examples, *options]
    answer = json.loads(subprocess.check_output(command))
    assert answer["style"] == "abstractive"
    assert 20 < len(answer["text"].split()) <= 45
    assert all(s["support"] >= 0.5 and s["text"].endswith(".") for s in answer["sentences"])


def test_a_model_named_in_the_wrong_place_says_where_it_goes(examples):
    with pytest.raises(ModelError, match="cannot write"):
        gistmill.ask(QUESTION, examples, generator=DEFAULT_RANKER)
    with pytest.raises(ModelError, match="--generator"):
        gistmill.ask(QUESTION, examples, model=DEFAULT_GENERATOR)


def test_a_declined_question_is_not_written_about(examples):
    answer = gistmill.ask("Who won the 1966 World Cup?", examples, style="abstractive")
    assert (answer.reason, answer.checks) == ("not_in_sources", ())
