"""Walker2d: a planar biped whose size, left leg's mass and footing differ between bodies."""

from collections.abc import Mapping
from typing import Any

import mujoco

from dadp_bench.core.parameter import Parameter
from dadp_bench.envs.mujoco.factors import MASS_SCALE
from dadp_bench.envs.mujoco.task import Sim
from dadp_bench.tasks.locomotion import Locomotion, pair_with_floor

ROOT_HEIGHT = 1.25  # m. The torso's frame stays here for every size, so height hides the body.
ANKLE_HEIGHT = 0.1  # m
TORSO_MASS = 2.736  # kg
RIGHT_LINK_MASS = 2.991  # kg, each of thigh, shin and foot


class Walker2d(Locomotion):
    name = "Walker2d"
    stock_id = "Walker2d-v5"
    model_file = "walker2d_v5.xml"
    observation_size = 17
    action_size = 6
    frame_skip = 4
    step_seconds = 0.008
    control_cost = 0.001
    alive_bonus = 1.0
    reward_text = "v + 1 while upright - 0.001 Σa²"
    fall_text = "the height leaves (0.8, 2) m or the pitch leaves (-1, 1) rad"
    parameters: tuple[Parameter, ...] = (
        Parameter("left_leg_mass", "each of the left thigh, shin and foot", "kg", 4.472, 0, 500),
        Parameter("torso_length", "from the hip up", "m", 0.447, 0, 5, length=True),
        Parameter("foot_length", "from the ankle forward", "m", 0.447, 0, 5, length=True),
        Parameter("thigh_length", "from the hip to the knee", "m", 0.374, 0, 5, length=True),
        Parameter(
            "knee_height", "with the ankle at 0.1 m", "m", 0.374, ANKLE_HEIGHT, 5, length=True
        ),
        Parameter("friction", "sliding, between feet and floor", "", 1.732, 0, 20),
        MASS_SCALE,
    )

    def design(self, domain: Mapping[str, float]) -> mujoco.MjSpec:
        spec = self.stock_spec()
        torso, thigh, foot = domain["torso_length"], domain["thigh_length"], domain["foot_length"]
        shin = domain["knee_height"] - ANKLE_HEIGHT
        hip = domain["knee_height"] + thigh - ROOT_HEIGHT  # in the torso's frame

        def shape(name: str, length: float, centre: list[float], mass: float) -> None:
            geom = spec.geom(f"{name}_geom")
            geom.size[1], geom.pos, geom.mass = length / 2, centre, mass * domain["mass_scale"]

        shape("torso", torso, [0, 0, hip + torso / 2], TORSO_MASS)
        for side, mass in (("", RIGHT_LINK_MASS), ("_left", domain["left_leg_mass"])):
            for link, drop, length, centre in (
                ("thigh", hip, thigh, [0, 0, -thigh / 2]),
                ("leg", -thigh, shin, [0, 0, -shin / 2]),
                ("foot", -shin, foot, [foot / 2, 0, 0]),
            ):
                # Each link's frame moves onto its joint.
                spec.body(link + side).pos = [0, 0, drop]
                spec.joint(f"{link}{side}_joint").pos = [0, 0, 0]
                shape(link + side, length, centre, mass)
        pair_with_floor(spec, dict.fromkeys(("foot_geom", "foot_left_geom"), domain["friction"]))
        return spec

    def alive(self, sim: Sim) -> Any:
        positions = sim.qpos.T
        height, pitch = positions[1], positions[2]
        return (height > 0.8) & (height < 2.0) & (abs(pitch) < 1.0)
