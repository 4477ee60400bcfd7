"""The references of `Fresh` bodies, from whichever source is more exact."""

import functools

import numpy as np

from dadp_bench.core.references import Bounds
from dadp_bench.core.task import Task
from dadp_bench.experts.measure import outcomes
from dadp_bench.experts.policy import ExpertAgent, expert_of
from dadp_bench.protocol.agent import task_info
from dadp_bench.protocol.estimated import bounds_of, left_out_errors
from dadp_bench.protocol.fresh import fresh_bodies
from dadp_bench.protocol.random_agent import RandomAgent

EPISODES = 10
AS_GOOD_AS_PLAYING = 3
"""In points: an estimate with a smaller error beats the mean of so few episodes."""
LEAST_LEAD = 0.25
"""Of the estimated lead over random actions. An expert that reaches less sets no scale."""


def plays_for_bounds(task: Task) -> bool:
    """Whether the expert can be told any body, and the estimate is too rough to stand in for it."""
    expert = expert_of(task)
    if task.card.bounds or (isinstance(expert, ExpertAgent) and expert.family is None):
        return False
    return np.sqrt(np.square(left_out_errors(task)).mean()) > AS_GOOD_AS_PLAYING


@functools.lru_cache(64)
def fresh_bounds(task: Task, seed: int) -> list[Bounds]:
    """Empty for a task that is scored in raw returns."""
    bodies = fresh_bodies(task, seed)
    if task.card.bounds:
        return [Bounds(*task.card.bounds)] * len(bodies)
    if not task.has_experts:
        return []
    estimates = list(map(bounds_of, bodies))
    if not plays_for_bounds(task):
        return estimates
    random, expert = (
        outcomes(agent, bodies, EPISODES, "reference")[0].mean(axis=1).round(2).tolist()
        for agent in (RandomAgent(task_info(task)), expert_of(task))
    )
    return [
        played if played.lead > LEAST_LEAD * estimate.lead else estimate
        for played, estimate in zip(
            map(Bounds, random, expert, strict=True), estimates, strict=True
        )
    ]
