"""A first look at a task, for the scales of its observations and rewards."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dadp_agents.rma.config import Reinforcement
from dadp_bench.kit import Arena, OnlineRun, Scaling

RANDOM_STEPS = 200


class Survey(NamedTuple):
    scaling: Scaling
    usual_reward: float
    """The mean size of a step's."""


def surveyed(
    arena: Arena, run: OnlineRun, steps: int, policy: Callable[[], np.ndarray], noise: float
) -> Survey:
    rng, seen, changes, rewards = np.random.default_rng(0), [], [], []
    for _ in range(steps):
        seen.append(arena.observations)
        outcome = arena.step(rng.normal(policy(), noise))
        changes.append(outcome.reached - seen[-1])
        rewards.append(outcome.rewards)
    run.steps += arena.steps
    scaling = Scaling.of_steps(np.vstack(seen, dtype=np.float64), np.vstack(changes))
    return Survey(scaling, float(np.abs(rewards).mean()) or 1.0)


def survey_at_random(config: Reinforcement, run: OnlineRun) -> Survey:
    arena = run.arena("survey", config.slots, drawn=config.drawn, sensor_noise=config.sensor_noise)
    still = np.zeros((config.slots, run.request.task.action_space.shape[0]))
    return surveyed(arena, run, RANDOM_STEPS, lambda: still, 1.0)
