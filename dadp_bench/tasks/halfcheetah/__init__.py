"""HalfCheetah: a planar quadruped whose torso, head, front leg and back leg's mass differ."""

import math
from collections.abc import Mapping

import mujoco
import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.envs.mujoco.factors import MASS_SCALE
from dadp_bench.tasks.locomotion import Locomotion, pair_with_floor

TORSO_MASS = 6.360  # kg, with the head
FRONT_MASSES = 1.426, 1.179, 0.850  # kg: thigh, shin, foot
BACK_HALF_LENGTHS = 0.145, 0.15, 0.094  # m
RADIUS = 0.046  # m, of every capsule
HEAD_OFFSET = 0.645
"""Half-lengths by which the head's centre lies ahead of, and above, the torso's front end."""


class HalfCheetah(Locomotion):
    name = "HalfCheetah"
    stock_id = "HalfCheetah-v5"
    model_file = "half_cheetah.xml"
    observation_size = 17
    action_size = 6
    frame_skip = 5
    step_seconds = 0.05
    control_cost = 0.1
    alive_bonus = 0.0
    reward_text = "v - 0.1 Σa²"
    parameters: tuple[Parameter, ...] = (
        Parameter("back_leg_mass", "each of the back thigh, shin and foot", "kg", 4.472, 0, 500),
        Parameter("torso_length", "from hip to shoulder", "m", 0.566, 0, 5, length=True),
        Parameter("head_length", "half of the capsule", "m", 0.141, 0, 2, length=True),
        Parameter("front_thigh_length", "half of the capsule", "m", 0.141, 0, 2, length=True),
        Parameter("front_shin_length", "half of the capsule", "m", 0.2, 0, 2, length=True),
        Parameter("front_foot_length", "half of the capsule", "m", 0.112, 0, 2, length=True),
        Parameter("friction", "sliding, between body and floor", "", 0.4, 0, 20),
        MASS_SCALE,
    )

    def design(self, domain: Mapping[str, float]) -> mujoco.MjSpec:
        spec, scale = self.stock_spec(), domain["mass_scale"]
        half, head = domain["torso_length"] / 2, domain["head_length"]
        spec.geom("torso").fromto = [-half, 0, 0, half, 0, 0]
        spec.geom("head").size[1] = head
        spec.geom("head").pos = [half + HEAD_OFFSET * head, 0, HEAD_OFFSET * head]
        volumes = {"torso": 2 * half + 4 / 3 * RADIUS, "head": 2 * head + 4 / 3 * RADIUS}
        for name, volume in volumes.items():
            spec.geom(name).mass = scale * TORSO_MASS * volume / sum(volumes.values())

        links = "thigh", "shin", "foot"
        for side, hip, half_lengths, masses in (
            ("b", -half, BACK_HALF_LENGTHS, [domain["back_leg_mass"]] * 3),
            ("f", half, [domain[f"front_{link}_length"] for link in links], FRONT_MASSES),
        ):
            joint = np.array([hip, 0, 0])
            for link, half_length, mass in zip(links, half_lengths, masses, strict=True):
                geom = spec.geom(side + link)
                angle = geom.alt.axisangle[3]
                axis = np.array([math.sin(angle), 0, math.cos(angle)])
                spec.body(side + link).pos = joint
                geom.pos = -np.sign(axis[2]) * half_length * axis  # Each link points down.
                geom.size[1], geom.mass = half_length, scale * mass
                joint = 2 * geom.pos
        pair_with_floor(spec, {geom.name: domain["friction"] for geom in spec.geoms})
        return spec

    def start(self, model: mujoco.MjModel, rng: np.random.Generator) -> np.ndarray:
        return self.lifted_clear(model, super().start(model, rng))
