"""What HopperParam and WalkerParam share: a factor of its own on each property of each link."""

from collections.abc import Mapping

import mujoco
import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.locomotion import Locomotion, pair_with_floor

TIMESTEP = 0.004  # s, twice Gymnasium's
TOP_OBSERVED_SPEED = 10


def factors(*links: str) -> tuple[Parameter, ...]:
    """The first link has no joint. In the plane, one moment of inertia and one friction act."""
    owners = {
        ("mass", "mass"): links,
        ("inertia", "moment of inertia"): links,
        ("damping", "joint's damping"): links[1:],
        ("friction", "sliding friction"): (*links, "floor"),
    }
    return tuple(
        Parameter(f"{owner}_{kind}", f"factor on its {meaning}", "", 1.0, 0.1, 10)
        for (kind, meaning), own in owners.items()
        for owner in own
    )


class ScaledLinks(Locomotion):
    masses: Mapping[str, float]
    """In kg, by link, as the simulator of the original tasks computed them."""
    control_cost = 0.001
    alive_bonus = 1.0
    film = 100, 0.7
    reward_text = "v + 1 - 0.001 Σa²"
    observation_text = "positions without the place on the floor, then velocities clipped to ±10"

    def design(self, body: Mapping[str, float]) -> mujoco.MjSpec:
        spec = self.stock_spec()
        spec.option.timestep = TIMESTEP
        for name, mass in self.masses.items():
            spec.body(name).geoms[0].mass = mass
        unscaled = spec.copy().compile()
        spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_FALSE
        for name in self.masses:
            link, usual = spec.body(name), unscaled.body(name)
            link.explicitinertial, link.ipos, link.iquat = True, usual.ipos, usual.iquat
            link.mass = usual.mass[0] * body[f"{name}_mass"]
            link.inertia = usual.inertia * body[f"{name}_inertia"]
            link.geoms[0].friction[0] *= body[f"{name}_friction"]
            if f"{name}_damping" in body:
                link.joints[0].damping[0] *= body[f"{name}_damping"]
        spec.geom("floor").friction[0] *= body["floor_friction"]
        pair_with_floor(spec, {})
        return spec

    def observe(self, sim: Sim) -> np.ndarray:
        velocities = sim.qvel.clip(-TOP_OBSERVED_SPEED, TOP_OBSERVED_SPEED)
        return np.concatenate((sim.qpos[..., 1:], velocities), axis=-1, dtype=np.float32)

    def state_from(self, observation: np.ndarray) -> np.ndarray | None:
        """A clipped velocity cannot be recovered."""
        return None
