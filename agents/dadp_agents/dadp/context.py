"""DADP with other sources of context: the two of Table 8, and one that stops listening."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dadp_agents.dadp.agent import METHOD, DadpAgent
from dadp_agents.dadp.algorithm import Dadp
from dadp_bench import ContextAgent, TaskInfo

FROZEN_FROM = 100
"""The step. It is well before the earliest switch."""


class ClipAgent(DadpAgent):
    """Keeps one clip for each slot, which the encoder may read in place of the recent steps."""

    def _choose(self, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the recent steps become the clip, and where the encoder reads the clip."""
        raise NotImplementedError

    def reset(self, batch_size: int = 1, seed: int = 0) -> None:
        super().reset(batch_size, seed)
        self._prompts = self._tensor(
            np.zeros((batch_size, self.context_length, sum(self.model.sizes)))
        )

    def keep_slots(self, kept: np.ndarray) -> None:
        super().keep_slots(kept)
        self._prompts = self._prompts[self._tensor(kept).bool()]

    @torch.no_grad()
    def step(
        self, obs: np.ndarray, reward: np.ndarray, state: np.ndarray, noise: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        drawn, prompted = self._choose(state[:, 0])

        def context_of(recent: Tensor) -> Tensor:
            self._prompts = recent.where(self._tensor(drawn).bool()[:, None, None], self._prompts)
            return self._prompts.where(self._tensor(prompted).bool()[:, None, None], recent)

        states = self.model.sensed(self._tensor(obs), self._tensor(reward))
        action, memory = self.model.step(
            states, self._tensor(reward), self._tensor(state), self._tensor(noise), context_of
        )
        return action.cpu().numpy(), memory.cpu().numpy()


class PromptedAgent(ClipAgent, ContextAgent):
    """A body's first episode starts cold, and a random clip of it becomes the body's prompt.

    The encoder reads the prompt: always if `persistent`, or else until the history is full.
    """

    def __init__(self, model: Dadp, settings: dict[str, Any], persistent: bool) -> None:
        super().__init__(model, settings | {"context": "persistent" if persistent else "warm"})
        self._persistent = persistent

    def reset(self, batch_size: int = 1, seed: int = 0) -> None:
        super().reset(batch_size, seed)
        self._episodes = np.zeros(batch_size, np.int64)
        self._clips = np.random.default_rng([seed, 1])

    def change_body(self, slot: int) -> None:
        self._episodes[slot] = 0

    def keep_slots(self, kept: np.ndarray) -> None:
        super().keep_slots(kept)
        self._episodes = self._episodes[kept]

    def _choose(self, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        self._episodes += steps == 0
        full_clips = steps - self.context_length + 1
        # Reservoir sampling: each full clip of the first episode is equally likely to stay.
        drawn = (self._episodes == 1) & (self._clips.random(len(steps)) * full_clips < 1)
        prompted = (self._episodes > 1) & (self._persistent | (full_clips < 1))
        return drawn, prompted


class FrozenAgent(ClipAgent):
    """Its z is static: from one step of each episode on, it stays as it was then."""

    def _choose(self, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return steps == FROZEN_FROM, steps >= FROZEN_FROM


def frozen(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpAgent:
    model, settings = METHOD.load(task, checkpoint, device)
    return FrozenAgent(model, settings | {"context": "frozen"})


def persistent(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpAgent:
    return PromptedAgent(*METHOD.load(task, checkpoint, device), persistent=True)


def warm(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> DadpAgent:
    return PromptedAgent(*METHOD.load(task, checkpoint, device), persistent=False)
