"""The citation promise and the word ceiling, for any text in every format."""

import html
import tempfile
import textwrap
from pathlib import Path

import pytest
from docxs import simple_docx
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import simple_pdf

import gistmill
from gistmill.text.words import count_words

WORDS = ["aspirin", "risk", "café", "the", "fell", "et al.", "[12]", "3.5%", "e.g.", "<b>", "a&b"]


def paragraphs(words):
    sentence = st.lists(st.sampled_from(words), min_size=2, max_size=12).map(
        lambda chosen: f"Aspirin was {' '.join(chosen)} today."
    )
    return st.lists(
        st.lists(sentence, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=5
    )


def plain(texts):
    return "\n\n".join(textwrap.fill(text, 72) for text in texts)


WRITERS = {
    "utf-8": lambda texts: plain(texts).encode(),
    "utf-16 with CRLF": lambda texts: plain(texts).replace("\n", "\r\n").encode("utf-16"),
    "markdown": lambda texts: f"# Title\n\n{plain(texts).replace('risk', '**risk**')}".encode(),
    "html": lambda texts: "".join(
        ["<html>", *(f"<p>{html.escape(t)}</p>" for t in texts)]
    ).encode(),
    "docx": simple_docx,
    "pdf": simple_pdf,
}


def assert_promise(answer, library):
    texts = {document.id: document.text for document in library}
    for sentence in answer.sentences:
        assert sentence.citations[0].quote.split() == sentence.text.split()
        for citation in sentence.citations:
            text = texts[citation.document]
            assert text[citation.start : citation.end] == citation.quote
            assert citation.page or citation.line == text.count("\n", 0, citation.start) + 1


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=25)
@given(data=st.data(), words=st.integers(30, 90))
def test_citations_and_ceiling(form, data, words):
    texts = data.draw(paragraphs(WORDS if form == "pdf" else [*WORDS, "😀", "猫", "e\u0301"]))
    library = gistmill.Library()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "file").write_bytes(WRITERS[form](texts))
        library.add(folder)
    answer = gistmill.ask("aspirin", library, method="bm25", words=words)
    assert answer.status == "answered"
    assert len(answer.text.split()) <= count_words(answer.text) <= words
    assert_promise(answer, library)


def test_real_files(data):
    for file in sorted((data / "samples").iterdir()):
        library = gistmill.Library()
        library.add(file)
        assert not library.skipped
        assert_promise(gistmill.summarize(library, words=2000), library)


def test_the_same_input_gives_the_same_answer(examples):
    first, second = (gistmill.ask("Does caffeine harm sleep?", examples) for _ in range(2))
    assert first == second
    assert first.status == "answered"
