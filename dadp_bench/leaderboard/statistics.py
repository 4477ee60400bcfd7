"""Statistics over training seeds, after Agarwal et al. (2021). A sample is one task's runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import trim_mean

RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float | None
    high: float | None
    """The 95% interval, if every task has at least two seeds."""


def _iqm(pooled: np.ndarray) -> np.ndarray:
    return trim_mean(pooled, 0.25, axis=-1)


def interquartile_mean(samples: Sequence[np.ndarray]) -> Estimate:
    """Over all tasks' runs, with a percentile bootstrap that resamples seeds within each task."""
    value = float(_iqm(np.concatenate(samples)))
    if min(map(len, samples)) < 2:
        return Estimate(value, None, None)
    rng = np.random.default_rng(0)
    resampled = [rng.choice(sample, (RESAMPLES, len(sample))) for sample in samples]
    low, high = np.percentile(_iqm(np.concatenate(resampled, axis=1)), [2.5, 97.5]).tolist()
    return Estimate(value, low, high)


def probability_of_improvement(ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray]) -> float:
    """That a random run of ours beats a random run of theirs on a random task. Ties count half."""
    chances = [
        (np.sign(one[:, None] - other[None, :]).mean() + 1) / 2
        for one, other in zip(ours, theirs, strict=True)
    ]
    return float(np.mean(chances))
