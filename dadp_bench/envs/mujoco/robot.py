"""A task from an MJCF file and a reward. `dadp-bench new --mjcf` writes one."""

import copy
import functools
import inspect
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.domain import Domain, ParameterValues
from dadp_bench.core.parameter import Parameter
from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.mujoco.base import Base
from dadp_bench.envs.mujoco.factors import Factors
from dadp_bench.envs.mujoco.task import MujocoTask, Sim
from dadp_bench.plumbing.errors import InputError

FROM_GEOMS = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_TRUE
WHERE_MISSING = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_AUTO
CENTRE_SPEED = "subtree_linvel"
FOLLOWER = "dadp_bench_follower"
"""The camera that is added to the model."""


def read_robot(path: Path) -> mujoco.MjModel:
    """Or an error that says why this file cannot be a robot."""
    if not path.is_file():
        raise InputError(f"{path} is not a file. Check the path.")
    try:
        model = mujoco.MjSpec.from_file(str(path)).compile()
    except ValueError as error:
        cause = " ".join(str(error).split())[:400].removeprefix("Error: ")
        is_missing = "opening file" in cause or "not found" in cause
        remedy = "Put that file where the model says" if is_missing else "Correct the model"
        raise InputError(f"MuJoCo cannot load {path}: {cause}. {remedy}.") from None
    if not model.nu or not model.njnt:
        raise InputError(
            f"{path} has no actuators, so no policy can move it. Add an <actuator> section, with "
            'a line such as <motor joint="hip" gear="50" ctrlrange="-1 1"/> for each joint.'
        )
    return model


def resting_pose(model: mujoco.MjModel) -> np.ndarray:
    return (model.key_qpos[0] if model.nkey else model.qpos0).copy()


class RobotTask(MujocoTask):
    """Each link's mass, the friction, the damping and the shifts vary with no code.

    The observation is the positions, less the place on the floor, and then the velocities. An
    episode starts near the model's first keyframe, or else its own pose.
    """

    model_file: str
    """Within the task's folder."""
    parameters: tuple[Parameter, ...] = ()
    """Any further ones, for a `design` of your own."""
    lowest_height: float | None = None
    """In metres. An episode ends when the first moving body is below this."""
    start_noise = 0.01
    camera = FOLLOWER

    def __init__(self) -> None:
        self._path = Path(inspect.getfile(type(self))).parent / self.model_file
        model = read_robot(self._path)
        self._factors, base = Factors(model), Base(model)
        self.parameters = (*self._factors.parameters, *self.parameters)
        place = [slide.position for slide in base.slides if slide.is_level and slide.is_endless]
        self._seen = np.delete(np.arange(model.nq), place)
        self._trunk = base.along(0) if base.is_free else None
        self._up, self._start_body = base.along(2), base.body
        self.derived_fields = (*self.derived_fields, *(() if self._trunk else [CENTRE_SPEED]))
        self._origin, self._extent = model.body_pos[base.body, 2], model.stat.extent
        self._zero = model.qpos0.copy()
        own_sizes = {"observation_size": len(self._seen) + model.nv, "action_size": model.nu}
        vars(self).update({name: getattr(self, name, size) for name, size in own_sizes.items()})
        self.step_seconds = model.opt.timestep * self.frame_skip
        self._pictures = functools.lru_cache(2)(self._picture)
        super().__init__()

    @abstractmethod
    def reward(self, speed: Any, action: np.ndarray, sim: Sim) -> Any:
        """Of one step. Index `action` and `sim` from the right.

        `speed` is along x, in m/s: the trunk's if that has a free joint, else the centre of mass's.
        """

    def fallen(self, sim: Sim) -> Any:
        if self.lowest_height is None:
            return np.zeros(sim.qpos.shape[:-1], bool)
        return self.height(sim) < self.lowest_height

    def height(self, sim: Sim) -> Any:
        """Of the first moving body."""
        if self._up is None:
            return np.full(sim.qpos.shape[:-1], self._origin)
        at = self._up.position
        return self._origin + (sim.qpos[..., at] - self._zero[at]) * self._up.axis[2]

    def design(self, body: Mapping[str, float]) -> mujoco.MjSpec:
        spec = mujoco.MjSpec.from_file(str(self._path))
        compiler = spec.compiler
        has_inertials = any(link.explicitinertial for link in spec.bodies)
        if compiler.inertiafromgeom == FROM_GEOMS and not has_inertials:
            compiler.inertiafromgeom = WHERE_MISSING  # The same here, and it outlasts the geoms.
        # Each slot has a model of its own, and pictures take megabytes.
        compiler.discardvisual = compiler.inertiafromgeom != FROM_GEOMS
        return spec

    def compile(self, body: Mapping[str, float]) -> mujoco.MjModel:
        is_plain = type(self).design is RobotTask.design
        model = copy.copy(self._unscaled) if is_plain else super().compile(body)
        self._factors.apply(model, body)
        return model

    @functools.cached_property
    def _unscaled(self) -> mujoco.MjModel:
        return super().compile({})

    def picture_model(self, domain: Domain) -> mujoco.MjModel:
        is_plain = type(self).design is RobotTask.design
        return self._pictures(() if is_plain else domain.values)

    def _picture(self, values: ParameterValues) -> mujoco.MjModel:
        spec, away = self.design(dict(values)), 1.3 * min(self._extent, 5)  # type: ignore[arg-type]
        spec.compiler.discardvisual = False
        spec.bodies[self._start_body].add_camera(
            name=FOLLOWER, mode=mujoco.mjtCamLight.mjCAMLIGHT_TRACKCOM
        )
        model = spec.compile()
        follower = model.camera(FOLLOWER).id  # From the side, and a little from above.
        model.cam_poscom0[follower] = 0, -away, 0.5 * away
        model.cam_mat0[follower] = (
            np.array([[5**0.5, 0, 0], [0, 1, -2], [0, 2, 1]]).ravel() / 5**0.5
        )
        return model

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        positions = resting_pose(model)
        nudge, velocities = rng.uniform(-self.start_noise, self.start_noise, (2, model.nv))
        mujoco.mj_integratePos(model, positions, nudge, 1)
        return np.concatenate((positions, velocities))

    def observe(self, sim: Sim) -> np.ndarray:
        return np.concatenate((sim.qpos[..., self._seen], sim.qvel), axis=-1, dtype=np.float32)

    def outcome(
        self, sim: Sim, before: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any]:
        if trunk := self._trunk:
            speed = (
                sim.qpos[..., trunk.position] - before[..., trunk.position]
            ) / self.step_seconds
        else:  # The first link of a chain would be paid for curling up once.
            speed = getattr(sim, CENTRE_SPEED)[..., self._start_body, 0].copy()
        return self.reward(speed, action, sim), self.fallen(sim)
