"""Distilling the Relocate script into a specialist by DAgger (Ross et al., 2011)."""

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.experts.network import Adam, Network
from dadp_bench.experts.sac import ACTOR_WIDTHS
from dadp_bench.tasks.relocate.grasp import YAW, grasp_actions
from dadp_bench.tasks.relocate.recipe import Imitation

BATCH = 256
ARM_WEIGHT = 10
"""Of the arm's errors against the fingers': a hundredth of its range moves the palm by 1 cm."""


def imitate(
    numbers: np.ndarray, domain: Domain, settings: Imitation, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Shipped weights that act like the script `numbers`, from one observation and no speeds."""
    task = domain.task
    env = DomainVectorEnv(settings.episodes, task, domain=domain, num_threads=1)
    network = Network((task.observation_size, *ACTOR_WIDTHS, task.action_size), rng)
    adam = Adam(network.weights)
    importance = np.where(np.arange(task.action_size) <= YAW, ARM_WEIGHT, 1).astype(np.float32)
    mean, scale = np.zeros((2, task.observation_size), np.float32)
    seen, labels = [], []
    for done in range(settings.rounds):
        previous = observation = env.reset(seed=int(rng.integers(2**31)))[0]
        noise = settings.disturbance * rng.random((settings.episodes, 1))
        for _ in range(task.horizon):
            seen.append(observation)
            labels.append(grasp_actions(numbers, observation, previous).astype(np.float32))
            action = np.tanh(network((observation - mean) / scale)) if done else labels[-1]
            previous, observation = observation, env.step(rng.normal(action, noise))[0]
        inputs, goals = np.concatenate(seen), np.concatenate(labels)
        if not done:  # Rounded now as they will be shipped.
            mean[:], scale[:] = np.array([inputs.mean(0), inputs.std(0) + 0.02], np.float16)
        inputs = (inputs - mean) / scale
        for update in range(settings.updates):
            rows = rng.integers(len(inputs), size=BATCH)
            action = np.tanh(network(inputs[rows]))
            slope = importance * (action - goals[rows]).clip(-0.05, 0.05)  # Huber's loss.
            rate = settings.learning_rate * (1 - update / settings.updates)
            adam.descend(network.backward(slope * (1 - action * action) / BATCH), rate)
    weights = {"mean": mean, "scale": scale}
    for depth, (matrix, bias) in enumerate(network.layers):
        weights |= {f"weight{depth}": matrix, f"bias{depth}": bias}
    return {name: np.ascontiguousarray(value, np.float16) for name, value in weights.items()}
