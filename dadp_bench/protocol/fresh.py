"""The split `Fresh`: test bodies that are drawn from the seed, and so are in no list."""

import functools
import math
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from dadp_bench.core.bodies import MAX_DRAWS
from dadp_bench.core.card import Quotas
from dadp_bench.core.domain import Domain, Split
from dadp_bench.core.task import Task
from dadp_bench.protocol.starts import derive_seed

FRESH = "Fresh"
BODIES = 30
"""Twice those of a usual `OOD`, with half the episodes each: bodies differ more than starts."""
INSIDE = 0.75
"""The share of a test split's bodies that must lie in the ranges, for draws to be like them."""


@functools.cache
def model_split(task: Task) -> Split | None:
    """The test split that `Fresh` draws anew, usually `OOD`. None if the task has no `Fresh`."""
    like = task.headline_split
    if like.role != "test" or FRESH.lower() in map(str.lower, task.splits):
        return None
    inside = [task.has_in_range(domain.parameters) for domain in like.domains]
    return like if np.mean(inside) >= INSIDE else None


def is_fresh(task: Task, split: str) -> bool:
    return split == FRESH and model_split(task) is not None


def scored_names(task: Task) -> list[str]:
    """Of the splits that `eval` takes."""
    return [*task.scored_splits, *([FRESH] if model_split(task) else [])]


def scored_bodies(task: Task, split: str, seed: int) -> tuple[Domain, ...]:
    return fresh_bodies(task, seed) if is_fresh(task, split) else task.splits[split].domains


@functools.lru_cache(256)
def fresh_bodies(task: Task, seed: int) -> tuple[Domain, ...]:
    """None is a listed body, unless the task has no others, as with forwards or back."""
    rng, like = np.random.default_rng(derive_seed(FRESH, task.name, seed)), model_split(task)
    assert like is not None
    listed, found = {domain.values for domain in task.scored}, {}
    for _ in range(MAX_DRAWS):
        if (domain := task.drawn_body(rng)).values not in listed:
            found[domain.values] = domain
        if len(found) == BODIES:
            break
    bodies = found.values() if len(found) > 1 else islice(cycle(like.domains), BODIES)
    return tuple(replace(body, split=FRESH, index=at) for at, body in enumerate(bodies))


def quota_of(task: Task, split: str, protocol: str) -> int:
    """Episodes per body. A task's own quota may be high only because it lists few bodies."""
    if not is_fresh(task, split):
        return task.quota(protocol, split)
    return math.ceil(min(task.quota(protocol), Quotas.model_fields[protocol].default) / 2)
