"""What a MuJoCo task defines: how to build a body, start an episode, observe and reward."""

import copy
import functools
import importlib.util
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.domain import Domain, ParameterValues
from dadp_bench.core.parameter import ACTION_DELAY, RANDOM_SHIFTS, Parameter
from dadp_bench.core.simulator import Simulator, SlotParameters
from dadp_bench.core.task import Task
from dadp_bench.envs.mujoco.base import Base
from dadp_bench.envs.mujoco.options import layout_of, out_of_memory, prepare
from dadp_bench.envs.mujoco.shifts import (
    GRAVITY,
    MOTOR_STRENGTH,
    apply_shifts,
    gravity_of,
    mujoco_shifts,
)
from dadp_bench.envs.mujoco.simulators import ManyBodies, OneBody
from dadp_bench.envs.mujoco.state import STEPPED, WRITABLE, read_state, saved_fields, write_state
from dadp_bench.plumbing.errors import InputError

Sim = Any
"""An MjData, or an object with the same fields stacked over slots. Index from the right, as in
`sim.qpos[..., 0]`, so that one formula serves both environments, bit for bit."""

STEPPERS = ACTION_DELAY.name, *RANDOM_SHIFTS
"""The shifts that `Stepper` applies."""
INSPECTED_EVERY = 5
"""Steps between the states in which `fault` measures contacts."""


def installed_file(package: str, relative: str) -> str:
    """The path of a file inside an installed package, found without importing the package."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise InputError(f"The package {package} is missing. Reinstall dadp-bench with pip.")
    return str(Path(spec.origin).parent / relative)


class MujocoTask(Task):
    """All bodies of a task must have the same joints, geoms and actuators."""

    frame_skip: int
    """Physics steps in one step of the environment."""
    camera: str | None = None
    state_fields: tuple[str, ...] = ("qpos", "qvel")
    """The MjData fields that `start` gives, flattened in this order."""
    derived_fields: tuple[str, ...] = ()
    """Other fields that the task reads. After a step they lag one physics step, as in Gymnasium."""
    deepest_contact = 0.2
    """In metres. Past this, a body has gone through what it should rest on."""
    top_speed = 300.0
    """Of any joint, in m/s or rad/s. Past this, the integrator is adding energy."""
    kept_models = 32
    """Of bodies that are in no list. There is no end to those, and an Adroit model takes 7 MB."""
    reserved = GRAVITY.name, MOTOR_STRENGTH.name, ACTION_DELAY.name
    render_modes = ("human", "rgb_array", "depth_array")

    def __init__(self) -> None:
        super().__init__()
        self._layout: dict[str, object] = {}
        self._forget_models()

    def _forget_models(self) -> None:
        ends = [end for one in self.scored + self.switching for end in one.ends]
        self._scored_values = {*map(self._physical, ends), *map(self._unshifted, ends)}
        self._scored_model = functools.cache(self._build)
        self._custom_model = functools.lru_cache(self.kept_models)(self._build)

    def offered_shifts(self) -> tuple[Parameter, ...]:
        return mujoco_shifts(self.action_size)

    @abstractmethod
    def design(self, body: Mapping[str, float]) -> mujoco.MjSpec:
        """The model of one body, from a value for each of the task's own parameters."""

    @abstractmethod
    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        """A start state."""

    @abstractmethod
    def observe(self, sim: Sim) -> np.ndarray:
        """A new float32 array (..., observation_size)."""

    @abstractmethod
    def outcome(
        self, sim: Sim, before: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any]:
        """Reward and termination of the step that led from the positions `before` to `sim`."""

    def controls(self, action: np.ndarray) -> np.ndarray:
        """The actuators' inputs for actions in [-1, 1].

        If you do not define it, -1 and 1 are the ends of each actuator's `ctrlrange`.
        """
        return action

    def control_span(self, model: mujoco.MjModel) -> tuple[np.ndarray, np.ndarray] | None:
        """The middle and the reach of each input, if they are to be applied to the actions."""
        ranges = model.actuator_ctrlrange
        is_own = type(self).controls is not MujocoTask.controls
        if is_own or all(ends in ([-1, 1], [0, 0]) for ends in ranges.tolist()):
            return None
        low, high = ranges.T
        return (low + high) / 2, np.where(high > low, (high - low) / 2, 1)

    @functools.cached_property
    def saved_fields(self) -> tuple[str, ...]:
        """All that a state holds: `state_fields`, then what the model needs besides."""
        model = self.model(self.training.domains[0])
        return saved_fields(model, self.state_fields, self.derived_fields)

    def adopt_nominal_shifts(self) -> None:
        body = self.training.domains[0].parameters
        try:
            gravity = gravity_of(self.design(body).option)
        except Exception:  # A stranger's code may raise anything. Its first trial names the cause.
            return
        if GRAVITY.name in self.known and not np.isclose(gravity, GRAVITY.nominal):
            self.known[GRAVITY.name] = replace(self.known[GRAVITY.name], nominal=gravity)
            self._read_card()
            self._forget_models()

    def report(self, sim: Sim) -> dict[str, Any]:
        """What `info` holds besides the domain."""
        return {}

    def simulator(self, slots: int | None, threads: int = 1, draft: bool = False) -> Simulator:
        return OneBody(self) if slots is None else ManyBodies(self, slots, threads, draft)

    def model(self, domain: Domain, draft: bool = False) -> mujoco.MjModel:
        """The compiled body, shared by every caller: copy it before changing it."""
        return self._cached(self._physical(domain.values), draft)

    def picture_model(self, domain: Domain) -> mujoco.MjModel | None:
        """What a camera draws, if that is not the model that is simulated."""
        return None

    @functools.cached_property
    def base(self) -> Base:
        return Base(self.model(self.training.domains[0]))

    def _cached(self, values: ParameterValues, draft: bool) -> mujoco.MjModel:
        is_scored = values in self._scored_values
        return (self._scored_model if is_scored else self._custom_model)(values, draft)

    def _physical(self, values: ParameterValues) -> ParameterValues:
        """Those that a model depends on."""
        if not values or values[-1][0] not in self.shifts:  # A body lists its shifts last.
            return values
        return tuple(
            pair for pair in values if pair[0] not in STEPPERS or pair[0] not in self.shifts
        )

    def _unshifted(self, values: ParameterValues) -> ParameterValues:
        return tuple(pair for pair in values if pair[0] not in self.shifts)

    def compile(self, body: Mapping[str, float]) -> mujoco.MjModel:
        """A fresh model, from the untouched model file, so that changes never compound."""
        spec = self.design(body)
        prepare(spec, self.derived_fields)
        try:
            model = spec.compile()
        except ValueError as error:
            cause = str(error).splitlines()[0]
            if any(words in cause.lower() for words in ("allocate", "out of memory", "overflow")):
                raise out_of_memory(cause) from None
            raise InputError(
                f"MuJoCo cannot build the {self.name} body {dict(body)}: {cause}. Correct the "
                "model, or choose less extreme values."
            ) from None
        self._check(model)
        return model

    def fault(self, domain: Domain, states: np.ndarray, leeway: float = 1) -> str:
        model = self.model(domain.after(0))  # No change alters its shape.
        data, depth = mujoco.MjData(model), 0.0
        speed = abs(states[:, model.nq : model.nq + model.nv]).max()
        if not speed <= leeway * self.top_speed:
            return f"a joint reached a speed of {speed:.0f}"
        size = len(read_state(self.saved_fields, data))  # A delay or changes add more.
        for state in states[::-INSPECTED_EVERY]:
            write_state(self.saved_fields, data, state[:size])
            mujoco.mj_kinematics(model, data)
            mujoco.mj_collision(model, data)
            depth = max(depth, -data.contact.dist.min(initial=0))
        return (
            f"it sank {depth:.2f} m into a surface" if depth > leeway * self.deepest_contact else ""
        )

    def _build(self, values: ParameterValues, draft: bool) -> mujoco.MjModel:
        if shifts := self.shifts_in(values):
            model = copy.copy(self._cached(self._unshifted(values), draft))
            apply_shifts(model, shifts, self.action_size)
            return model
        model = self.compile(dict(values))  # type: ignore[arg-type]
        if draft:  # A quarter of Runge-Kutta's work.
            model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
        return model

    def _check(self, model: mujoco.MjModel) -> None:
        layout = layout_of(model)
        self._layout = self._layout or layout
        for what in layout:
            if layout[what] != self._layout[what]:
                raise InputError(f"All {self.name} bodies must have the same {what}.")
        if tuple(self.state_fields[:2]) != ("qpos", "qvel"):
            raise InputError("`state_fields` must start with qpos and qvel.")
        if lost := set(self.state_fields[2:]) - {*STEPPED, *WRITABLE, "ctrl"}:
            raise InputError(f"MuJoCo computes {min(lost)}. List it in `derived_fields` instead.")
        if not np.isclose(seconds := model.opt.timestep * self.frame_skip, self.step_seconds):
            raise InputError(
                f"`step_seconds` must be {seconds:g}: the timestep times `frame_skip`."
            )
