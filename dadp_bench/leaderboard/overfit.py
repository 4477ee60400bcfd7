"""The test by which a re-run finds an entry that knows the listed test bodies.

To an honest agent, those and the fresh ones are draws of one kind, so a listed body outscores a
fresh one in half of all pairs. Van Elteren's (1960) test pools that share over the tasks. It uses
ranks alone, so its limit holds whatever the scores' distribution.
"""

from typing import NamedTuple

import numpy as np

from dadp_bench.leaderboard.claims import Scores

SUITE_LIMIT, TASK_LIMIT = 2.5, 3.7
"""In standard errors. Chance passes them 6 times in 1,000 and once in 10,000."""
SLACK = 1.0
"""Points by which a listed body must lead in a pair, since fresh bodies' references are rougher."""


class Excess(NamedTuple):
    what: str
    listed: float
    fresh: float


def overfit(listed: Scores, fresh: Scores) -> Excess | None:
    """The mean or the task that is too much better on the listed bodies, if one is."""
    means, leads, precisions = {}, [], []
    for task in listed:
        known, new = (scores[task].mean(axis=(0, 2)) for scores in (listed, fresh))
        means[task] = float(known.mean()), float(new.mean())
        leads.append((known[:, None] - SLACK > new).mean() - 0.5)
        precisions.append(12 * len(known) * len(new) / (len(known) + len(new) + 1))
    if np.dot(leads, precisions) > SUITE_LIMIT * np.sqrt(sum(precisions)):
        return Excess("mean", *np.mean(list(means.values()), axis=0).tolist())
    for task, lead, precision in zip(listed, leads, precisions, strict=True):
        if lead * np.sqrt(precision) > TASK_LIMIT:
            return Excess(f"{task} score", *means[task])
    return None
