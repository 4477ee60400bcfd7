"""What the running tasks share: forward speed is rewarded, and effort and falling cost."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.simulator import SlotParameters
from dadp_bench.envs.mujoco.task import MujocoTask, Sim, installed_file

CLEARANCE = 0.01  # m, between the floor and a robot that had to be lifted out of it


class Locomotion(MujocoTask):
    camera = "track"
    model_file: str
    film = 200, 0.7  # About one stride of a gait that has settled.
    control_cost: float
    alive_bonus: float
    hidden_positions = 1
    """Leading positions left out of the observation: the place on the floor. Height comes next."""
    reset_noise = 0.005
    observation_text = "positions without the place on the floor, then unclipped velocities"

    def stock_spec(self) -> mujoco.MjSpec:
        path = Path(installed_file("gymnasium", f"envs/mujoco/assets/{self.model_file}"))
        # HalfCheetah's file fixes the total mass, which would cancel any change of a link's.
        text = path.read_text(encoding="utf-8").replace('settotalmass="14"', "")
        spec = mujoco.MjSpec.from_string(text)
        # One robot on a plane is one constraint island, and each body has one or two geoms:
        # these passes only cost time.
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_ISLAND
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MIDPHASE
        return spec

    def alive(self, sim: Sim) -> Any:
        """By default always. For one body, a comparison says so faster than `np.ones`."""
        return sim.qpos.T[0] != np.inf

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        state = rng.uniform(-self.reset_noise, self.reset_noise, model.nq + model.nv)
        state[: model.nq] += model.qpos0
        return state

    def lifted_clear(self, model: mujoco.MjModel, state: np.ndarray) -> np.ndarray:
        """`state`, raised if long legs would otherwise start inside the floor."""
        data = mujoco.MjData(model)
        data.qpos = state[: model.nq]
        mujoco.mj_kinematics(model, data)
        radius, half_length = model.geom_size[1:, :2].T  # Capsules and spheres, after the floor.
        lowest = data.geom_xpos[1:, 2] - abs(data.geom_xmat[1:, 8]) * half_length - radius
        state[self.hidden_positions] += max(0.0, CLEARANCE - lowest.min())
        return state

    def observe(self, sim: Sim) -> np.ndarray:
        positions = sim.qpos[..., self.hidden_positions :]
        return np.concatenate((positions, sim.qvel), axis=-1, dtype=np.float32)

    def state_from(self, observation: np.ndarray) -> np.ndarray | None:
        place = np.zeros((*observation.shape[:-1], self.hidden_positions))
        return np.concatenate((place, observation), axis=-1)

    def pay(self, sim: Sim, before: np.ndarray, body: SlotParameters) -> Any:
        """What a step's movement earns: the forward speed, unless the task has a goal."""
        return (sim.qpos.T[0] - before.T[0]) / self.step_seconds

    def outcome(
        self, sim: Sim, before: np.ndarray, action: np.ndarray, body: SlotParameters
    ) -> tuple[Any, Any]:
        pay, alive = self.pay(sim, before, body), self.alive(sim)
        effort = np.add.reduce(action * action, axis=-1)
        bonus = np.float64(self.alive_bonus) * alive  # Python's float would take the slow path.
        return pay + bonus - self.control_cost * effort, ~alive


def pair_with_floor(spec: mujoco.MjSpec, friction: Mapping[str, float]) -> None:
    """Replace the search for floor contacts by a list of pairs, with `friction` on the named geoms.

    MuJoCo would otherwise take the larger of a geom's friction and the floor's, and hide low
    values. The list also spares the broad phase, a tenth of a step's time.
    """
    floor = spec.geom("floor")
    floor.contype = floor.conaffinity = 0
    for geom in spec.geoms:
        if geom.name != "floor":
            slide, spin, roll = np.maximum(geom.friction, floor.friction)
            slide = friction.get(geom.name, slide)
            spec.add_pair(
                geomname1="floor",
                geomname2=geom.name,
                friction=[slide, slide, spin, roll, roll],
                solref=geom.solref,
                solimp=geom.solimp,
                margin=geom.margin + floor.margin,
            )
            geom.contype = geom.conaffinity  # Only Hopper's links also collide with each other.
