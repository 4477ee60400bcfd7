"""Pairs of a context and the later transition that it must predict (Section 4.1)."""

import math

import numpy as np

from dadp_agents.common.config import Lag
from dadp_bench.kit import Sampler, Windows


class LaggedPairs:
    """Draws the anchor of a context, and the anchor of the transition that it must predict."""

    def __init__(self, windows: Windows, lag: Lag, train_ratio: float = 1) -> None:
        self._windows, self._lag = windows, lag
        groups = [
            np.flatnonzero(windows.domains == domain) for domain in np.unique(windows.domains)
        ]
        groups = [group[: math.ceil(train_ratio * len(group))] for group in groups]
        self._episodes = np.concatenate(groups)  # Those that train, domain by domain.
        # For each episode: its place in that list, and its domain's first place and count there.
        self._place, self._begin, self._count = np.zeros((3, len(windows.lengths)), np.int64)
        self._place[self._episodes] = np.arange(len(self._episodes))
        for group in groups:
            self._begin[group], self._count[group] = self._place[group[0]], len(group)
        self.anchors = windows.anchors(1 if lag == "inf" else lag, self._episodes)
        self.sampler = Sampler(windows, self.anchors)

    def draw(
        self, size: int, rng: np.random.Generator, opening_share: float = 0
    ) -> tuple[np.ndarray, np.ndarray]:
        windows, contexts = self._windows, self.sampler.draw(size, rng, opening_share)
        if self._lag != "inf":
            return contexts, contexts - 1 + self._lag  # A context's last row is its anchor - 1.
        other = self.other_episodes(windows.episode_of(contexts), rng)
        return contexts, windows.firsts[other] + rng.integers(windows.lengths[other])

    def other_episodes(self, episodes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """For each, another of its domain, if the domain has one."""
        begin, count = self._begin[episodes], self._count[episodes]
        shift = rng.integers(1, np.maximum(count, 2))
        return self._episodes[begin + (self._place[episodes] - begin + shift) % count]
