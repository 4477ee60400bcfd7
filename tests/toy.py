"""A problem with two bodies, small enough to learn in seconds."""

import numpy as np
import torch
from gymnasium.spaces import Box

from dadp_agents.bc.model import Cloning
from dadp_agents.dadp.algorithm import Dadp
from dadp_bench import FlatDataset, Parameter, TaskInfo

CPU = torch.device("cpu")
GAINS = np.array([0.9, -0.3])
NAMES = "size", "colour"
DEFINITIONS = tuple(Parameter(name, "", "", 1, 0, 10) for name in NAMES)
TOY = TaskInfo("Toy", Box(-np.inf, np.inf, (1,)), Box(-1, 1, (1,)), 20, NAMES, DEFINITIONS)
BODIES = [{"size": 1.0, "colour": 3.0}, {"size": 2.0, "colour": 3.0}]


def toy_data(policy, episodes=60, steps=20, axes=1):
    """A point that is pushed with a gain of either sign, and shaken."""
    rng = np.random.default_rng(0)
    domains = np.arange(episodes) % 2
    gains = GAINS[domains, None]
    states, actions = [rng.uniform(-1, 1, (episodes, axes))], []
    for _ in range(steps):
        actions.append(policy(states[-1], gains, rng))
        shake = rng.normal(0, 0.05, (episodes, axes))
        states.append(0.5 * states[-1] + gains * actions[-1] + shake)
    states, actions = (np.float32(part).swapaxes(0, 1) for part in (states, actions))
    unused = np.zeros(episodes * steps, bool)
    return FlatDataset(
        id="toy",
        observations=states[:, :-1].reshape(-1, axes),
        actions=actions.reshape(-1, axes),
        rewards=np.float32(1 - np.square(states[:, 1:] - 0.5).mean(axis=2)).ravel(),
        terminations=unused,
        truncations=unused,
        domains=domains.repeat(steps),
        boundaries=steps * np.arange(episodes + 1),
        final_observations=states[:, -1],
        expert_actions=None,
        domain_parameters=BODIES,
    )


def explore(state, gain, rng):
    return rng.uniform(-1, 1, state.shape)


def hold_at_a_half(state, gain, rng):
    """The expert pushes in opposite directions on the two bodies."""
    return 0.25 / gain + 0 * state


def first_actions(model, rows):
    """DADP's actions, given whole windows."""
    noise = torch.randn(len(rows), model.noise_size, generator=torch.Generator().manual_seed(0))
    return model.denoise(rows, model.encoder(rows[:, :-1]), noise)[-1][:, :1].clamp(-1, 1)


def teach(agent, actions):
    """Make a reference agent remember `actions` as its last, whatever it chose."""
    model = agent.model
    if not isinstance(model, Cloning):
        rows = model.memory - 1 if hasattr(model, "memory") else 1
        rows = model.config.history if isinstance(model, Dadp) else rows
        end = 1 + rows * sum(model.sizes)
        agent.state[:, end - actions.shape[1] : end] = actions
