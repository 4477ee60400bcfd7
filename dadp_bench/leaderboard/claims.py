"""The test by which a re-run refuses an entry: are its claims higher than chance explains?

Scores are arrays (training seeds, bodies, episodes), by task. The tables show the re-run's own
episodes, so a false claim gains nothing, and the limits are wide enough to pass all honest work.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

Scores = Mapping[str, np.ndarray]

MEAN_LIMIT = 4.5, 1.0
"""Standard errors, plus points, by which the claimed mean over tasks may exceed the re-run's."""
TASK_LIMIT = 6.0, 4.0
"""The same, for each task's score."""


class Gap(NamedTuple):
    what: str
    claimed: float
    found: float
    limit: float


class _Difference(NamedTuple):
    """Of one task."""

    claimed: float
    found: float
    variance: float


def _gap(what: str, tasks: Sequence[_Difference], limit: tuple[float, float]) -> Gap:
    claimed, found, variance = np.mean(tasks, axis=0).tolist()
    return Gap(what, claimed, found, limit[0] * (variance / len(tasks)) ** 0.5 + limit[1])


def refuted(claimed: Scores, found: Scores) -> Gap | None:
    """On one split: the first claim that is too high, if there is one."""
    return next((gap for gap in _gaps(claimed, found) if gap.claimed - gap.found > gap.limit), None)


def _gaps(claimed: Scores, found: Scores) -> Iterator[Gap]:
    tasks = {}
    for task, said in claimed.items():
        seen = found[task]
        spreads = (own.var(axis=2, ddof=min(1, own.shape[2] - 1)) for own in (said, seen))
        tasks[task] = _Difference(
            said.mean(), seen.mean(), float(np.mean(sum(spreads))) / seen.size
        )
    yield _gap("mean", list(tasks.values()), MEAN_LIMIT)
    for task, own in tasks.items():
        yield _gap(f"{task} score", [own], TASK_LIMIT)
