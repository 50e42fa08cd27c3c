"""Folders of format 1, written out by hand, so that no change to a trainer can hide a break."""

import json

import numpy as np
import pytest
from tiny_bert import reference_logit, write_tiny_bert

import gistmill
from gistmill import Document, GistmillError


def write_format_1(folder, kind, **arrays):
    folder.mkdir(exist_ok=True)
    (folder / "gistmill-model.json").write_text(json.dumps({"format": 1, "kind": kind}))
    np.savez(folder / "weights.npz", **arrays)
    return folder


def text(lines):
    return np.frombuffer(lines.encode(), np.uint8)


@pytest.fixture
def vectors(tmp_path):
    matrix = np.array([[1, 0], [1, 0.1], [0, 1]], np.float16)
    return write_format_1(tmp_path, "vectors", words=text("food\nkelp\nferries\n"), vectors=matrix)


def test_word_vectors(vectors):
    note = Document("Ferries run daily. Seals eat kelp.")
    assert gistmill.ask("food", note, model=vectors, sentences=1).text == "Seals eat kelp."


def test_marge(tmp_path):
    encoder = write_tiny_bert(tmp_path / "encoder")
    write_format_1(tmp_path, "marge", form=text("[UNK]\nno-mask\n"))
    (sentence,) = gistmill.ask("a b", Document("c d e"), model=tmp_path).sentences
    assert sentence.score == pytest.approx(reference_logit(encoder, "a b", "c d e"), abs=0.1)


def test_a_method_must_be_the_folders_own(vectors):
    with pytest.raises(GistmillError, match="kind 'vectors', not 'svr'"):
        gistmill.ask("food", Document("Seals eat kelp."), method="svr", model=vectors)
