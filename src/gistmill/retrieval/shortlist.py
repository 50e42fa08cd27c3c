"""The cascade's first steps: a bounded list of passages, each with what is known of its worth."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gistmill.document import Document, Passage
from gistmill.errors import ModelError
from gistmill.library.store import Store
from gistmill.retrieval.words import WordSearch
from gistmill.text.vectors import Vector, mean_vector
from gistmill.text.words import count_words

if TYPE_CHECKING:
    from gistmill.models.encoders import CrossEncoder, Embedder

# Embedding reads every passage, so this is what bounds its work.
MOST_PASSAGES_BY_MEANING = 2000

_MOST_PASSAGES = 48
_WORDS_BY_WORDS = 1300
_WORDS_BY_FEEDBACK = 500
_WORDS_BY_MEANING = 600
_FEEDBACK_TERMS = 8
_FEEDBACK_TEMPERATURE = 1.5


@dataclass
class Hit:
    """A passage on the short list. A score is None where its model was not used."""

    passage: Passage
    vector: Vector
    bm25: float = 0
    logit: float | None = None
    cosine: float | None = None


@dataclass
class Shortlist:
    store: Store
    search: WordSearch
    cross_encoder: "CrossEncoder | None"
    embedder: "Embedder | None" = None
    hits: list[Hit] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    _logits: dict[str, float] = field(default_factory=dict)

    def add_by_words(self, answer_words: int) -> None:
        """A longer answer needs a longer list. Sources that fit on it are taken whole."""
        room = max(_WORDS_BY_WORDS, 3 * answer_words)
        limit = _MOST_PASSAGES * room // _WORDS_BY_WORDS
        passages = self.search.best_passages(limit)
        if self.store.passage_count() <= limit:
            everything = list(self.store.passages())
            passages += everything if len(within(everything, room)) == len(everything) else []
        self._add(within(passages, room))

    def add_by_feedback(self) -> None:
        """Search again with the words of the best passages, which know the sources' wording."""
        themes = self.themes()
        wording = sorted(themes, key=lambda term: -themes[term])[:_FEEDBACK_TERMS]
        listed = {hit.passage.text_in_context for hit in self.hits}
        found = self.search.best_passages(len(listed) + _MOST_PASSAGES // 4, also=wording)
        self._add(within((p for p in found if p.text_in_context not in listed), _WORDS_BY_FEEDBACK))

    def themes(self) -> Vector:
        """What the best passages are about: their mean vector, weighted by softmax."""
        scores = [hit.bm25 if hit.logit is None else hit.logit for hit in self.hits]
        best = max(scores, default=0)
        weights = [math.exp((score - best) / _FEEDBACK_TEMPERATURE) for score in scores]
        return mean_vector([hit.vector for hit in self.hits], weights)

    def add_by_meaning(self, embedder: str, *, required: bool) -> None:
        count = self.store.passage_count()
        if count > MOST_PASSAGES_BY_MEANING and self.store.embedder() != embedder:
            self.notices.append(
                f"The search was by words only: the sources have {count:,} passages, and search "
                f"by meaning stops at {MOST_PASSAGES_BY_MEANING:,}. Try the sources' own wording, "
                "or `gistmill index --semantic`."
            )
            return
        from gistmill.models.encoders import load_embedder
        from gistmill.retrieval.meaning import MeaningSearch

        try:
            self.embedder = load_embedder(embedder)
        except ModelError as error:
            if required:
                raise
            self.notices.append(f"The search was by words only: {error.cause}")
            return
        search = MeaningSearch(self.search.question, self.store, self.embedder)
        found, missing = search.nearest(_MOST_PASSAGES)
        if missing:
            self.notices.append(f"{missing:,} passages have no embedding yet; run index again.")
        self._add(within(found, _WORDS_BY_MEANING))
        for hit, cosine in zip(
            self.hits, search.cosines([h.passage for h in self.hits]), strict=True
        ):
            hit.cosine = cosine

    def logits(self, texts: Sequence[tuple[str, Document]]) -> Sequence[float | None]:
        """The cross-encoder's score of each text. It reads none twice."""
        if self.cross_encoder is None:
            return [None] * len(texts)
        readable = [self.search.readable(text, document) for text, document in texts]
        new = [text for text in dict.fromkeys(readable) if text not in self._logits]
        scores = self.cross_encoder.score(self.search.question, new)
        self._logits.update(zip(new, scores, strict=True))
        return [self._logits[text] for text in readable]

    def cosines(self, texts: Sequence[tuple[str, Document]]) -> Sequence[float | None]:
        """How near in meaning each text is to the question, if meaning was searched."""
        if self.embedder is None:
            return [None] * len(texts)
        vectors = self.embedder.embed([self.search.question, *(text for text, _ in texts)])
        return [float(cosine) for cosine in vectors[1:] @ vectors[0]]

    def _add(self, passages: Iterable[Passage]) -> None:
        listed = {hit.passage.text_in_context: hit for hit in self.hits}
        for passage in passages:
            if (text := passage.text_in_context) not in listed:
                listed[text] = Hit(passage, self.search.vector(text, passage.document))
        self.hits = list(listed.values())
        texts = [(text, hit.passage.document) for text, hit in listed.items()]
        for hit, bm25, logit in zip(
            self.hits, self.search.bm25(texts), self.logits(texts), strict=True
        ):
            hit.bm25, hit.logit = bm25, logit


def within(passages: Iterable[Passage], words: int) -> list[Passage]:
    """The first distinct passages, up to the one that reaches a number of words."""
    taken: dict[str, Passage] = {}
    for passage in passages:
        if words <= 0:
            break
        if taken.setdefault(passage.text_in_context, passage) is passage:
            words -= count_words(passage.text)
    return list(taken.values())
