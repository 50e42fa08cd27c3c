"""Paired tests of whether two systems differ."""

import math

import numpy as np
from numpy.typing import ArrayLike

_SHUFFLES = 10_000


def randomization_test(differences: ArrayLike, seed: int) -> float:
    """Two-sided p: how often swapping the systems at random, by query, gives as large a gap."""
    gaps = np.asarray(differences, dtype=float)
    chance = np.random.default_rng(seed)
    observed = abs(gaps.sum()) - 1e-12
    sums = (gaps @ (chance.integers(2, size=len(gaps)) * 2.0 - 1) for _ in range(_SHUFFLES))
    return (1 + sum(bool(abs(total) >= observed) for total in sums)) / (1 + _SHUFFLES)


def paired_t_test(differences: ArrayLike) -> tuple[float, float] | None:
    """Student's t and its two-sided p; None if the differences are too few, or all the same."""
    gaps = np.asarray(differences, dtype=float)
    if len(gaps) < 2 or np.ptp(gaps) < 1e-12:
        return None
    t = float(gaps.mean() / gaps.std(ddof=1)) * math.sqrt(len(gaps))
    return t, max(0.0, 1 - _within(abs(t), len(gaps) - 1))


def _within(t: float, freedom: int) -> float:
    """P(|T| < t), by Abramowitz and Stegun's 26.7.3 and 26.7.4. It spares users SciPy's size."""
    angle = math.atan(t / math.sqrt(freedom))
    is_odd = freedom % 2
    series, term = 0.0, math.cos(angle) ** is_odd
    for power in range(is_odd, freedom - 1, 2):
        series += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return 2 / math.pi * (angle + series) if is_odd else series
