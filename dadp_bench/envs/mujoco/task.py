"""What a MuJoCo task defines: how to build a body, start an episode, observe and reward."""

import functools
import importlib.util
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.domain import Domain, ParameterValues
from dadp_bench.core.parameter import ACTION_DELAY, Parameter
from dadp_bench.core.simulator import Simulator, SlotParameters
from dadp_bench.core.task import Task
from dadp_bench.envs.mujoco.simulators import ManyBodies, OneBody, write_state
from dadp_bench.plumbing.errors import InputError

Sim = Any
"""An MjData, or an object with the same fields stacked over slots. Index from the right, as in
`sim.qpos[..., 0]`, so that one formula serves both environments, bit for bit."""

MASS_SCALE = Parameter("mass_scale", "factor on every mass and inertia", "", 1.0, 0, 100)
GRAVITY = Parameter("gravity", "downwards", "m/s²", 9.81, 0, 300, encoding="linear")
MOTOR_STRENGTH = Parameter(
    "motor_strength", "factor on every actuator's force", "", 1.0, 0, 100, encoding="linear"
)
LAYOUT = (
    *("nq", "nv", "na", "nu", "nbody", "njnt", "ngeom", "nsite", "ncam", "nlight", "ntendon"),
    *("nwrap", "neq", "nmocap", "nsensordata", "nuserdata", "nbvh", "nC", "nD", "ntree"),
)
"""The sizes that shape an MjData, which serves one body after another."""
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
    """The MjData fields that, flattened in this order, make a state."""
    derived_fields: tuple[str, ...] = ()
    """Other fields that the task reads. After a step they lag one physics step, as in Gymnasium."""
    deepest_contact = 0.2
    """In metres. Past this, a body has gone through what it should rest on."""
    top_speed = 300.0
    """Of any joint, in m/s or rad/s. Past this, the integrator is adding energy."""
    shifts = (GRAVITY, MOTOR_STRENGTH, ACTION_DELAY)
    render_modes = ("human", "rgb_array", "depth_array")

    def __init__(self) -> None:
        super().__init__()
        self._layouts: set[tuple[int, ...]] = set()
        self._scored_values = {end for one in self.scored + self.switching for end in one.ends}
        # There is no end to custom bodies, and an Adroit model takes 7 MB.
        self._scored_model = functools.cache(self._build)
        self._custom_model = functools.lru_cache(32)(self._build)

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
        """The actuators' inputs for actions in [-1, 1]."""
        return action

    def report(self, sim: Sim) -> dict[str, Any]:
        """What `info` holds besides the domain."""
        return {}

    def simulator(self, slots: int | None, threads: int = 1, draft: bool = False) -> Simulator:
        return OneBody(self) if slots is None else ManyBodies(self, slots, threads, draft)

    def model(self, domain: Domain, draft: bool = False) -> mujoco.MjModel:
        """The compiled body, shared by every caller: copy it before changing it."""
        values = domain.values
        return (self._scored_model if values in self._scored_values else self._custom_model)(
            values, draft
        )

    def compile(self, body: Mapping[str, float]) -> mujoco.MjModel:
        """A fresh model, from the untouched model file, so that changes never compound."""
        spec = self.design(body)
        # Without warm start the next state depends on positions, velocities and action alone.
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_WARMSTART
        try:
            model = spec.compile()
        except ValueError as error:
            raise InputError(
                f"MuJoCo cannot build the {self.name} body {dict(body)}: "
                f"{str(error).splitlines()[0]}. Choose less extreme values."
            ) from None
        self._check(model)
        if GRAVITY.name in body:
            model.opt.gravity = 0, 0, -body[GRAVITY.name]
        if (strength := body.get(MOTOR_STRENGTH.name, 1)) != 1:
            # force = gain * control + bias, for motors and position servos alike
            model.actuator_gainprm[:, :3] *= strength
            model.actuator_biasprm[:, :3] *= strength
            model.actuator_forcerange[:] *= strength
        return model

    def fault(self, domain: Domain, states: np.ndarray, leeway: float = 1) -> str:
        model = self.model(domain.after(0))  # No change alters its shape.
        data, depth = mujoco.MjData(model), 0.0
        speed = abs(states[:, model.nq : model.nq + model.nv]).max()
        if not speed <= leeway * self.top_speed:
            return f"a joint reached a speed of {speed:.0f}"
        for state in states[::-INSPECTED_EVERY]:
            write_state(self, data, state)
            mujoco.mj_kinematics(model, data)
            mujoco.mj_collision(model, data)
            depth = max(depth, -data.contact.dist.min(initial=0))
        return (
            f"it sank {depth:.2f} m into a surface" if depth > leeway * self.deepest_contact else ""
        )

    def _build(self, values: ParameterValues, draft: bool) -> mujoco.MjModel:
        model = self.compile(dict(values))  # type: ignore[arg-type]
        if draft:  # A quarter of Runge-Kutta's work.
            model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
        return model

    def _check(self, model: mujoco.MjModel) -> None:
        self._layouts.add(layout := tuple(getattr(model, size) for size in LAYOUT))
        if len(self._layouts) > 1:
            self._layouts.remove(layout)
            raise InputError(f"All {self.name} bodies must have the same parts and joints.")
        if self.state_fields[:2] != ("qpos", "qvel") or (
            model.na and "act" not in self.state_fields
        ):
            raise InputError("`state_fields` must be qpos, qvel, and act if the model has any.")
        if not np.isclose(seconds := model.opt.timestep * self.frame_skip, self.step_seconds):
            raise InputError(
                f"`step_seconds` must be {seconds:g}: the timestep times `frame_skip`."
            )
