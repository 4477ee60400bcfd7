"""A one-dimensional problem with two bodies, small enough to learn in seconds."""

import numpy as np
import torch
from gymnasium.spaces import Box

from dadp_bench import FlatDataset, TaskInfo

CPU = torch.device("cpu")
GAINS = np.array([0.9, -0.3])
TOY = TaskInfo("Toy", Box(-np.inf, np.inf, (1,)), Box(-1, 1, (1,)), 20, ("size", "colour"))
BODIES = [{"size": 1.0, "colour": 3.0}, {"size": 2.0, "colour": 3.0}]


def toy_data(policy, episodes=60, steps=20):
    """A point that is pushed with a gain of either sign, and shaken."""
    rng = np.random.default_rng(0)
    domains = np.arange(episodes) % 2
    states, actions = [rng.uniform(-1, 1, episodes)], []
    for _ in range(steps):
        actions.append(policy(states[-1], GAINS[domains], rng))
        states.append(
            0.5 * states[-1] + GAINS[domains] * actions[-1] + rng.normal(0, 0.05, episodes)
        )
    states, actions = (np.float32(part).T[..., None] for part in (states, actions))
    unused = np.zeros(episodes * steps, bool)
    return FlatDataset(
        id="toy",
        observations=states[:, :-1].reshape(-1, 1),
        actions=actions.reshape(-1, 1),
        rewards=np.float32(1 - np.square(states[:, 1:] - 0.5)).ravel(),
        terminations=unused,
        truncations=unused,
        domains=domains.repeat(steps),
        boundaries=steps * np.arange(episodes + 1),
        final_observations=states[:, -1],
        expert_actions=None,
        domain_parameters=BODIES,
    )


def explore(state, gain, rng):
    return rng.uniform(-1, 1, len(state))


def hold_at_a_half(state, gain, rng):
    """The expert pushes in opposite directions on the two bodies."""
    return 0.25 / gain + 0 * state
