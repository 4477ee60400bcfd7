"""A quick trial of a task's code, so that a mistake in it is named before any long work."""

import functools
from typing import Any

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.registry import get_task
from dadp_bench.core.task import Task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.plumbing.errors import InputError

SLOTS, STEPS = 3, 3


def working_task(name: str | Task) -> Task:
    return _tried(get_task(name))


@functools.cache
def _tried(task: Task) -> Task:
    try:
        single, batch = _two_episodes(task, None), _two_episodes(task, SLOTS)
        if not np.allclose(single[0], batch[0]):
            raise InputError("A slot depends on the others. Index from the right: x[..., 0].")
        if not all(np.allclose(first, second) for first, second in (single, batch)):
            raise InputError(
                "Its second episode differs from its first, from the same seed. Keep all that "
                "changes in the state, and draw only from the `rng` that start() is given."
            )
    except Exception as error:  # A stranger's code may raise anything.
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"The task {task.name} cannot be used: {cause}") from error
    return task


def _two_episodes(task: Task, slots: int | None) -> list[np.ndarray]:
    """The beginning of one episode in the last slot, twice in a row."""
    stepper = Stepper(task, slots)
    return [_opening(stepper, task.training.domains[0], slots) for _ in range(2)]


def _opening(stepper: Stepper, body: Domain, slots: int | None) -> np.ndarray:
    """The last slot starts alike however many there are."""
    task, shape = stepper.task, () if slots is None else (slots,)
    for seed, slot in enumerate(reversed(range(slots or 1))):
        stepper.start(slot, body, np.random.default_rng(seed))
    stepper.simulator.settle(np.arange(slots or 1))
    seen = [stepper.observe()]
    for _ in range(STEPS):
        reward, terminated, _ = stepper.step(np.full((*shape, task.action_size), 0.5))
        observation = stepper.observe()
        _check_step(stepper, shape, observation, reward, terminated)
        seen += [observation, np.copy(reward), np.copy(terminated)]
    return np.hstack([part if slots is None else part[-1] for part in seen])


def _check_step(
    stepper: Stepper, shape: tuple[int, ...], observation: np.ndarray, reward: Any, terminated: Any
) -> None:
    task = stepper.task
    if (observation.shape, observation.dtype) != ((*shape, task.observation_size), np.float32):
        raise InputError(
            f"observe() must return float32 of shape {(*shape, task.observation_size)}, not "
            f"{observation.dtype} of shape {observation.shape}."
        )
    if (
        not np.shape(reward) == np.shape(terminated) == shape
        or np.asarray(terminated).dtype != bool
    ):
        raise InputError("A step must give one reward and one boolean termination for each slot.")
    if task.success_steps is not None and "at_goal" not in stepper.simulator.report():
        raise InputError("With `success_steps`, report() must return `at_goal`.")
