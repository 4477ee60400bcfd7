"""The test by which a re-run refuses an entry: are its claims higher than chance explains?

Scores are arrays (training seeds, bodies, episodes), by task. All variances come from the re-run,
since a forger could widen those of the claims.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dadp_bench.protocol.scoring import MASTERY_THRESHOLD
from dadp_bench.scores.distributions import normal_cdf

Scores = Mapping[str, np.ndarray]

MEAN_LIMIT = 3.0, 0.5
"""Standard errors, plus points, by which the claimed mean over tasks may exceed the re-run's."""
PART_LIMIT = 4.5, 3.0
"""The same, for each task's score and for mastery."""
DOUBT = 0.6
"""The share of a limit past which more rounds are played before the verdict."""
MORE_ROUNDS = 3


class Gap(NamedTuple):
    what: str
    claimed: float
    found: float
    limit: float

    @property
    def share(self) -> float:
        return (self.claimed - self.found) / self.limit


def judge(
    claimed: Scores, play: Callable[[], Scores], chained: bool = False
) -> tuple[Scores, Gap | None]:
    """On one split: all that `play` played, and the claim that it refutes, if there is one.

    If `chained`, a body's episodes in one round depend on each other, and make a single trial.
    """
    rounds = [play()]
    if max(gap.share for gap in gaps(claimed, rounds[0])) <= DOUBT:
        return rounds[0], None
    rounds += [play() for _ in range(MORE_ROUNDS)]
    said, *trials = map(_as_one_trial, (claimed, *rounds)) if chained else (claimed, *rounds)
    refuted = (gap for gap in gaps(said, _joined(trials)) if gap.share > 1)
    return _joined(rounds), next(refuted, None)


def _as_one_trial(scores: Scores) -> Scores:
    return {task: own.mean(axis=2, keepdims=True) for task, own in scores.items()}


def _joined(rounds: Sequence[Scores]) -> Scores:
    return {task: np.concatenate([one[task] for one in rounds], axis=2) for task in rounds[0]}


def gaps(claimed: Scores, found: Scores) -> Iterator[Gap]:
    means, masteries = [], []  # For each task: claimed, found, and their difference's variance.
    for task, said in claimed.items():
        seen = found[task]
        variance = seen.var(axis=2, ddof=1) * (1 / said.shape[2] + 1 / seen.shape[2])
        means.append((said.mean(), seen.mean(), variance.mean() / variance.size))
        chance = normal_cdf((seen.mean(axis=2) - MASTERY_THRESHOLD) / np.sqrt(variance + 1e-12))
        mastered = said.mean(axis=2) >= MASTERY_THRESHOLD
        spread = (chance * (1 - chance)).mean() / chance.size
        masteries.append((100 * mastered.mean(), 100 * chance.mean(), 100**2 * spread))
    yield _gap("mean", means, MEAN_LIMIT)
    for task, own in zip(claimed, means, strict=True):
        yield _gap(f"{task} score", [own], PART_LIMIT)
    yield _gap("mastery", masteries, PART_LIMIT)


def _gap(what: str, tasks: list[tuple[float, float, float]], limit: tuple[float, float]) -> Gap:
    claimed, found, variance = np.mean(tasks, axis=0).tolist()
    return Gap(what, claimed, found, limit[0] * (variance / len(tasks)) ** 0.5 + limit[1])
