"""A trained agent, for a user's own loop."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dadp_bench.players.installed import make_agent
from dadp_bench.portable.checkpoints import Spaces, read_manifest
from dadp_bench.protocol.agent import Agent
from dadp_bench.protocol.policy import Policy
from dadp_bench.runs.request import trained_task


def load_agent(checkpoint: str | Path, device: str | None = None) -> Agent:
    """The agent in a folder that `train` wrote. It acts in the units of its training data."""
    manifest = read_manifest(checkpoint)
    agent = make_agent(manifest.agent, trained_task(manifest), checkpoint, device)
    return _InOwnUnits(agent, manifest.spaces) if manifest.spaces else agent


class _InOwnUnits:
    def __init__(self, agent: Agent, spaces: Spaces) -> None:
        self._agent = agent
        self._low, self._high = np.array(spaces.action_low), np.array(spaces.action_high)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_agent"), name)

    @property
    def policy(self) -> Policy:
        """For `export`."""
        from dadp_bench.portable.tracing import Rescaled

        policy = self._agent.policy  # type: ignore[attr-defined]
        return replace(policy, step=Rescaled(policy.step, self._low, self._high))

    def reset(self, batch_size: int, seed: int) -> None:
        self._agent.reset(batch_size, seed)

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        level = (np.clip(self._agent.act(obs, reward, first), -1, 1) + 1) / 2
        return (self._low + level * (self._high - self._low)).astype(np.float32)
