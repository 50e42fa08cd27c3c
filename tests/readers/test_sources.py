import os

import pytest
from docxs import simple_docx
from pdfs import simple_pdf

import gistmill

TEXT = "The café’s naïve owner lowered prices – twice."


def read(*sources):
    library = gistmill.Library()
    library.add(sources)
    return library


@pytest.mark.parametrize(
    "content",
    [
        simple_pdf([TEXT]),
        simple_docx([TEXT]),
        f"<!DOCTYPE html><html><body><p>{TEXT}</p>".encode(),
        f"<p>{TEXT}</p>".encode(),
        f"# Prices\n\n{TEXT.replace('owner', '**owner**')}".encode(),
    ],
    ids=["pdf", "docx", "html", "html fragment", "markdown"],
)
def test_content_decides_the_format(tmp_path, content):
    (tmp_path / "file.txt").write_bytes(content)
    assert gistmill.summarize(tmp_path).text == TEXT


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_every_encoding_gives_the_same_answer(tmp_path, encoding):
    file, text = tmp_path / "a.txt", f"Prices\n\n{TEXT}\n"
    file.write_bytes(text.encode())
    expected = gistmill.summarize(file)
    file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert gistmill.summarize(file) == expected
    assert expected.sentences[0].citations[0].line == 3


def test_folders_are_read_once_without_hidden_files_loops_or_pipes(tmp_path):
    for name in ("a.txt", "deep/er/b.txt", ".hidden.txt", ".git/c.txt", "~$lock.docx"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(TEXT, encoding="utf-8")
    (tmp_path / "deep" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    library = read(tmp_path, tmp_path / "a.txt")
    assert [d.source for d in library] == [str(tmp_path / "a.txt"), str(tmp_path / "deep/er/b.txt")]
    assert not library.skipped


def test_bad_files_are_named_and_the_rest_are_used(tmp_path):
    bad = {
        "empty.txt": (b"", "empty"),
        "blank.txt": (b" \n\n", "no text"),
        "cut.pdf": (simple_pdf([TEXT])[:300], "cut off"),
        "cut.docx": (simple_docx([TEXT])[:200], "cut off"),
        "photo.txt": (b"\x89PNG\r\n\x1a\n" + bytes(50), "image"),
    }
    for name, (content, _) in bad.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "good.txt").write_text(TEXT, encoding="utf-8")
    (tmp_path / "self").symlink_to(tmp_path / "self")
    answer = gistmill.summarize([tmp_path, tmp_path / "missing.txt"])
    reasons = {entry.source.rpartition("/")[2]: entry.reason for entry in answer.skipped}
    assert answer.text == TEXT
    assert reasons.keys() == {*bad, "self", "missing.txt"}
    assert all(cause in reasons[name] for name, (_, cause) in bad.items())


def test_an_id_does_not_depend_on_how_the_file_is_named(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(TEXT, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert [d.id for d in read("a.txt")] == [d.id for d in read(tmp_path)]


def test_form_feeds_are_pages():
    answer = gistmill.ask("owner", gistmill.Document(f"Cover\n\f\n{TEXT}"), method="bm25")
    assert answer.sentences[0].citations[0].page == 2
