"""What a camera sees of a quadruped: shells, motors and a floor that the simulation leaves out."""

from collections.abc import Container
from typing import Any

import mujoco

from dadp_bench.tasks.quadruped.robot import JOINTS, LEGS, Body, Geom, build, size_of

CAMERA = "track"
SHELL, DARK = (0.82, 0.84, 0.87, 1), (0.16, 0.17, 0.2, 1)
SOUND, FAULTY = (0.2, 0.42, 0.7, 1), (0.95, 0.12, 0.08, 1)


def dressed(body: Body, faulty: Container[int]) -> mujoco.MjModel:
    """The motors whose places are in `faulty` are red."""
    spec, size = build(body), size_of(body)
    for geom in spec.geoms[1:]:  # The spheres that stand for the links' masses are hidden.
        is_shown = geom.name or geom.type == Geom.mjGEOM_CAPSULE
        geom.rgba, geom.group = DARK, 0 if is_shown else 5
    _dress_trunk(spec.body("trunk"), body, size)
    for number, leg in enumerate(LEGS):
        places = range(len(JOINTS) * number, len(JOINTS) * (number + 1))
        _dress_leg(spec, leg, body, [FAULTY if at in faulty else SOUND for at in places])
    _add_scene(spec, size)
    return spec.compile()


def _shape(link: Any, kind: Any, colour: Any, **shape: Any) -> None:
    link.add_geom(type=kind, rgba=colour, mass=0, **shape)


def _dress_trunk(trunk: Any, body: Body, size: float) -> None:
    length, width = body["hip_x"], body["hip_y"] + 0.55 * body["leg_offset"]
    _shape(trunk, Geom.mjGEOM_BOX, SHELL, size=(length - 0.05 * size, width, 0.058 * size))
    head = length + 0.045 * size, 0, 0.03 * size
    _shape(trunk, Geom.mjGEOM_BOX, SHELL, size=(0.06 * size, 0.045 * size, 0.035 * size), pos=head)
    visor = length + 0.1 * size, 0, 0.035 * size
    _shape(trunk, Geom.mjGEOM_BOX, DARK, size=(0.008 * size, 0.036 * size, 0.014 * size), pos=visor)


def _dress_leg(spec: mujoco.MjSpec, leg: str, body: Body, colours: list[Any]) -> None:
    size, drum = size_of(body), Geom.mjGEOM_CYLINDER
    hip, thigh, calf = (spec.body(f"{leg}_{joint}") for joint in JOINTS)
    _shape(hip, drum, colours[0], size=(0.042 * size, 0.036 * size, 0), zaxis=(1, 0, 0))
    _shape(thigh, drum, colours[1], size=(0.044 * size, 0.03 * size, 0), zaxis=(0, 1, 0))
    _shape(calf, drum, colours[2], size=(0.028 * size, 0.024 * size, 0), zaxis=(0, 1, 0))
    half = body["thigh_length"] / 2
    _shape(thigh, Geom.mjGEOM_BOX, SHELL, size=(0.02 * size, 0.014 * size, half), pos=(0, 0, -half))


def _add_scene(spec: mujoco.MjSpec, size: float) -> None:
    textures, patterns = mujoco.mjtTexture, mujoco.mjtBuiltin
    sky = {"rgb1": (0.75, 0.84, 0.95), "rgb2": (1, 1, 1), "width": 32, "height": 192}
    spec.add_texture(type=textures.mjTEXTURE_SKYBOX, builtin=patterns.mjBUILTIN_GRADIENT, **sky)
    tiles = {"rgb1": (0.62, 0.66, 0.7), "rgb2": (0.52, 0.56, 0.61), "width": 64, "height": 64}
    spec.add_texture(
        name="tiles", type=textures.mjTEXTURE_2D, builtin=patterns.mjBUILTIN_CHECKER, **tiles
    )
    material = spec.add_material(name="floor", texrepeat=(40, 40))
    material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = "tiles"
    spec.geom("floor").material = "floor"
    spec.stat.extent, spec.visual.headlight.ambient = 3 * size, (0.45, 0.45, 0.45)
    spec.visual.quality.shadowsize = 4096
    trunk, following = spec.body("trunk"), mujoco.mjtCamLight.mjCAMLIGHT_TRACKCOM
    lamp = {"pos": (0.5 * size, -size, 5 * size), "dir": (-0.1, 0.2, -1), "cutoff": 20}
    trunk.add_light(diffuse=(0.5, 0.5, 0.5), exponent=40, mode=following, **lamp)
    place = 0.45 * size, -1.05 * size, 0.3 * size  # From the front right, and a little from above.
    trunk.add_camera(
        name=CAMERA, pos=place, xyaxes=(1.05, 0.45, 0, -0.13, 0.3, 0.94), mode=following
    )
