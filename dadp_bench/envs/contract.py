"""A quick trial of a task's code, so that a mistake in it is named before any long work."""

import functools

import numpy as np

from dadp_bench.core.registry import get_task
from dadp_bench.core.task import Task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.plumbing.errors import InputError

SLOTS = 3


def working_task(name: str | Task) -> Task:
    return _tried(get_task(name))


@functools.cache
def _tried(task: Task) -> Task:
    try:
        single, batch = _first_step(task, None), _first_step(task, SLOTS)
        if not all(np.allclose(one, many[-1]) for one, many in zip(single, batch, strict=True)):
            raise InputError("A slot depends on the others. Index from the right: x[..., 0].")
    except Exception as error:  # A stranger's code may raise anything.
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"The task {task.name} cannot be used: {cause}") from error
    return task


def _first_step(task: Task, slots: int | None) -> tuple[np.ndarray, ...]:
    """The last slot starts alike however many there are."""
    stepper, shape = Stepper(task, slots), () if slots is None else (slots,)
    for seed, slot in enumerate(reversed(range(slots or 1))):
        stepper.start(slot, task.training.domains[0], np.random.default_rng(seed))
    stepper.simulator.settle(np.arange(slots or 1))
    reward, terminated, _ = stepper.step(np.full((*shape, task.action_size), 0.5))
    observation = stepper.simulator.observe()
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
    return observation, reward, terminated
