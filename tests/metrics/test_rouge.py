"""Golden cases. Every expected figure in the compatible mode is what ROUGE-1.5.5 prints."""

import json

import pytest

import gistmill
from gistmill.metrics.stemming import stem


@pytest.mark.parametrize(
    ("summary", "reference", "metric", "options", "f"),
    [
        ("the children recovered", "the child recovered", "1", {"stem": True}, 1.0),
        ("mice ran fast", "mouse ran fast", "1", {"stem": True}, 0.66667),
        ("its ran", "it run", "1", {"stem": True}, 0.0),
        ("a b c", "a c b", "s4", {}, 0.66667),
        ("a b c", "a c b", "su4", {}, 0.6),
        ("a b c", "a x x x x x b", "s4", {}, 0.0),
        ("a b", "a x x x x x b", "s*", {}, 0.09091),
        ("a b c d", "x a b c", "3", {}, 0.5),
        ("rain fell\nrivers rose", "rivers rose\nrain fell", "l", {}, 1.0),
        ("rain fell rivers rose", "rivers rose rain fell", "l", {}, 0.5),
        ("Double-blind, naïve!", "double blind na ve", "2", {}, 1.0),
        ("a b c x", "a b c y", "1", {"word_limit": 3}, 1.0),
        (" a b c", "a b c", "1", {"word_limit": 3}, 0.8),
        ("", "a b", "su4", {}, 0.0),
        ("a", "a", "su4", {}, 0.0),
    ],
)
def test_golden(summary, reference, metric, options, f):
    assert gistmill.rouge(summary, reference, metrics=metric, **options)[f"rouge-{metric}"].f == f


def test_references_are_pooled_or_the_best_is_taken():
    references = ["a b c d e f", "a b"]
    assert gistmill.rouge("a b c", references)["rouge-1"] == (0.625, 0.83333, 0.71428)
    best = gistmill.rouge("a b c", references, best_reference=True)
    assert best["rouge-1"] == (1.0, 0.66667, 0.8)


@pytest.mark.parametrize(
    ("word", "root"),
    [("agreement", "agreem"), ("occasional", "occas"), ("studies", "studi"), ("better", "good")],
)
def test_stems(word, root):
    assert stem(word) == root


@pytest.mark.parametrize("text", ["雨下得很大", "Дождь идёт сильно", "बारिश हो रही है"])
def test_other_scripts_score_0_with_a_warning_unless_unicode_is_asked_for(text):
    with pytest.warns(UserWarning, match="--unicode"):
        assert gistmill.rouge(text, text)["rouge-1"].f == 0
    assert gistmill.rouge(text, text.upper(), unicode=True)["rouge-2"].f == 1


def test_unicode_tokens_are_words_or_else_characters():
    assert gistmill.rouge("雨大", "雨小", unicode=True)["rouge-1"].f == 0.5
    assert gistmill.rouge("बारिश हो", "बारिश थी", unicode=True)["rouge-1"].f == 0.5
    assert gistmill.rouge("caf\u00e9", "cafe\u0301", unicode=True)["rouge-1"].f == 1


def test_intervals_hold_the_mean_and_follow_the_seed():
    summaries = [" ".join("abcdefghijk"[:n]) for n in range(1, 12)]

    def interval(seed):
        return gistmill.rouge(summaries, [summaries[-1]] * 11, seed=seed).intervals["rouge-1"]

    low, high = interval(0)
    assert 0.35 < low.r < 6 / 11 < high.r < 0.75
    assert interval(0) == interval(0) != interval(1)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((["a", "b"], ["a", ""]), {}, "item 2: a reference is empty"),
        (("a", []), {}, "item 1: there is no reference"),
        ((["a", "b"], ["a"]), {}, "2 summaries, but references for 1"),
        ((None, "a"), {}, "not all text"),
        ((["a"], {"a": "b"}), {}, "not all text"),
        (("a", "a"), {"metrics": "w"}, "no metric"),
        (("a", "a"), {"protocol": "tac"}, "no protocol"),
    ],
)
def test_bad_arguments(arguments, options, message):
    with pytest.raises(gistmill.GistmillError, match=message):
        gistmill.rouge(*arguments, **options)


def lines(*items):
    return "\n".join(json.dumps({"summary": s, "references": r}) for s, r in items)


def test_the_command_prints_the_designed_json(cli):
    given = lines(("the children slept", ["the child slept"]), ("a", ["b"]))
    result = json.loads(
        cli("rouge", "-", "--protocol", "duc", "--format", "json", input=given).stdout
    )
    assert result["items"][0]["rouge-su4"] == {"r": 1, "p": 1, "f": 1}
    assert result["mean"]["rouge-2"]["f"] == 0.5
    assert result["signature"].startswith("rouge:1,2,su4|stem:yes|limit:250|refs:average")


def test_single_options_change_a_protocol_and_its_signature(cli):
    options = ["--protocol", "duc", "--no-stem", "--metrics", "L,ROUGE-3"]
    shown = cli("rouge", "-", *options, input=lines(("a b", ["a b"]))).stdout
    assert "ROUGE-L  100.0" in shown
    assert "rouge:l,3|stem:no|limit:250" in shown


def test_the_command_names_the_line_of_an_empty_reference(cli):
    result = cli("rouge", "-", input=lines(("a", ["a"]), ("a", ["a", " "])))
    assert result.exit_code == 2
    assert "line 2: a reference is empty" in result.stderr
