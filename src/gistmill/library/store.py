"""Documents, sentences and a full-text index of passages, in SQLite."""

import json
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from gistmill.document import Document, Passage, Sentence, stable_id
from gistmill.errors import GistmillError
from gistmill.library import records
from gistmill.text.abbreviations import find_abbreviations
from gistmill.text.languages import ENGLISH, detect_language
from gistmill.text.split import laid_out, split_passages, split_sentences
from gistmill.text.terms import terms

_SCHEMA = """
CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    language TEXT NOT NULL,
    length INTEGER NOT NULL,
    body TEXT NOT NULL  -- JSON: the document, its layout and its sentences' spans
);
CREATE TABLE passages (
    number INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents,
    first INTEGER NOT NULL,  -- indices into the document's sentences
    last INTEGER NOT NULL,
    fingerprint TEXT NOT NULL  -- equal for passages with equal text
);
CREATE TABLE abbreviations (
    document INTEGER NOT NULL REFERENCES documents,
    short TEXT NOT NULL,
    long TEXT NOT NULL,
    cue TEXT NOT NULL  -- a term of either form, by which a question finds the pair
);
CREATE INDEX abbreviations_by_cue ON abbreviations (cue);
-- Terms arrive stemmed and spaced, so the index needs to know no language.
CREATE VIRTUAL TABLE passage_terms USING fts5 (terms, content='', tokenize='ascii');
CREATE VIRTUAL TABLE term_counts USING fts5vocab (passage_terms, 'row');
"""
_OPEN_DOCUMENTS = 512


class Store:
    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.executescript(_SCHEMA)
        weakref.finalize(self, self._database.close)
        self._lock = threading.RLock()
        self._open = lru_cache(_OPEN_DOCUMENTS)(self._load)

    def add(self, document: Document) -> None:
        """Split and index a document. Adding it again changes nothing."""
        with self._lock, self._database:
            if known := self._rows("SELECT number FROM documents WHERE id = ?", document.id):
                if self._open(known[0][0])[0].text != document.text:
                    raise GistmillError(
                        f"{document.source} has the id of a different text that is already here.",
                        "Give each document its own id, or start a new Library.",
                    )
            else:
                self._insert(laid_out(document))

    def document_count(self) -> int:
        return int(self._rows("SELECT count(*) FROM documents")[0][0])

    def passage_count(self) -> int:
        return int(self._rows("SELECT count(*) FROM passages")[0][0])

    def languages(self) -> list[str]:
        """The documents' languages, the one with the most text first."""
        query = "SELECT language FROM documents GROUP BY language ORDER BY sum(length) DESC, 1"
        return [language for (language,) in self._rows(query)]

    def language_of(self, document: Document) -> str:
        return str(self._rows("SELECT language FROM documents WHERE id = ?", document.id)[0][0])

    def position_of(self, document: Document) -> int:
        """Its place in the order they were added, from 0."""
        return int(self._rows("SELECT number FROM documents WHERE id = ?", document.id)[0][0]) - 1

    def documents(self) -> Iterator[tuple[Document, list[Sentence]]]:
        """Each document with all its spans, in the order they were added."""
        for (number,) in self._rows("SELECT number FROM documents ORDER BY number"):
            yield self._open(number)

    def passages(self) -> Iterator[Passage]:
        """Every passage in order, but for repeats."""
        query = "SELECT document, first, last, min(number) FROM passages GROUP BY fingerprint"
        return (self._passage(*row[:3]) for row in self._rows(f"{query} ORDER BY 4"))

    def search(self, any_of: Sequence[str], limit: int) -> list[Passage]:
        """The best passages by BM25. Repeats are left out, so that they cannot crowd the rest."""
        best: dict[str, Passage] = {}
        with self._lock:
            for fingerprint, *where in self._matches(" OR ", any_of, order="rank, number"):
                if fingerprint not in best:
                    best[fingerprint] = self._passage(*where)
                if len(best) == limit:
                    break
        return list(best.values())

    def containing(self, all_of: Sequence[str]) -> Iterator[Passage]:
        with self._lock:
            rows = list(self._matches(" AND ", all_of, order="number"))
        return (self._passage(*where) for _, *where in rows)

    def passages_with(self, term: str) -> int:
        rows = self._rows("SELECT doc FROM term_counts WHERE term = ?", term)
        return int(rows[0][0]) if rows else 0

    def abbreviations(self, cues: Sequence[str]) -> list[tuple[str, str, str]]:
        """(document id, short form, long form) of definitions that these terms may refer to."""
        return self._rows(
            "SELECT DISTINCT id, short, long FROM abbreviations JOIN documents ON number = document"
            " WHERE cue IN (SELECT value FROM json_each(?)) ORDER BY number, short",
            json.dumps(list(cues)),
        )

    def _insert(self, document: Document) -> None:
        execute = self._database.execute
        language = detect_language(document.text) or ENGLISH
        sentences = split_sentences(document, language)
        index = {sentence: position for position, sentence in enumerate(sentences)}
        number = execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?)",
            (document.id, language, len(document.text), records.encode(document, index)),
        ).lastrowid
        for passage in split_passages(sentences):
            text = passage.text_in_context
            first, last = index[passage.sentences[0]], index[passage.sentences[-1]]
            row = execute(
                "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)",
                (number, first, last, stable_id(text)),
            ).lastrowid
            execute(
                "INSERT INTO passage_terms (rowid, terms) VALUES (?, ?)",
                (row, " ".join(terms(text, language))),
            )
        for short, long in find_abbreviations(document.text).items():
            for cue in {*terms(short, language)[:1], *terms(long, language)[:1]}:
                execute("INSERT INTO abbreviations VALUES (?, ?, ?, ?)", (number, short, long, cue))

    def _matches(self, operator: str, words: Sequence[str], order: str) -> Iterable[Any]:
        # Quoted, a term is a plain word whatever it means in FTS5's query language.
        match = operator.join('"{}"'.format(word.replace('"', '""')) for word in words) or '""'
        return self._database.execute(
            "SELECT fingerprint, document, first, last FROM passage_terms"
            " JOIN passages ON number = passage_terms.rowid"
            f" WHERE passage_terms MATCH ? ORDER BY {order}",
            (match,),
        )

    def _passage(self, document: int, first: int, last: int) -> Passage:
        spans = self._open(document)[1][first : last + 1]
        return Passage(tuple(span for span in spans if span.role.is_running_text))

    def _load(self, number: int) -> tuple[Document, list[Sentence]]:
        return records.decode(
            self._rows("SELECT body FROM documents WHERE number = ?", number)[0][0]
        )

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._lock:
            return self._database.execute(query, parameters).fetchall()
