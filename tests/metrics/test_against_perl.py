"""Every printed decimal against ROUGE-1.5.5 itself, where it and the data are present."""

import random
import re
import shutil
import subprocess

import pytest

import gistmill
from gistmill.evaluation.datasets.load import load_datasets


@pytest.fixture(scope="module")
def perl(data):
    check = ["perl", "-MXML::Parser", "-MDB_File", "-e", "1"]
    if not shutil.which("perl") or subprocess.run(check, capture_output=True).returncode:
        pytest.skip("ROUGE-1.5.5 needs Perl with XML::Parser (Debian: libxml-parser-perl)")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(data.parent / "tools")
        return pytest.importorskip("perl_rouge")


@pytest.fixture(scope="module")
def real_pairs(data):
    """Snippets against ideal answers, and long references against one another."""
    pairs = []
    for cluster in load_datasets([data / "bioasq" / "test", data / "bioasq" / "validation"]):
        snippets = [document.text for document in cluster.documents]
        pairs += [
            ("\n".join(part), cluster.queries[0].references)
            for part in (snippets[:2], snippets[-1:])
        ]
    for cluster in load_datasets(
        [data / "tdqfs" / "dev.jsonl", data / "squality" / "dev.jsonl.gz"]
    ):
        pairs += [(query.references[0], query.references[1:]) for query in cluster.queries]
    return [(summary, references) for summary, references in pairs if summary and references]


def differences(perl, pairs, flags, **options):
    summaries, references = zip(*pairs, strict=True)
    theirs = perl.scores(summaries, references, flags)
    ours = gistmill.rouge(summaries, references, **options).items
    renamed = [{f"rouge-{name.lower()}": score for name, score in row.items()} for row in theirs]
    return [row for row in zip(pairs, ours, renamed, strict=True) if row[1] != row[2]]


@pytest.mark.parametrize("protocol", ["duc", "bioasq", "stemmed"])
def test_protocols(perl, real_pairs, protocol):
    assert len(real_pairs) >= 2000
    assert differences(perl, real_pairs, getattr(perl, protocol.upper()), protocol=protocol) == []


OTHER_OPTIONS = [
    ("-n 4 -m -2 0 -l 30", {"metrics": "1,2,3,4,l,s0", "stem": True, "word_limit": 30}),
    (
        "-n 1 -2 -1 -U -f B -l 60",
        {"metrics": "1,l,s*,su*", "best_reference": True, "word_limit": 60},
    ),
    ("-n 1 -2 9 -u", {"metrics": "1,l,su9"}),
]


@pytest.mark.parametrize(("flags", "options"), OTHER_OPTIONS)
def test_other_options(perl, real_pairs, flags, options):
    assert differences(perl, real_pairs[::12], flags, **options) == []


@pytest.mark.filterwarnings("ignore:ROUGE-1.5.5 reads only ASCII")
@pytest.mark.parametrize(("flags", "options"), OTHER_OPTIONS)
def test_untidy_text_with_many_ties(perl, flags, options):
    chance = random.Random(0)
    pieces = [*"aabbc", "A", "-", "$5", "é", "\n", "\n", "\r\n", "\t", "\xa0", "\x0b", "\x1c", "0"]

    def text():
        return "a " + "".join(
            chance.choice(pieces) + chance.choice(" " * 3 + ".")
            for _ in range(chance.randrange(90))
        )

    pairs = [(text(), [text() for _ in range(chance.randint(1, 3))]) for _ in range(150)]
    assert differences(perl, pairs, flags, **options) == []


def test_words_that_share_a_stem(perl, real_pairs):
    """Neighbours in alphabetical order are the words that a wrong stem would join or part."""
    text = " ".join(" ".join([summary, *references]) for summary, references in real_pairs)
    words = sorted(set(re.findall("[a-z]+", text)))
    runs = [words[start : start + 60] for start in range(0, len(words) - 1, 59)]
    pairs = [(" ".join(run[::2]), [" ".join(run[1::2])]) for run in runs]
    assert differences(perl, pairs, "-n 1 -m -x", metrics="1", stem=True) == []
