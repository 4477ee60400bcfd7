"""Checks on a stranger's policy that its file cannot prepare for."""

from dataclasses import replace
from typing import Any

import numpy as np

from dadp_bench.core.task import Task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.plumbing.errors import AgentError
from dadp_bench.protocol.policy import Policy, PolicyAgent

AUDITED_SLOTS = 4
ROUNDING = 1e-4
PROBE_STEPS = 16
SAME_POLICY = 2e-5
"""The most that two fingerprints of one policy differ by. Honest seeds can agree to 0.004."""


def audited(policy: Policy, rng: np.random.Generator) -> Policy:
    """The same policy, but an error if a slot's output depends on another slot.

    A file sees the whole batch, so it could pass what one episode has learnt on to another. At each
    step, a few slots that it cannot foresee are computed again without the rest.
    """

    def step(*inputs: np.ndarray) -> Any:
        def outputs(slots: np.ndarray) -> np.ndarray:
            return np.concatenate(policy.step(*(one[slots] for one in inputs)), axis=1)

        answer, size = policy.step(*inputs), len(inputs[0])
        whole, chosen = np.concatenate(answer, axis=1), rng.permutation(size)[:AUDITED_SLOTS]
        for slot, again in zip(chosen, outputs(chosen), strict=True):
            # Another batch size rounds differently. The same size and place does not.
            doubt = _differ(again, whole[slot]) or size <= AUDITED_SLOTS
            if doubt and _differ(outputs(np.full(size, slot))[slot], whole[slot]):
                raise AgentError("Its output for one slot depends on the other slots.")
        return answer

    return replace(policy, step=step)


def _differ(one: np.ndarray, other: np.ndarray) -> bool:
    return not np.allclose(one, other, rtol=ROUNDING, atol=ROUNDING, equal_nan=True)


def fingerprint(policy: Policy, task: Task) -> list[float]:
    """Its actions while random ones move a training body. A file's checksum is easier to change.

    A second slot gets noisy observations, where policies that learned the same lesson still differ.
    """
    agent, stepper, rng = PolicyAgent(policy), Stepper(task, 1), np.random.default_rng(0)
    stepper.start(0, task.training.domains[0], rng)
    stepper.simulator.settle(np.arange(1))
    state, noise = (
        np.zeros((2, size), np.float32) for size in (policy.state_size, policy.noise_size)
    )
    reward, actions = np.zeros(1), []
    for _ in range(PROBE_STEPS):
        observation = np.pad(stepper.observe(), ((0, 0), (0, policy.demonstration_size)))
        noisy = observation + rng.standard_normal(observation.shape, np.float32)
        rewards = np.repeat(reward, 2).astype(np.float32)
        action, state = agent.step(np.vstack((observation, noisy)), rewards, state, noise)
        actions += np.clip(np.nan_to_num(action), -1, 1).ravel().tolist()
        reward, _, _ = stepper.step(rng.uniform(-1, 1, (1, task.action_size)))
    return [round(value, 6) for value in actions]


def same_policy(one: list[float], other: list[float]) -> bool:
    return len(one) == len(other) and bool(np.abs(np.subtract(one, other)).max() < SAME_POLICY)
