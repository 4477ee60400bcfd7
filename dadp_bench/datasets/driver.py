"""The driver of `recovery` data: the expert, who now and then mistakes its body for another."""

from typing import Any

import numpy as np

from dadp_bench.core.card import Mistakes
from dadp_bench.core.task import Task
from dadp_bench.experts.weights import Expert
from dadp_bench.protocol.agent import PrivilegedAgent


class Driver(PrivilegedAgent):
    def __init__(self, task: Task, expert: Expert, mistakes: Mistakes) -> None:
        self._task, self._expert, self._mistakes = task, expert, mistakes

    def reset(self, batch_size: int, seed: int) -> None:
        self._expert.reset(batch_size, seed)
        self._rng = np.random.default_rng(seed)
        self._true: list[dict[str, float]] = [{}] * batch_size
        self._steps_left = np.zeros(batch_size, np.int64)  # Of each slot's mistake.
        self._just_told = np.zeros(batch_size, bool)

    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        self._true[slot], self._just_told[slot] = parameters, True

    def keep_slots(self, kept: np.ndarray) -> None:
        self._expert.keep_slots(kept)
        self._true = [body for body, stays in zip(self._true, kept, strict=True) if stays]
        self._steps_left, self._just_told = self._steps_left[kept], self._just_told[kept]

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        mistakes, rng = self._mistakes, self._rng
        for slot in np.flatnonzero(self._just_told & ~first).tolist():
            # The body has changed, and the expert goes on for a while as if it had not.
            self._steps_left[slot] = rng.integers(mistakes.opening[0], mistakes.opening[1] + 1)
        self._just_told[:] = False
        slips = (self._steps_left == 0) & (rng.random(len(obs)) < mistakes.rate)
        for slot in np.flatnonzero(first | slips).tolist():
            fewest, most = mistakes.opening if first[slot] else mistakes.length
            self._steps_left[slot] = rng.integers(fewest, most + 1)
            self._expert.reveal_body(slot, self._mistaken(self._true[slot], first[slot]))
        actions = self._expert.act(obs, reward, first)
        for slot in np.flatnonzero(self._steps_left == 1).tolist():
            self._expert.reveal_body(slot, self._true[slot])
        self._steps_left = np.maximum(self._steps_left - 1, 0)
        return actions

    def _mistaken(self, true: dict[str, float], opening: bool) -> dict[str, Any]:
        task, rng, share = self._task, self._rng, self._mistakes.share
        if share is None:
            others = [one for one in task.training.domains if one.parameters != true]
            return dict(others[rng.integers(len(others))].ends[1]) if others else true
        drawn: dict[str, Any] = dict(task.drawn_body(rng).ends[1])
        groups = [group for group in task.groups if opening or rng.random() < share]
        return true | {name: drawn[name] for group in groups for name in group}
