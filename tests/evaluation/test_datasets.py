import gzip
import json
import zipfile

import pytest

from gistmill import GistmillError
from gistmill.evaluation.datasets.load import load_datasets

CORPUS = {"id": "c", "documents": [{"id": "d", "text": "Tides turn."}], "summary": "Tides."}
TOPICS = """<topic>
<num> D0601A </num>
<title> Harbour dredging </title>
<narr>
Why was the harbour dredged? Who paid &amp; how much?
</narr>
<granularity> specific </granularity>
</topic>
"""
DUC = {
    "duc_topics.sgml": TOPICS,
    "docs/D0601A/APW19990707.0181": "<DOC>\n<DOCNO> APW19990707.0181 </DOCNO>\n<HEADLINE> Silt "
    "</HEADLINE>\n<TEXT>\n<P>\nSilt & sand closed\nthe harbour.\n</P>\n<P>Boats left.</P></TEXT>",
    "docs/D0601A/FT931-3883": "<DOC><DOCNO>FT931-3883</DOCNO><DATE>930315\n</DATE>"
    "<TEXT>\nThe town paid.\n\tIt cost little.\n</TEXT></DOC>",
    "docs/D0601A/LA010189-0001": "<DOC><DOCNO>LA010189-0001</DOCNO><TEXT>Work began.</TEXT></DOC>",
    "ROUGE/models/D0601.M.250.A.B": "Silt closed it.",
    "ROUGE/peers/D0601.M.250.A.B": "Silt closed it.",
    "ROUGE/peers/D0601.M.250.A.12": "A system wrote this.",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def texts(cluster):
    return [document.text for document in cluster.documents]


@pytest.mark.parametrize(
    ("path", "clusters", "tasks"),
    [
        ("bioasq/test", 500, 500),
        ("qmsum/val.jsonl.gz", 35, 272),
        ("squality/dev.jsonl.gz", 25, 125),
        ("multinews/test.jsonl.gz", 500, 500),
    ],
)
def test_published_sets(data, path, clusters, tasks):
    loaded = load_datasets([data / path])
    assert len(loaded) == clusters
    assert sum(bool(query.references) for c in loaded for query in c.tasks) == tasks


def test_the_tdqfs_zip_holds_what_its_corpus_form_does(data):
    def content(name):
        return [
            (
                len(c.documents),
                [(q.id, q.text, [r.split() for r in q.references]) for q in c.queries],
            )
            for c in load_datasets([data / "tdqfs" / name])
        ]

    assert content("TD-QFS.zip") == content("dev.jsonl")


@pytest.mark.parametrize("given", [["."], ["duc_topics.sgml", "docs", "ROUGE"]])
def test_duc(tmp_path, given):
    (cluster,) = load_datasets([write(tmp_path, DUC) / name for name in given])
    (query,) = cluster.queries
    assert query.wording == "Harbour dredging. Why was the harbour dredged? Who paid & how much?"
    assert query.references == ("Silt closed it.",)
    assert texts(cluster)[:2] == [
        "Silt & sand closed the harbour.\n\nBoats left.",
        "The town paid.\n\nIt cost little.",
    ]
    dates = [document.metadata["date"] for document in cluster.documents]
    assert dates == ["1999-07-07", "1993-03-15", "1989-01-01"]


@pytest.mark.parametrize("given", [".", "val.txt.src"])
def test_multinews(tmp_path, given):
    sources = "One. NEWLINE_CHAR Two.\u2028 ||||| Three. |||||\n"
    sources += "Four.\r story_separator_special_tag Five.\n"
    write(
        tmp_path, {"val.txt.src": sources, "val.txt.tgt.gz": gzip.compress("– A.\n– B.\n".encode())}
    )
    first, second = load_datasets([tmp_path / given])
    assert (texts(first), first.summary) == (["One.\nTwo.", "Three."], "A.")
    assert (texts(second), second.id) == (["Four.", "Five."], "val-2")


def test_cnn_dailymail_in_both_forms(tmp_path):
    files = {
        "a1.story": "Rain fell.\n\n@highlight\n\nIt rained\n\n@highlight\n\nAll got wet\n",
        "b.jsonl": json.dumps({"article": "Rain fell.", "highlights": "It rained.\nAll got wet."}),
    }
    story, record = load_datasets([write(tmp_path, files)])
    assert (texts(story), story.summary) == (texts(record), record.summary)
    assert story.tasks[0].references == ("It rained.\nAll got wet.",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_content_decides_whatever_the_name_encoding_or_packing(tmp_path, encoding):
    with zipfile.ZipFile(tmp_path / "download", "w") as archive:
        archive.writestr("x/y.src", gzip.compress(json.dumps([CORPUS], indent=1).encode(encoding)))
    assert texts(load_datasets([tmp_path / "download"])[0]) == ["Tides turn."]


def test_other_files_in_a_folder_are_noted(tmp_path):
    notes = []
    files = {"LICENSE": "MIT", "a.jsonl": json.dumps(CORPUS), "b.json": '{"rate": 1}', ".x": "{"}
    assert len(load_datasets([write(tmp_path, files)], notes.append)) == 1
    assert [note.endswith("b.json.") for note in notes] == [True]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a": f"{json.dumps(CORPUS)}\n\n{{oops"}, "a, line 3: not valid JSON"),
        (
            {"a": '{"id": "c", "documents": [{"id": "d"}]}'},
            r'line 1, documents\[0\]: "text" is missing',
        ),
        (
            {"a": '{"questions": [\n{"id": "q", "body": "Why?"},\n{"id": "r", "body": 3}]}'},
            'line 3: "body" must be text',
        ),
        ({"a.src": "x\ny\n", "a.tgt": "x\n"}, "a.src, line 2: it has 2 lines, but a.tgt has 1"),
        ({"a": f"\n{TOPICS}"}, "a, line 2: no folder D0601A"),
        ({"a": gzip.compress(b"{}" * 99)[:-9]}, "cut off"),
        ({"a": "Just some notes."}, "no data set"),
        ({"a": ""}, "empty"),
    ],
)
def test_malformed_data_gets_its_file_line_and_cause(tmp_path, files, message):
    with pytest.raises(GistmillError, match=message):
        load_datasets([write(tmp_path, files) / next(iter(files))])


def test_joined_files_are_read_to_the_end_and_ids_stay_apart(tmp_path):
    batch = json.dumps({"questions": [{"id": "q", "body": "Why?"}], "year": 7})
    loaded = load_datasets([write(tmp_path, {"a": f"{batch}\n{batch}"})])
    assert [cluster.queries[0].id for cluster in loaded] == ["q", "q#2"]


def test_a_date_that_cannot_be_ordered_is_refused(tmp_path):
    dated = {"id": "c", "documents": [{"id": "d", "text": "x", "date": "May 2020"}]}
    with pytest.raises(GistmillError, match="2024-05-31"):
        load_datasets([write(tmp_path, {"a": json.dumps(dated)})])
