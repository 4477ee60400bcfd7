"""What Door and Relocate share: the Adroit hand, with its four fingers shrunk as in ODRL."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import mujoco
import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.envs.mujoco.factors import MASS_SCALE
from dadp_bench.envs.mujoco.task import MujocoTask, Sim, installed_file

FINGERS = "ff", "mf", "rf", "lf"
FINGER_MESHES = "F1", "F2", "F3"


class Adroit(MujocoTask):
    """What a reset moves in the scene is a mocap body, and so in the state, not in the model."""

    camera = "vil_camera"
    model_file: str
    observation_size = 39
    frame_skip = 5
    step_seconds = 0.01
    deepest_contact, top_speed = 0.12, 500.0  # The scored hands reach 0.05 m and 134 rad/s.
    success_steps = 25  # As in ODRL.
    state_fields = ("qpos", "qvel", "mocap_pos")
    derived_fields = ("site_xpos",)
    parameters = (
        Parameter(
            "finger_scale", "factor on the length of all but the thumb", "", 1.0, 0, 3, length=True
        ),
        Parameter("friction", "sliding, at every contact with the scene", "", 1.0, 0, 20),
        MASS_SCALE,
    )

    @abstractmethod
    def furnish(self, spec: mujoco.MjSpec) -> None:
        """Adapt the scene around the hand."""

    @abstractmethod
    def at_goal(self, sim: Sim) -> Any: ...

    def design(self, domain: Mapping[str, float]) -> mujoco.MjSpec:
        # The package is never imported: it prints a notice, and its rewards are not ODRL's.
        path = installed_file("gymnasium_robotics", f"envs/assets/adroit_hand/{self.model_file}")
        spec = mujoco.MjSpec.from_file(path)
        spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_SENSOR  # None is read.
        spec.delete(spec.body("vive_tracker"))
        _shrink_fingers(spec, domain["finger_scale"])
        for geom in spec.geoms:
            geom.friction[0] = domain["friction"]
            geom.density *= domain["mass_scale"]
        for body in spec.bodies:
            body.mass *= domain["mass_scale"]
            body.inertia *= domain["mass_scale"]
        self.furnish(spec)
        return spec

    @cached_property
    def layout(self) -> mujoco.MjModel:
        """For what all bodies have in common: indices."""
        return self.model(self.training.domains[0])

    @cached_property
    def _site_ids(self) -> dict[str, int]:
        return {self.layout.site(index).name: index for index in range(self.layout.nsite)}

    def site(self, sim: Sim, name: str) -> np.ndarray:
        return sim.site_xpos[..., self._site_ids[name], :]

    def report(self, sim: Sim) -> dict[str, Any]:
        return {"at_goal": self.at_goal(sim)}


def length(vectors: np.ndarray) -> Any:
    return np.sqrt(np.add.reduce(vectors * vectors, axis=-1))


def _shrink_fingers(spec: mujoco.MjSpec, scale: float) -> None:
    """Lengths shrink. Radii, masses and inertias stay."""
    spec.body("lfknuckle").pos[2] *= scale
    for finger in FINGERS:
        for link in ("proximal", "middle", "distal"):
            body, capsule = spec.body(finger + link), spec.geom(f"C_{finger}{link}")
            capsule.size[1] *= scale
            body.ipos[2] *= scale
            for part in (body, capsule, *body.sites):
                part.pos[2] *= scale
    for mesh in FINGER_MESHES:  # Only drawn.
        spec.mesh(mesh).scale[2] *= scale
