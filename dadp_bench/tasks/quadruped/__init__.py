"""What the two quadruped tasks share: a generated robot follows a commanded speed and turn."""

import functools
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.domain import CUSTOM, UNLISTED, Domain, ParameterValues
from dadp_bench.core.parameter import Parameter
from dadp_bench.core.simulator import SlotParameters
from dadp_bench.core.wiring import cable_shifts
from dadp_bench.envs.mujoco.task import MujocoTask, Sim
from dadp_bench.tasks.quadruped import picture, robot, unitree

LEG = len(robot.JOINTS)
MOTORS = LEG * len(robot.LEGS)
EXTRAP, REAL = "Extrap", "Real"
SIZE_SHARE = 0.6
"""Of each measurement's place in its range, what follows the robot's size. The rest is its own."""
COMMANDS = (0.4, -0.3, -0.6), (1.2, 0.3, 0.6)
"""The least and the most: m/s forwards, m/s to the left, and rad/s to the left."""
TOLERANCE = 0.25
"""The squared error at which tracking earns 1 / e."""
FULL_PAY_HEIGHT, CROUCH_WEIGHT = 0.8, 4
"""Below this share of its standing height, a crouch counts as an error. Unchecked, a policy learns
to scurry on its calves, with its thighs laid flat."""
LEAST_UPRIGHT, LEAST_HEIGHT = 0.5, 0.4
"""The cosine of the trunk's lean, and the share of its standing height."""
START_NOISE, START_DROP = 0.1, 0.01  # rad and m


def _length(name: str, meaning: str, nominal: float) -> Parameter:
    return Parameter(name, meaning, "m", nominal, 0.005, 5, length=True)


def shuffled(rng: np.random.Generator, count: int) -> list[int]:
    """From `random` alone, whose stream NumPy keeps from one version to the next."""
    return rng.random(count).argsort().tolist()


class Quadruped(MujocoTask):
    observation_size, action_size = 36, MOTORS
    frame_skip = 4
    step_seconds = frame_skip * robot.TIMESTEP
    state_fields = "qpos", "qvel", "userdata"
    derived_fields = ("sensordata",)
    camera = picture.CAMERA
    film = 200, 0.4
    deepest_contact = 0.12
    kept_models = 1024
    parameters = (
        Parameter("trunk_mass", "without the legs", "kg", 6.7, 0, 1000),
        _length("hip_x", "from the trunk's middle to each hip, forwards or back", 0.19),
        _length("hip_y", "from the trunk's middle to each hip, sideways", 0.048),
        _length("leg_offset", "from the hip out to the thigh", 0.086),
        _length("thigh_length", "from the hip to the knee", 0.215),
        _length("calf_length", "from the knee to the foot", 0.215),
        Parameter("hip_mass", "of each", "kg", 0.75, 0, 100),
        Parameter("thigh_mass", "of each", "kg", 1.1, 0, 100),
        Parameter("calf_mass", "of each", "kg", 0.24, 0, 100),
        Parameter("hip_torque", "the most, at each hip and thigh", "N m", 28.0, 0, 10_000),
        Parameter("knee_torque", "the most, at each knee", "N m", 39.0, 0, 10_000),
        Parameter("friction", "sliding, between feet and floor", "", 0.8, 0, 100),
    )
    observation_text = (
        "in the trunk's frame, the upward direction, the velocity and the rate of turn; the "
        "joints' speeds; their angles; and the commanded forward, sideways and turning speeds"
    )
    reward_text = (
        "exp(-(e² + 4 c²) / 0.25) (2 + exp(-t² / 0.25)) / 3, for the errors e of the velocity and "
        "t of the turn. The crouch c is how far the trunk is below 0.8 of its standing height"
    )
    fall_text = "the trunk leans by 60°, or sinks to 0.4 of its standing height"

    def offered_shifts(self) -> tuple[Parameter, ...]:
        return *super().offered_shifts(), *cable_shifts(MOTORS)

    @abstractmethod
    def faults(self, rng: np.random.Generator, split: str, index: int) -> dict[int, dict[str, Any]]:
        """By step, the shifts that befall a drawn body. Those of step 0 are there at its start."""

    def drawn_body(
        self, rng: np.random.Generator, split: str = CUSTOM, index: int = UNLISTED
    ) -> Domain:
        values, size = {one.name: one.nominal for one in self.parameters}, rng.random()
        for name in (*unitree.COLUMNS, "friction"):
            share = 0 if name == "friction" else SIZE_SHARE
            level = share * size + (1 - share) * rng.random()
            values[name] = float(f"{self.known[name].between(self.ranges[name], level):.4g}")
        if split == REAL:
            values |= unitree.ROBOTS[unitree.robot_of(index)]
        faults = self.faults(rng, split, index)
        values |= faults.pop(0, {})
        changes = tuple((step, tuple(shifts.items())) for step, shifts in faults.items())
        return Domain(self, split, index, tuple(values.items()), changes)

    def design(self, body: Mapping[str, float]) -> mujoco.MjSpec:
        spec = robot.build(body)
        spec.compiler.discardvisual = True  # Shapes that only give a link its inertia.
        return spec

    def picture_model(self, domain: Domain) -> mujoco.MjModel:
        return _picture(domain.values)

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        positions = model.qpos0.copy()
        positions[2] += START_DROP
        positions[7:] = robot.STANCE * len(robot.LEGS)
        positions[7:] += rng.uniform(-START_NOISE, START_NOISE, MOTORS)
        return np.concatenate((positions, np.zeros(model.nv), rng.uniform(*COMMANDS)))

    def observe(self, sim: Sim) -> np.ndarray:
        parts = sim.sensordata, sim.qvel[..., 3:], sim.qpos[..., 7:], sim.userdata
        return np.concatenate(parts, axis=-1, dtype=np.float32)

    def outcome(
        self, sim: Sim, before: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any]:
        sensed, command = sim.sensordata.T, sim.userdata.T
        ahead, aside = sensed[3] - command[0], sensed[4] - command[1]
        turn = sim.qvel.T[5] - command[2]
        standing = robot.standing_height(body["thigh_length"][()], body["calf_length"][()])
        height = sim.qpos.T[2] / standing
        crouch = (FULL_PAY_HEIGHT - height) * (height < FULL_PAY_HEIGHT)
        error = ahead * ahead + aside * aside + CROUCH_WEIGHT * crouch * crouch
        reward = np.exp(error / -TOLERANCE) * (2 + np.exp(turn * turn / -TOLERANCE)) / 3
        return reward, (sensed[2] < LEAST_UPRIGHT) | (height < LEAST_HEIGHT)


@functools.lru_cache(8)
def _picture(values: ParameterValues) -> mujoco.MjModel:
    body: dict[str, Any] = dict(values)

    def is_faulty(motor: int) -> bool:
        sound = {f"motor{motor}": 1, f"locked{motor}": 0, f"cable{motor}": motor}
        return any(body.get(name, value) != value for name, value in sound.items())

    return picture.dressed(body, [at for at in range(MOTORS) if is_faulty(at + 1)])
