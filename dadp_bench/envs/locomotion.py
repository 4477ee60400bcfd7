"""What the running tasks share: forward speed is rewarded, and effort and falling cost."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from dadp_bench.envs.task import Sim, Task, installed_file


class Locomotion(Task):
    camera = "track"
    model_file: str
    step_seconds: float
    control_cost: float
    alive_bonus: float
    hidden_positions = 1
    """Leading positions left out of the observation: the place on the floor."""
    reset_noise = 0.005

    def stock_spec(self) -> mujoco.MjSpec:
        path = installed_file("gymnasium", f"envs/mujoco/assets/{self.model_file}")
        spec = mujoco.MjSpec.from_file(path)
        # One robot on a plane is one constraint island, and each body has one or two geoms:
        # these passes only cost time.
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_ISLAND
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MIDPHASE
        return spec

    def alive(self, sim: Sim) -> Any:
        return np.ones(sim.qpos.shape[:-1], bool)

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        state = rng.uniform(-self.reset_noise, self.reset_noise, model.nq + model.nv)
        state[: model.nq] += model.qpos0
        return state

    def observe(self, sim: Sim) -> np.ndarray:
        positions = sim.qpos[..., self.hidden_positions :]
        return np.concatenate((positions, sim.qvel), axis=-1, dtype=np.float32)

    def state_from(self, observation: np.ndarray) -> np.ndarray:
        place = np.zeros((*observation.shape[:-1], self.hidden_positions))
        return np.concatenate((place, observation), axis=-1)

    def outcome(self, sim: Sim, before: np.ndarray, action: np.ndarray) -> tuple[Any, Any]:
        speed = (sim.qpos.T[0] - before.T[0]) / self.step_seconds
        alive = self.alive(sim)
        effort = np.add.reduce(action * action, axis=-1)
        return speed + alive * self.alive_bonus - self.control_cost * effort, ~alive


def pair_with_floor(spec: mujoco.MjSpec, friction: Mapping[str, float]) -> None:
    """Replace the search for floor contacts by a list of pairs, with `friction` on the named geoms.

    MuJoCo would otherwise take the larger of a geom's friction and the floor's, and hide low
    values. The list also spares the broad phase, a tenth of a step's time.
    """
    floor = spec.geom("floor")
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
            )
        geom.contype = geom.conaffinity = 0
