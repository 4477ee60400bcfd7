"""What a task must define: how to build a body, start an episode, observe and reward."""

import functools
import importlib
import importlib.util
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from gymnasium.spaces import Box

from dadp_bench.envs.registry import TASKS
from dadp_bench.errors import InputError, choose

# An MjData, or an object with the same fields stacked over slots. Tasks index from the right
# (`sim.qpos[..., 0]`), so that one formula serves both environments, bit for bit.
Sim = Any


@dataclass(frozen=True)
class Parameter:
    """One physical quantity of a body. Values outside (`above`, `up_to`] are refused."""

    name: str
    meaning: str
    unit: str
    nominal: float
    above: float
    up_to: float

    def checked(self, value: object) -> float:
        try:
            number = float("nan") if isinstance(value, bool) else float(value)  # type: ignore[arg-type]
        except (TypeError, ValueError, OverflowError):
            number = float("nan")
        if not self.above < number <= self.up_to:
            shown = repr(value)[:40] if isinstance(value, str | int | float | None) else "that"
            limits = f"above {self.above:g} and at most {self.up_to:g} {self.unit}".strip()
            raise InputError(
                f"{self.name} ({self.meaning}) must be a number {limits}, not {shown}."
            )
        return number


MASS_SCALE = Parameter("mass_scale", "factor on every mass and inertia", "", 1.0, 0.0, 100.0)


def installed_file(package: str, relative: str) -> str:
    """The path of a file inside an installed package, found without importing the package."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise InputError(f"The package {package} is missing. Reinstall dadp-bench with pip.")
    return str(Path(spec.origin).parent / relative)


class Task(ABC):
    """A family of bodies that share spaces and a reward."""

    name: str
    stock_id: str
    """The Gymnasium environment that the model comes from."""
    parameters: tuple[Parameter, ...]
    observation_size: int
    action_size: int
    frame_skip: int
    camera: str
    observation_text: str
    reward_text: str
    fall_text = ""
    """These three describe the task in the generated reference."""
    state_fields: tuple[str, ...] = ("qpos", "qvel")
    """The MjData fields that, flattened in this order, make a state."""
    derived_fields: tuple[str, ...] = ()
    """Other fields that the task reads. After a step they lag one physics step, as in Gymnasium."""

    @abstractmethod
    def design(self, domain: Mapping[str, float]) -> mujoco.MjSpec:
        """The model of one body, from a value for every parameter."""

    @abstractmethod
    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        """A start state."""

    @abstractmethod
    def observe(self, sim: Sim) -> np.ndarray:
        """A new float32 array (..., observation_size)."""

    @abstractmethod
    def outcome(self, sim: Sim, before: np.ndarray, action: np.ndarray) -> tuple[Any, Any]:
        """Reward and termination of the step that led from positions `before` to `sim`."""

    def controls(self, action: np.ndarray) -> np.ndarray:
        """The actuators' inputs for actions in [-1, 1]."""
        return action

    def report(self, sim: Sim) -> dict[str, Any]:
        """What `info` holds besides the domain."""
        return {}

    def state_from(self, observation: np.ndarray) -> np.ndarray:
        """A state that gives `observation` and continues as the original would."""
        raise InputError(f"A {self.name} observation does not determine the state.")

    def read_state(self, sim: Sim) -> np.ndarray:
        slots = sim.qpos.shape[:-1]
        parts = [getattr(sim, field).reshape(*slots, -1) for field in self.state_fields]
        return np.concatenate(parts, axis=-1)

    def write_state(self, sim: Sim, state: np.ndarray, slots: Any = ...) -> None:
        start = 0
        for field in self.state_fields:
            target = getattr(sim, field)[slots]  # A view.
            size = target.size * state.shape[-1] // state.size
            target[...] = state[..., start : start + size].reshape(target.shape)
            start += size

    def observation_space(self) -> Box:
        return Box(-np.inf, np.inf, (self.observation_size,), np.float32)

    def action_space(self) -> Box:
        return Box(-1.0, 1.0, (self.action_size,), np.float32)

    def complete(self, values: Mapping[Any, object]) -> dict[str, float]:
        """A checked value for every parameter: the given one, or else the nominal one."""
        known = {parameter.name: parameter for parameter in self.parameters}
        given: dict[str, float] = {}
        for typed, value in values.items():
            name = choose(f"{self.name} parameter", typed, known)
            if name in given:
                raise InputError(f"{name} is given twice. Keep one of the two.")
            given[name] = known[name].checked(value)
        return {name: given.get(name, parameter.nominal) for name, parameter in known.items()}

    def compile(self, domain: Mapping[str, float]) -> mujoco.MjModel:
        """A fresh model, from the untouched model file, so that changes never compound."""
        spec = self.design(domain)
        # Without warm start the next state depends on positions, velocities and action alone.
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_WARMSTART
        try:
            return spec.compile()
        except ValueError as error:
            raise InputError(
                f"MuJoCo cannot build the {self.name} body {dict(domain)}: "
                f"{str(error).splitlines()[0]}. Choose less extreme values."
            ) from None


@functools.cache
def get_task(name: str) -> Task:
    module = importlib.import_module(f"dadp_bench.envs.{choose('task', name, TASKS).lower()}")
    return module.TASK
