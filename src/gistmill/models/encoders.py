"""Run cross-encoders, span readers and embedding models on CTranslate2."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import ctranslate2
import numpy as np

from gistmill.arrays import Floats
from gistmill.errors import ModelError
from gistmill.models import cache
from gistmill.models.catalog import DEFAULT_EMBEDDER, DEFAULT_RANKER
from gistmill.models.runtime import loaded_once, opening, start, usable_threads
from gistmill.models.tokenizer import Tokenizer, Tokens
from gistmill.progress import track

Reader = Callable[[Any, list[Tokens]], Floats]

_BATCH_TOKENS = 384  # small batches of like length waste little on padding and stay in cache
_COMMON_TOKENS = 13_000
_NO_SPAN = -100.0


class Encoder:
    _HEAD = "head.npz"

    def __init__(self, name: str) -> None:
        self.name = name
        with opening(name, "encoder") as (folder, self._settings):
            self._tokenizer = Tokenizer(folder / "tokenizer.json")
            self._runtime = start(
                ctranslate2.Encoder,
                folder,
                lambda runtime: _forward(runtime, [Tokens([0], [0])]),
                inter_threads=usable_threads(),
                intra_threads=1,
            )
            self._head = None
            if (folder / self._HEAD).exists():
                with np.load(folder / self._HEAD) as head:
                    self._head = head["weight"], head["bias"]

    def readable_part(self, question: str) -> str:
        """As much of a question as leaves half of the model's input for the text."""
        while len(self._tokenizer.encode(question).ids) > self._settings["max_tokens"] // 2:
            question = question[: len(question) * 3 // 4]
        return question

    def _apply_head(self, states: Floats) -> Floats:
        assert self._head is not None
        weight, bias = self._head
        logits: Floats = states @ weight.T + bias
        return logits

    def _windows(self, text: str, question: str | None = None) -> Iterator[Tokens]:
        """The text whole if it fits the model, else in halves: nothing is cut off."""
        tokens = self._tokenizer.encode(text if question is None else (question, text))
        if len(tokens.ids) <= self._settings["max_tokens"] or len(text) < 2:
            yield Tokens(*(part[: self._settings["max_tokens"]] for part in tokens))
            return
        middle = len(text) // 2
        cut = max(text.rfind(" ", middle // 2, middle), 0) or middle
        yield from self._windows(text[:cut], question)
        yield from self._windows(text[cut:], question)

    def _best_windows(
        self, question: str, texts: Sequence[str], read: Reader, task: str
    ) -> list[float]:
        """For each text, the score of its best window, read together with the question."""
        if not texts:
            return []
        windows = [list(self._windows(text, question)) for text in texts]
        return [float(rows.max()) for rows in self._run(windows, read, task)]

    def _run(self, texts: Sequence[list[Tokens]], read: Reader, task: str) -> list[Floats]:
        """For each text, one row a window, as `read` takes them from the model's output."""
        windows = [window for text in texts for window in text]

        def forward(batch: list[int]) -> Floats:
            inputs = [windows[index] for index in batch]
            return read(_forward(self._runtime, inputs), inputs)

        batches = _batches([len(window.ids) for window in windows])
        pool = ThreadPoolExecutor(self._runtime.num_encoders)
        try:
            outputs = list(track(pool.map(forward, batches), task, len(batches)))
        finally:
            pool.shutdown(cancel_futures=True)
        rows = np.concatenate(outputs)[np.argsort(np.concatenate(batches))]
        return np.split(rows, np.cumsum([len(text) for text in texts])[:-1])


class CrossEncoder(Encoder):
    """Reads a question and a text together, and says how well the text answers."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        if self._head is None or len(self._head[1]) > 2:
            raise ModelError(
                f"{name} is not a cross-encoder that scores relevance.",
                "Name a reranking model with --model, and an embedding model with --embedder.",
            )

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text; that of its best part, if it is too long to read at once."""
        return self._best_windows(self.readable_part(question), texts, self._logits, "Ranking")

    def knows_well(self, word: str) -> bool:
        """Whether a word is a common one. Vocabularies list those whole, and early."""
        bare = self._tokenizer.encode("").ids
        pieces = [piece for piece in self._tokenizer.encode(word.lower()).ids if piece not in bare]
        return len(pieces) == 1 and pieces[0] < _COMMON_TOKENS

    def _logits(self, output: Any, _: list[Tokens]) -> Floats:
        logits = self._apply_head(to_numpy(output.pooler_output))
        return logits[:, 0] if logits.shape[1] == 1 else logits[:, 1] - logits[:, 0]


class SpanReader(Encoder):
    """A reading-comprehension model: it finds where in a text the answer starts and ends."""

    _HEAD = "spans.npz"

    def __init__(self, name: str) -> None:
        super().__init__(name)
        if self._head is None:
            raise ModelError(
                f"{name} is not a model that finds answer spans.",
                "Name one trained on SQuAD, or leave --model out.",
            )

    def score(self, question: str, texts: Sequence[str]) -> list[float]:
        """For each text, the start and end logits of its best span, added."""
        question = self.readable_part(question)
        read = partial(self._best_spans, len(self._tokenizer.encode(question).ids))
        return self._best_windows(question, texts, read, "Reading")

    def _best_spans(self, text_start: int, output: Any, inputs: list[Tokens]) -> Floats:
        best = []
        each_text = self._apply_head(to_numpy(output.last_hidden_state))
        for logits, tokens in zip(each_text, inputs, strict=True):
            starts, ends = logits[text_start : len(tokens.ids) - 1].T
            best.append((np.maximum.accumulate(starts) + ends).max(initial=_NO_SPAN))
        return np.array(best)


class Embedder(Encoder):
    """Maps texts to unit vectors that lie close together when their meanings do."""

    def embed(self, texts: Sequence[str]) -> Floats:
        windows = [list(self._windows(text)) for text in texts]
        pooled = self._run(windows, self._pool, "Searching by meaning")
        vectors = np.stack([rows.mean(axis=0) for rows in pooled])
        unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        return unit

    def _pool(self, output: Any, inputs: list[Tokens]) -> Floats:
        states = to_numpy(output.last_hidden_state)
        if self._settings["pooling"] == "first":
            return states[:, 0].copy()
        return np.stack([states[i, : len(t.ids)].mean(axis=0) for i, t in enumerate(inputs)])


@loaded_once(4)
def load_cross_encoder(name: str) -> CrossEncoder:
    if name == DEFAULT_RANKER and not cache.converted_folder(name).is_dir():
        cache.fetch(name)
        # Its companion comes now too, so that no later question needs the network.
        with suppress(ModelError):
            cache.fetch(DEFAULT_EMBEDDER)
    return CrossEncoder(name)


@loaded_once(2)
def load_span_reader(name: str) -> SpanReader:
    return SpanReader(name)


@loaded_once(2)
def load_embedder(name: str) -> Embedder:
    return Embedder(name)


def _forward(runtime: Any, inputs: list[Tokens]) -> Any:
    ids, type_ids = map(list, zip(*inputs, strict=True))
    return runtime.forward_batch(ids, token_type_ids=type_ids)


def _batches(lengths: list[int]) -> list[list[int]]:
    """Indices in batches of like length, longest first so that the workers finish together."""
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        if batches and (len(batches[-1]) + 1) * lengths[batches[-1][0]] <= _BATCH_TOKENS:
            batches[-1].append(index)
        else:
            batches.append([index])
    return batches


def to_numpy(storage: Any) -> Floats:
    if storage.device != "cpu":
        storage = storage.to_device(ctranslate2.Device.cpu)
    return np.array(storage, dtype=np.float32)
