"""The cross-entropy method on whole episodes, for Adroit policies with a few dozen numbers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dadp_bench.envs.domains import Domain
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.experts.recipe import Search

SPREAD_RATE = 0.15
LEAST_SPREAD = 0.15
"""Of the first spread. A search that has collapsed cannot follow the fingers as they shrink."""
DISTURBANCE = 0.03
"""On the actions, so that the policy keeps a margin for error."""


@dataclass(frozen=True)
class Tuning:
    domain: Domain
    search: Search
    policy: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
    """Actions from each slot's numbers, observation and previous observation."""
    first_spread: np.ndarray

    def round(
        self, mean: np.ndarray, spread: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """The next mean and spread, and the share of this round's episodes that end at the goal."""
        candidates = mean + spread * rng.standard_normal((self.search.candidates, len(mean)))
        returns, reached = self._play(candidates, rng)
        # The root prefers a policy that always succeeds to one that is quick but sometimes fails.
        merit = (np.sign(returns) * np.sqrt(abs(returns))).mean(axis=1)
        elite = candidates[np.argsort(-merit)[: len(candidates) // 4]]
        weights = np.log((len(elite) + 0.5) / np.arange(1, len(elite) + 1))
        weights /= weights.sum()
        variance = spread**2 + SPREAD_RATE * (weights @ np.square(elite - mean) - spread**2)
        spread = np.maximum(np.sqrt(variance), LEAST_SPREAD * self.first_spread)
        return mean + 0.7 * (weights @ elite - mean), spread, reached

    def _play(self, candidates: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, float]:
        search = self.search
        numbers = np.repeat(candidates, search.episodes, axis=0)
        env = DomainVectorEnv(len(numbers), self.domain.task, domain=self.domain, num_threads=1)
        seeds = rng.integers(2**31, size=search.episodes).tolist() * len(candidates)
        previous = observation = env.reset(seed=seeds)[0]
        returns = np.zeros(len(numbers))
        for _ in range(search.steps):
            action = self.policy(numbers, observation, previous)
            previous = observation
            observation, reward, _, _, info = env.step(rng.normal(action, DISTURBANCE))
            returns += reward
        returns += search.tail * reward
        return returns.reshape(len(candidates), -1), float(info["at_goal"].mean())
