"""Measuring what follows a switch of body."""

import numpy as np
from gymnasium.utils import seeding
from numpy.lib.stride_tricks import sliding_window_view

from dadp_bench.core.domain import Domain
from dadp_bench.protocol.starts import Start

RECOVERED = 80.0
"""The normalised score of a recovered pace. At 90, an undisturbed expert would often miss it."""
PACE_STEPS, HOLD_STEPS = 25, 100
"""A pace is the mean reward of the next so many steps. It must hold at so many steps in a row."""


def switch_step(start: Start) -> int:
    return start.domain.drawn(seeding.np_random(start.seed)[0]).switched_at


def usual_steps(domain: Domain) -> float:
    """After a switch in the middle of its range. The references are returns over so many."""
    switch = domain.switch
    return domain.task.horizon - ((switch.earliest + switch.latest) / 2 if switch else 0)


def levelled(total: float, domain: Domain, step: int) -> float:
    """A return from `step` on, scaled to the usual steps, so that a late switch costs nothing."""
    return total * (usual_steps(domain) / (domain.task.horizon - step))


def normalized_rewards(rewards: np.ndarray, domain: Domain) -> np.ndarray:
    """Each step's: the score of an episode that earned this at every step."""
    reference = domain.task.reference(domain)
    return (
        100
        * (rewards * usual_steps(domain) - reference.random)
        / (reference.expert - reference.random)
    )


def steps_to_recover(after: np.ndarray, domain: Domain, level: float = RECOVERED) -> int | None:
    """From the rewards `after` a switch: the steps until a recovered pace begins that holds."""
    if len(after) < PACE_STEPS + HOLD_STEPS - 1:
        return None
    paces = sliding_window_view(normalized_rewards(after, domain), PACE_STEPS).mean(axis=1)
    holds = sliding_window_view(paces >= level, HOLD_STEPS).all(axis=1)
    return int(holds.argmax()) if holds.any() else None
