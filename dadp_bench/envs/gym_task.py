"""A task from a Gymnasium environment. `dadp-bench new --gym` writes one."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import gymnasium
import mujoco
import numpy as np
from gymnasium.spaces import Box, flatdim

from dadp_bench.core.domain import Domain
from dadp_bench.core.parameter import Parameter
from dadp_bench.core.simulator import Simulator, SlotParameters
from dadp_bench.core.task import Task
from dadp_bench.envs.mujoco.base import Base
from dadp_bench.envs.mujoco.factors import Factors
from dadp_bench.envs.mujoco.shifts import GRAVITY, apply_shifts, gravity_of, mujoco_shifts
from dadp_bench.plumbing.errors import InputError


def make_checked(gym_id: str, **keywords: Any) -> gymnasium.Env:
    """With no time limit. Or an error that says why this environment cannot be a task."""
    try:
        env = gymnasium.make(gym_id, max_episode_steps=-1, disable_env_checker=True, **keywords)
    except Exception as error:  # A stranger's code may raise anything.
        raise InputError(
            f"Gymnasium cannot make {gym_id}: {str(error)[:400]} Check the id and its keywords. "
            "For one that your own module registers, write MODULE:ID."
        ) from None
    for name, space, remedy in (
        ("observation", env.observation_space, "gymnasium.wrappers.FlattenObservation"),
        ("action", env.action_space, "a wrapper that takes continuous actions"),
    ):
        if not (isinstance(space, Box) and len(space.shape) == 1):
            kind = f"Box of shape {space.shape}" if isinstance(space, Box) else type(space).__name__
            raise InputError(
                f"The {name} space of {gym_id} is a {kind}, but a task needs a flat Box. Register "
                f"it again with {remedy}, and give that id."
            )
    if not env.action_space.is_bounded():  # type: ignore[attr-defined]
        raise InputError(f"The actions of {gym_id} have no bounds. Give its action space some.")
    return env


def model_of(env: gymnasium.Env) -> mujoco.MjModel | None:
    model = getattr(env.unwrapped, "model", None)
    return model if isinstance(model, mujoco.MjModel) else None


class GymTask(Task):
    """A body is the environment's keywords and, if it has a MuJoCo model, edits to that.

    The actions -1 and 1 are the ends of its action space. Its states cannot be saved.
    """

    gym_id: str
    parameters: tuple[Parameter, ...] = ()
    """Keywords of `gymnasium.make`, unless you define `make`."""
    restores_states = False

    def __init__(self) -> None:
        self.keywords = tuple(replace(one, length=True) for one in self.parameters)
        env = self.make({one.name: one.nominal for one in self.keywords})
        self.model = model_of(env)
        self.factors = self.model and Factors(self.model)
        self.parameters = (*self.keywords, *(self.factors.parameters if self.factors else ()))
        self.observation_size = flatdim(env.observation_space)
        self.action_size = flatdim(env.action_space)
        fps = env.metadata.get("render_fps") or 50
        self.step_seconds = float(getattr(env.unwrapped, "dt", 1 / fps))
        self.render_modes = tuple({"human", "rgb_array"} & {*env.metadata.get("render_modes", ())})
        env.close()
        super().__init__()

    def make(self, body: Mapping[str, float]) -> gymnasium.Env:
        """The environment of one body, from a value for each of the class's `parameters`."""
        return make_checked(self.gym_id, **body)

    def offered_shifts(self) -> tuple[Parameter, ...]:
        if self.model is None:
            return super().offered_shifts()
        gravity = replace(GRAVITY, nominal=gravity_of(self.model.opt))
        return tuple(gravity if one is GRAVITY else one for one in mujoco_shifts(self.action_size))

    def simulator(self, slots: int | None, threads: int = 1, draft: bool = False) -> Simulator:
        return _Environments(self, slots)


class _Slot:
    """Its environment is made again only when a keyword changes."""

    def __init__(self, task: GymTask) -> None:
        self._task, self._keywords = task, None
        self.env: Any = None

    def wear(self, domain: Domain) -> None:
        task, body = self._task, domain.parameters
        keywords: Any = {one.name: body[one.name] for one in task.keywords}
        if keywords != self._keywords:
            self.close()
            self.env, self._keywords = task.make(keywords), keywords
            self._unedited, space = model_of(self.env), self.env.action_space
            self._low, self._high = space.low, space.high
        if task.factors:
            self.env.unwrapped.model = model = copy.copy(self._unedited)
            task.factors.apply(model, body)
            apply_shifts(model, task.shifts_in(domain.values), task.action_size)

    def step(self, action: np.ndarray) -> tuple[Any, float, bool]:
        scaled = self._low + (action + 1) / 2 * (self._high - self._low)
        observation, reward, fell, cut, _ = self.env.step(scaled.astype(self._low.dtype))
        return observation, reward, fell or cut

    def close(self) -> None:
        if self.env is not None:
            self.env.close()


class _Environments(Simulator):
    def __init__(self, task: GymTask, slots: int | None) -> None:
        self._task, self._shown = task, 0 if slots is None else slice(None)
        self._slots = [_Slot(task) for _ in range(slots or 1)]
        self._observations = np.zeros((slots or 1, task.observation_size), np.float32)
        self._base = task.model and Base(task.model)

    def wear(self, slot: int, domain: Domain) -> None:
        self._slots[slot].wear(domain)

    def start(self, slot: int, rng: np.random.Generator) -> None:
        self._observations[slot] = self._slots[slot].env.reset(seed=int(rng.integers(2**31)))[0]

    def advance(
        self, actions: np.ndarray, body: SlotParameters, slots: np.ndarray | None
    ) -> tuple[Any, ...]:
        count, actions = len(self._slots), np.atleast_2d(actions)
        rewards, ends = np.zeros(count), np.zeros(count, bool)
        moved = np.arange(count) if slots is None else slots
        for slot in moved.tolist():
            outcome = self._slots[slot].step(actions[slot])
            self._observations[slot], rewards[slot], ends[slot] = outcome
        finite = np.isfinite(self._observations[moved].sum(axis=1) + rewards[moved])
        return rewards[self._shown], ends[self._shown], moved[~finite].tolist()

    def push(self, slot: int, speed: float, normals: np.ndarray) -> None:
        assert self._base
        self._slots[slot].env.unwrapped.data.qvel += self._base.kick(speed, normals)

    def observe(self) -> np.ndarray:
        return self._observations.copy()[self._shown]

    def read(self) -> np.ndarray:
        return self.observe().astype(np.float64)

    def write(self, states: np.ndarray) -> None:
        raise InputError(
            f"{self._task.name} is a Gymnasium environment, whose states cannot be restored. Play "
            "the episode again from its seed."
        )

    def draw(self, slot: int, mode: str, width: int, height: int) -> Any:
        """At the environment's own size."""
        env = self._slots[slot].env.unwrapped
        env.render_mode = mode
        try:
            return env.render()
        except (gymnasium.error.DependencyNotInstalled, mujoco.FatalError) as error:
            raise InputError(f"{self._task.gym_id} cannot be drawn: {error}") from None
        finally:
            env.render_mode = None

    def close(self) -> None:
        for slot in self._slots:
            slot.close()
