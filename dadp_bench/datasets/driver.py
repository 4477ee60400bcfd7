"""The driver of `recovery` data: the expert, who now and then mistakes its body for another."""

import numpy as np

from dadp_bench.core.bodies import draw_from_ranges
from dadp_bench.core.card import Mistakes
from dadp_bench.core.task import Task
from dadp_bench.experts.policy import ExpertAgent
from dadp_bench.protocol.agent import PrivilegedAgent


class Driver(PrivilegedAgent):
    def __init__(self, task: Task, expert: ExpertAgent, mistakes: Mistakes) -> None:
        self._task, self._expert, self._mistakes = task, expert, mistakes

    def reset(self, batch_size: int, seed: int) -> None:
        self._expert.reset(batch_size, seed)
        self._rng = np.random.default_rng(seed)
        self._true: list[dict[str, float]] = [{}] * batch_size
        self._steps_left = np.zeros(batch_size, np.int64)  # Of each slot's mistake.

    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        self._true[slot] = parameters
        self._expert.reveal_body(slot, parameters)

    def keep_slots(self, kept: np.ndarray) -> None:
        self._expert.keep_slots(kept)
        self._true = [body for body, stays in zip(self._true, kept, strict=True) if stays]
        self._steps_left = self._steps_left[kept]

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        mistakes, rng = self._mistakes, self._rng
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

    def _mistaken(self, true: dict[str, float], opening: bool) -> dict[str, float]:
        task, rng, share = self._task, self._rng, self._mistakes.share
        if share is None:
            others = [one for one in task.training.domains if one.parameters != true]
            return others[rng.integers(len(others))].parameters if others else true
        drawn = draw_from_ranges(task, rng).parameters
        groups = [group for group in task.groups if opening or rng.random() < share]
        return true | {name: drawn[name] for group in groups for name in group}
