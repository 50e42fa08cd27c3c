"""Percentile bootstrap intervals."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000


def resamples(size: int, seed: int) -> Iterator[NDArray[np.int64]]:
    """Indices drawn with replacement."""
    chance = np.random.default_rng(seed)
    return (chance.integers(size, size=size) for _ in range(RESAMPLES))


def interval(estimates: ArrayLike) -> NDArray[np.float64]:
    """The ends of the middle 95% of estimates, which run along the first axis."""
    return np.asarray(np.percentile(np.asarray(estimates), [2.5, 97.5], axis=0))


def interval_of_mean(values: ArrayLike, seed: int) -> NDArray[np.float64]:
    rows = np.asarray(values, dtype=float)
    return interval([rows[drawn].mean(axis=0) for drawn in resamples(len(rows), seed)])
