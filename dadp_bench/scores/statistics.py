"""Scores over tasks, with 95% intervals that cover both training seeds and bodies.

A task's scores are an array (training seeds, bodies, episodes). Its mean has two errors: that of
the seeds, and that of the *units*, which are its bodies or, if those are given, its start states.
Over tasks, each kind of error is pooled with Welch and Satterthwaite's degrees of freedom. The two
kinds then get a t quantile each (Banerjee, 1961): with three seeds, one quantile for both gives
too narrow an interval whenever the seeds happen to agree.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dadp_bench.protocol.scoring import MASTERY_THRESHOLD
from dadp_bench.scores.distributions import normal_cdf, t_quantile

DRAWS = 4000
"""For the interval of the IQM, which has no formula."""
ANY, PERCENT = (-math.inf, math.inf), (0.0, 100.0)


class Error(NamedTuple):
    """Of a mean."""

    variance: float
    freedom: float

    @classmethod
    def of_mean(cls, values: np.ndarray) -> Error:
        if len(values) < 2:
            return cls(0.0, 1)
        return cls(float(values.var(ddof=1)) / len(values), len(values) - 1)

    def times(self, factor: float) -> Error:
        return Error(self.variance * factor**2, self.freedom)


def _margin(errors: Sequence[Error]) -> float:
    """Half of the 95% interval of a sum with these independent errors."""
    variance = sum(error.variance for error in errors)
    if variance < 1e-24:
        return 0.0
    freedom = variance**2 / sum(error.variance**2 / error.freedom for error in errors)
    return t_quantile(freedom, 0.95) * math.sqrt(variance)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    """The ends of the 95% interval."""

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def text(self, sign: str = "") -> str:
        return f"{self.value:{sign}z.1f} [{self.low:{sign}z.1f}, {self.high:{sign}z.1f}]"

    def as_lead(self, star: str = "*") -> str:
        """Signed, with a star if the interval excludes 0."""
        return self.text("+") + star * self.excludes_zero


def mean_of(values: np.ndarray) -> Estimate:
    mean, margin = float(values.mean()), _margin([Error.of_mean(values)])
    return Estimate(mean, mean - margin, mean + margin)


def percent_of(parts: np.ndarray, wholes: np.ndarray) -> Estimate:
    """The ratio of two paired means, with its interval by the delta method."""
    ratio = parts.mean() / wholes.mean()
    return mean_of(100 * (ratio + (parts - ratio * wholes) / wholes.mean()))


class Sample(NamedTuple):
    """One task's scores, averaged each way."""

    seeds: np.ndarray
    units: np.ndarray
    over_starts: bool
    bodies: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray, has_every_body: bool, mastery: bool) -> Sample:
        by_body = scores.mean(axis=2)  # (seeds, bodies)
        values = 100.0 * (by_body >= MASTERY_THRESHOLD) if mastery else by_body
        over_starts = has_every_body or scores.shape[1] == 1
        if not over_starts:
            units = values.mean(axis=0)
        elif mastery:
            units = (values[..., None] + _mastery_shares(scores)).mean(axis=(0, 1))
        else:
            units = scores.mean(axis=(0, 1))
        return cls(values.mean(axis=1), units, over_starts, values.mean(axis=0))

    def unit_errors(self, other: Sample | None) -> list[Error]:
        """Of its mean or, with `other`, of the difference, which is paired where it can be."""
        if other is None:
            return [Error.of_mean(self.units)]
        if (self.over_starts, len(self.units)) == (other.over_starts, len(other.units)):
            return [Error.of_mean(self.units - other.units)]
        return [Error.of_mean(self.units), Error.of_mean(other.units)]


def _mastery_shares(scores: np.ndarray) -> np.ndarray:
    """Each start's part in the doubt whether a body is mastered. Their mean is 0, and its
    variance is that of a coin which says whether other starts would master the body."""
    count = scores.shape[2]
    mean = scores.mean(axis=2, keepdims=True)
    spread = scores.std(axis=2, keepdims=True, ddof=min(1, count - 1)) + 1e-12
    chance = normal_cdf((mean - MASTERY_THRESHOLD) / spread * math.sqrt(count))
    return 100 * (scores - mean) / spread * np.sqrt(count * chance * (1 - chance))


@dataclass(frozen=True)
class Summary:
    """Of one agent on one split."""

    samples: Mapping[str, Sample]
    limits: tuple[float, float] = ANY
    """Of what is measured."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Of tasks in the mean, where they are not 1."""

    @classmethod
    def of(
        cls, scores: Mapping[str, np.ndarray], complete: Collection[str] = (), mastery: bool = False
    ) -> Summary:
        """The bodies of `complete` tasks are no sample. With `mastery`, of the bodies mastered."""
        samples = {task: Sample.of(own, task in complete, mastery) for task, own in scores.items()}
        return cls(samples, PERCENT if mastery else ANY)

    @classmethod
    def over_suites(cls, suites: Mapping[str, Summary]) -> Summary:
        """Every suite weighs the same, and so does every task within one."""
        samples, weights = {}, {}
        for suite, summary in suites.items():
            for task, sample in summary.samples.items():
                samples[f"{suite}/{task}"] = sample
                weights[f"{suite}/{task}"] = 1 / len(summary.samples)
        return cls(samples, ANY, weights)

    @cached_property
    def tasks(self) -> dict[str, float]:
        return {task: float(sample.seeds.mean()) for task, sample in self.samples.items()}

    @cached_property
    def mean(self) -> Estimate:
        return self._estimate(list(self.samples))

    def on(self, task: str) -> Estimate:
        return self._estimate([task])

    def is_ahead_of(self, other: Summary) -> bool:
        """Significantly, in the mean over tasks."""
        return self.lead_over(other).low > 0

    def lead_over(self, other: Summary, task: str | None = None) -> Estimate:
        """On one task, or in the mean."""
        return self._estimate(list(self.samples) if task is None else [task], other)

    @cached_property
    def iqm(self) -> Estimate:
        """The mean of the middle half of all (task, seed) scores, after Agarwal et al. (2021).

        For its interval, each task's scores are moved together by draws of their two errors.
        """
        rng, moved = np.random.default_rng(0), []
        for sample in self.samples.values():
            errors = Error.of_mean(sample.seeds), Error.of_mean(sample.units)
            moves = (rng.standard_t(e.freedom, (DRAWS, 1)) * math.sqrt(e.variance) for e in errors)
            moved.append(sample.seeds + sum(moves))
        value = _middle_half(np.hstack([sample.seeds for sample in self.samples.values()]))
        ends = np.percentile(_middle_half(np.hstack(moved)), [2.5, 97.5]).clip(*self.limits)
        return Estimate(float(value), *ends.tolist())

    @property
    def worst_tenth(self) -> float:
        """In each task, the mean of the worst tenth of its bodies, rounded up to a whole body."""
        ordered = (np.sort(sample.bodies) for sample in self.samples.values())
        return float(np.mean([own[: math.ceil(len(own) / 10)].mean() for own in ordered]))

    def _estimate(self, tasks: Sequence[str], minus: Summary | None = None) -> Estimate:
        weights = np.array([self.weights.get(task, 1) for task in tasks])
        value, seed_errors, unit_errors = 0.0, [], []
        for task, weight in zip(tasks, (weights / weights.sum()).tolist(), strict=True):
            ours, theirs = self.samples[task], minus.samples[task] if minus else None
            value += weight * (self.tasks[task] - (minus.tasks[task] if minus else 0))
            of_seeds = [Error.of_mean(own.seeds) for own in (ours, theirs) if own is not None]
            seed_errors += [error.times(weight) for error in of_seeds]
            unit_errors += [error.times(weight) for error in ours.unit_errors(theirs)]
        margin = math.hypot(_margin(seed_errors), _margin(unit_errors))
        low, high = self.limits
        if minus:
            low, high = low - high, high - low
        return Estimate(value, max(low, value - margin), min(high, value + margin))


def _middle_half(values: np.ndarray) -> np.ndarray:
    count = values.shape[-1]
    return np.sort(values)[..., count // 4 : count - count // 4].mean(axis=-1)


def probability_of_improvement(ours: Iterable[np.ndarray], theirs: Iterable[np.ndarray]) -> float:
    """That a random run of ours beats a random run of theirs on a random task. Ties count half."""
    chances = [
        (np.sign(own[:, None] - other[None, :]).mean() + 1) / 2
        for own, other in zip(ours, theirs, strict=True)
    ]
    return float(np.mean(chances))
