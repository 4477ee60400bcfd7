"""Tuning the Relocate script by the cross-entropy method."""

import numpy as np

from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.tasks.relocate.grasp import FIRST_SPREAD, grasp_actions
from dadp_bench.tasks.relocate.recipe import Search

SPREAD_RATE = 0.15
LEAST_SPREAD = 0.15
"""Of the first spread. A search that has collapsed cannot follow the fingers as they shrink."""
DISTURBANCE = 0.03
"""On the actions, so that the script leaves room for the errors of its imitator."""


def search_round(
    search: Search, mean: np.ndarray, spread: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, float]:
    """The next mean and spread, and the share of this round's episodes that end at the goal."""
    candidates = mean + spread * rng.standard_normal((search.candidates, len(mean)))
    numbers = np.repeat(candidates, search.episodes, axis=0)
    env = DomainVectorEnv(
        len(numbers), "Relocate", domain={"finger_scale": search.finger_scale}, num_threads=1
    )
    seeds = rng.integers(2**31, size=search.episodes).tolist() * search.candidates
    previous = observation = env.reset(seed=seeds)[0]
    returns = np.zeros(len(numbers))
    for _ in range(search.steps):
        action = grasp_actions(numbers, observation, previous)
        previous = observation
        observation, reward, _, _, info = env.step(rng.normal(action, DISTURBANCE))
        returns += reward
    # The root prefers a script that always grasps to one that is quick but sometimes fails.
    merit = (np.sign(returns) * np.sqrt(abs(returns))).reshape(search.candidates, -1).mean(axis=1)
    elite = candidates[np.argsort(-merit)[: search.candidates // 4]]
    weights = np.log((len(elite) + 0.5) / np.arange(1, len(elite) + 1))
    weights /= weights.sum()
    variance = spread**2 + SPREAD_RATE * (weights @ np.square(elite - mean) - spread**2)
    spread = np.maximum(np.sqrt(variance), LEAST_SPREAD * FIRST_SPREAD)
    return mean + 0.7 * (weights @ elite - mean), spread, float(info["at_goal"].mean())
