"""Count the n-grams and skip-bigrams that references share with their summaries, many at once."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Counts = tuple[list[int], list[int]]  # for each text: its grams that the summary has too, and all


class Batch:
    """Texts as token numbers, end to end. Each summary comes just before its references."""

    def __init__(self, texts: Sequence[Sequence[int]], summary_of: Sequence[int]) -> None:
        lengths = np.array([len(text) for text in texts])
        self._tokens = np.fromiter(chain.from_iterable(texts), np.int64, lengths.sum())
        self._base = int(self._tokens.max(initial=0)) + 1
        self._text = np.repeat(np.arange(len(texts)), lengths)
        self._following = np.cumsum(lengths)[self._text] - np.arange(len(self._tokens)) - 1
        self._summary_of = np.array(summary_of)

    def ngrams(self, n: int) -> Counts:
        starts = np.flatnonzero(self._following >= n - 1)
        grams = self._tokens[starts]
        for offset in range(1, n):
            if offset > 1:  # renumber, so that long grams stay within 64 bits
                grams = np.unique(grams, return_inverse=True)[1]
            grams = grams * self._base + self._tokens[starts + offset]
        return self._shared(grams, self._text[starts])

    def skip_bigrams(self, skip: int | None, *, with_unigrams: bool) -> Counts:
        """Ordered pairs with at most `skip` tokens between them."""
        # A unigram is a pair with no first token. The script leaves out a text's last one.
        starts = np.flatnonzero((self._following > 0) & with_unigrams)
        grams, texts = [self._tokens[starts]], [self._text[starts]]
        farthest = int(self._following.max(initial=0))
        for gap in range(1, 1 + (farthest if skip is None else min(farthest, skip + 1))):
            starts = np.flatnonzero(self._following >= gap)
            grams.append((self._tokens[starts] + 1) * self._base + self._tokens[starts + gap])
            texts.append(self._text[starts])
        return self._shared(np.concatenate(grams), np.concatenate(texts))

    def _shared(self, grams: Integers, texts: Integers) -> Counts:
        """Sorted by gram and then text, a reference's count follows its summary's, if any."""
        size = len(self._summary_of)
        bits = size.bit_length()
        keys, counts = np.unique(grams << bits | texts, return_counts=True)
        text = keys & ((1 << bits) - 1)
        summary = self._summary_of[text]
        latest = np.maximum.accumulate(np.arange(len(keys)) * (text == summary))
        in_summary = counts[latest] * (keys[latest] == keys - text + summary)
        hits = np.bincount(text, np.minimum(counts, in_summary), size).astype(np.int64)
        return hits.tolist(), np.bincount(texts, minlength=size).tolist()
