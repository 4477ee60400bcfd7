"""DADP with the other context sources of Table 8. Both remember an earlier episode of the body.

A body's first episode starts cold, and a random clip of it becomes the body's prompt.
"""

from pathlib import Path
from typing import Any

import numpy as np

from dadp_agents.dadp.agent import METHOD, DadpAgent
from dadp_agents.dadp.model import Dadp
from dadp_bench import ContextAgent, TaskInfo


class PromptedAgent(DadpAgent, ContextAgent):
    """The encoder reads the prompt: always if `persistent`, or else until the history is full."""

    def __init__(self, model: Dadp, settings: dict[str, Any], persistent: bool) -> None:
        super().__init__(model, settings | {"context": "persistent" if persistent else "warm"})
        self._persistent = persistent

    def reset(self, batch_size: int, seed: int) -> None:
        super().reset(batch_size, seed)
        self._prompts = self._history.rows[:, :-1].copy()
        self._episodes, self._steps = np.zeros((2, batch_size), np.int64)
        self._rng = np.random.default_rng(seed)

    def change_body(self, slot: int) -> None:
        self._episodes[slot] = 0

    def keep_slots(self, kept: np.ndarray) -> None:
        super().keep_slots(kept)
        self._prompts = self._prompts[kept]
        self._episodes, self._steps = self._episodes[kept], self._steps[kept]

    def _context(self, first: np.ndarray) -> np.ndarray:
        recent = self._history.rows[:, :-1]
        self._episodes += first
        self._steps = np.where(first, 0, self._steps + 1)
        full_clips = self._steps - self.context_length + 1
        # Reservoir sampling: each full clip of the first episode is equally likely to stay.
        drawn = (self._episodes == 1) & (self._rng.random(len(first)) * full_clips < 1)
        self._prompts[drawn] = recent[drawn]
        prompted = (self._episodes > 1) & (self._persistent | (full_clips < 1))
        return np.where(prompted[:, None, None], self._prompts, recent)


def persistent(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpAgent:
    return PromptedAgent(*METHOD.load(task, checkpoint, device), persistent=True)


def warm(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpAgent:
    return PromptedAgent(*METHOD.load(task, checkpoint, device), persistent=False)
