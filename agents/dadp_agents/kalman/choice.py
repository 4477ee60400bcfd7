"""The last stage: a few ways to use the trained networks are tried on `IID` and `Val`.

The filter was fitted to a driver's steps. On the policy's own, its errors can feed back, so that
less trust does better. With two bodies, holding to one code may beat every change of mind.
"""

import copy
import math
from collections.abc import Iterator
from statistics import fmean

import torch

from dadp_agents.kalman.algorithm import Kalman
from dadp_bench import InputError, TaskInfo, evaluate, get_task
from dadp_bench.kit import ModelAgent

LESS_TRUST, NO_TRUST = math.log(0.2), -20.0
STARTS_SEED = 1
"""Entries are scored on the starts of seed 0."""
PROTOCOLS = {"train": "quick", "tune": "standard"}
"""About as many episodes on each: there are five times as many training bodies."""


def variants(model: Kalman) -> Iterator[Kalman]:
    """With less trust and, if it has only a few codes, holding to each of them."""
    changes = [(LESS_TRUST, 0)]
    if model.commits:
        changes += [(NO_TRUST, first) for first in range(len(model.few_codes))]
    for trust, first in changes:
        variant = copy.deepcopy(model)
        variant.doubts["all"].data += trust
        variant.few_codes.copy_(model.few_codes.roll(-first, dims=0))
        yield variant


@torch.no_grad()
def choose(model: Kalman, task: TaskInfo | None) -> None:
    """The model becomes the best variant, if that leads it by the margin."""
    splits = _splits(task)

    def score(candidate: Kalman) -> float:
        results = (
            evaluate(ModelAgent(candidate), task, split, protocol, STARTS_SEED, progress=False)
            for split, protocol in splits.items()
        )
        return fmean(result.scores[0].normalized or 0 for result in results)

    margin = model.config.margin
    if not splits or margin >= 100 or (needed := score(model) + margin) >= 100:
        return
    scored = [(score(variant), variant) for variant in variants(model)]
    best_score, best = max(scored, key=lambda pair: pair[0])
    if best_score > needed:
        model.load_state_dict(best.state_dict())


def _splits(task: TaskInfo | None) -> dict[str, str]:
    """Each with its protocol. There are none for data that has no scored task."""
    try:
        own = get_task(task.name if task else "")
        own.require_experts()
    except InputError:
        return {}
    usable = (split for split in own.scored_splits.values() if not split.switches)
    return {split.name: PROTOCOLS[split.role] for split in usable if split.role in PROTOCOLS}
