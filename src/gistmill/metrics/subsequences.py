"""Summary-level ROUGE-L: the union of longest common subsequences (Lin, 2004, section 3.2)."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

Sentences = Sequence[Sequence[int]]


def union_hits(summary: Sentences, reference: Sentences) -> int:
    """Reference tokens on a longest subsequence shared with some sentence of the summary."""
    found: Counter[int] = Counter()
    for sentence in reference:
        places: dict[int, int] = {}
        for index, token in enumerate(sentence):
            places[token] = places.get(token, 0) | 1 << index
        union = 0
        for other in summary:
            union |= _longest([places.get(token, 0) for token in other], len(sentence))
        found.update(token for index, token in enumerate(sentence) if union >> index & 1)
    return (found & Counter(chain.from_iterable(summary))).total()


def _longest(matches: list[int], length: int) -> int:
    """One longest common subsequence, as bits. `matches` has the places of each token in turn.

    A column of the usual table is one integer, whose clear bits mark where its values rise.
    """
    columns = []
    column = unread = (1 << length) - 1
    for match in matches:
        column = (column + (column & match)) | (column & ~match)
        columns.append(column)
    # Of several longest ones, the script takes a match, else steps back in the reference.
    taken = 0
    for match, column in zip(reversed(matches), reversed(columns), strict=True):
        if not (stops := (match | ~column) & unread):
            break
        place = 1 << stops.bit_length() - 1
        taken |= match & place
        unread = place - 1 if match & place else 2 * place - 1
    return taken
