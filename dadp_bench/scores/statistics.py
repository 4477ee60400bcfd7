"""Scores over tasks, with a bootstrap that resamples both training seeds and bodies.

A task's scores are an array (training seeds, bodies, episodes).
"""

import math
import zlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.stats import trim_mean

RESAMPLES = 2000

Measure = Callable[[np.ndarray], np.ndarray]
"""What is counted of scores (..., bodies, episodes). It keeps the number of axes."""


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    """The ends of the 95% percentile interval."""

    @classmethod
    def of(cls, value: float, draws: np.ndarray) -> "Estimate":
        return cls(float(value), *np.percentile(draws, [2.5, 97.5]).tolist())

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def text(self, sign: str = "") -> str:
        return f"{self.value:{sign}z.1f} [{self.low:{sign}z.1f}, {self.high:{sign}z.1f}]"


@dataclass(frozen=True)
class Summary:
    """Of one entry on one split. Every task weighs the same."""

    mean: Estimate
    iqm: Estimate
    """The mean of the middle half of all (task, seed) scores, after Agarwal et al. (2021)."""
    worst_tenth: float
    """In each task, the mean of the worst tenth of its bodies, rounded up to a whole body."""
    tasks: dict[str, float]
    draws: np.ndarray
    """(resamples, tasks). Every entry's resample has the same bodies, so differences are paired."""

    @classmethod
    def of(
        cls,
        scores: Mapping[str, np.ndarray],
        complete: Collection[str] = (),
        measure: Measure = lambda scores: scores,
    ) -> "Summary":
        """The `complete` tasks have no other bodies, so their starts are resampled instead."""
        resampled = [
            _over_starts(task, one, measure)
            if task in complete
            else _over_bodies(task, measure(one))
            for task, one in scores.items()
        ]
        scores = {task: measure(one) for task, one in scores.items()}
        seeds = [one.mean(axis=(1, 2)) for one in scores.values()]
        draws = np.stack([one.mean(axis=1) for one in resampled], axis=1)
        means = [float(one.mean()) for one in seeds]
        bodies = (np.sort(one.mean(axis=(0, 2))) for one in scores.values())
        return cls(
            Estimate.of(float(np.mean(means)), draws.mean(axis=1)),
            Estimate.of(*(trim_mean(np.hstack(own), 0.25, axis=-1) for own in (seeds, resampled))),
            float(np.mean([one[: math.ceil(len(one) / 10)].mean() for one in bodies])),
            dict(zip(scores, means, strict=True)),
            draws,
        )

    def on(self, task: str) -> Estimate:
        return Estimate.of(self.tasks[task], self.draws[:, [*self.tasks].index(task)])

    def lead_over(self, other: "Summary", task: str | None = None) -> Estimate:
        """On one task, or in the mean."""
        gaps = self.draws - other.draws
        if task is None:
            return Estimate.of(self.mean.value - other.mean.value, gaps.mean(axis=1))
        return Estimate.of(self.tasks[task] - other.tasks[task], gaps[:, [*self.tasks].index(task)])


def _over_bodies(task: str, scores: np.ndarray) -> np.ndarray:
    """(resamples, seeds). Where there is one seed, its episodes are resampled in their place."""
    repeats = scores.mean(axis=2) if len(scores) > 1 else scores[0].T  # (repeats, bodies)
    drawn = _drawn(_shared_weights(task, repeats.shape[1]) @ repeats.T, repeats)
    return drawn if len(scores) > 1 else drawn.mean(axis=1, keepdims=True)


def _over_starts(task: str, scores: np.ndarray, measure: Measure) -> np.ndarray:
    """(resamples, seeds). A body is measured anew in each resample, on the starts drawn."""
    means = np.einsum("sbe,re->rsb", scores, _shared_weights(task, scores.shape[2]))
    return _drawn(measure(means[..., None]).mean(axis=(2, 3)), scores.mean(axis=1))


def _shared_weights(task: str, count: int) -> np.ndarray:
    """(resamples, count), the same for every entry."""
    shared = np.random.default_rng([*task.encode()])
    return shared.multinomial(count, np.full(count, 1 / count), RESAMPLES) / count


def _drawn(values: np.ndarray, source: np.ndarray) -> np.ndarray:
    """Each row of `values` resampled. The scores in `source` seed that, so entries differ."""
    own = np.random.default_rng(zlib.crc32(source.round(3).tobytes()))
    return np.take_along_axis(values, own.integers(values.shape[1], size=values.shape), 1)


def probability_of_improvement(ours: Sequence[np.ndarray], theirs: Sequence[np.ndarray]) -> float:
    """That a random run of ours beats a random run of theirs on a random task. Ties count half."""
    chances = [
        (np.sign(one[:, None] - other[None, :]).mean() + 1) / 2
        for one, other in zip(ours, theirs, strict=True)
    ]
    return float(np.mean(chances))
