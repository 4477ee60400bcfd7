"""An agent that was trained on a user's own data, acting in that data's units."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dadp_bench.protocol.agent import Agent
from dadp_bench.protocol.policy import PolicyAgent, is_module


def in_own_units(agent: Any, low: Sequence[float], high: Sequence[float]) -> Agent:
    """Its actions go from `low` to `high`, in place of -1 to 1. It keeps its class."""
    scaled = copy.copy(agent)
    if isinstance(agent, PolicyAgent) and is_module(agent.policy.step):
        from dadp_bench.portable.tracing import Rescaled

        policy = replace(agent.policy, step=Rescaled(agent.policy.step, low, high))
        PolicyAgent.__init__(scaled, policy, agent.name)  # So that an export has the units too.
        return scaled

    def act(obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        level = (np.clip(type(agent).act(scaled, obs, reward, first), -1, 1) + 1) / 2
        return (low + level * np.subtract(high, low)).astype(np.float32)

    scaled.act = act
    return scaled
