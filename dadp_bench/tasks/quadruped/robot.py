"""A quadruped of boxes, spheres and capsules, built from twelve measurements."""

import math
from collections.abc import Mapping
from typing import Any

import mujoco

Geom, Object = mujoco.mjtGeom, mujoco.mjtObj
Body = Mapping[str, float]

LEGS = {"front_right": (1, -1), "front_left": (1, 1), "rear_right": (-1, -1), "rear_left": (-1, 1)}
"""Each with the signs of its hip's x and y."""
JOINTS = "hip", "thigh", "knee"
"""The hip swings the leg sideways. The other two swing it forwards."""
AXES = (1, 0, 0), (0, 1, 0), (0, 1, 0)
LIMITS = (-0.8, 0.8), (-0.7, 3.0), (-2.7, -0.8)  # rad
STANCE = 0.0, 0.8, -1.6  # rad
REACH = 0.7  # rad from the stance, that an action of 1 asks for

TIMESTEP = 0.005
USUAL_MASS, USUAL_LEG = 12.7, 0.426  # kg and m, for which the next five hold
STIFFNESS, SERVO_DAMPING = 30.0, 0.75  # N m / rad, and N m s / rad
ROTOR_INERTIA, JOINT_DAMPING = 0.01, 0.1  # kg m², and N m s / rad
FOOT_RADIUS = 0.022  # m
HEIGHT_PER_LEG = math.cos(STANCE[1]) + FOOT_RADIUS / USUAL_LEG


def size_of(body: Body) -> float:
    return (body["thigh_length"] + body["calf_length"]) / USUAL_LEG


def servo_scale(body: Body) -> float:
    """Gains grow with weight times leg length, so that every robot sags by the same angle."""
    leg = body["hip_mass"] + body["thigh_mass"] + body["calf_mass"]
    return (body["trunk_mass"] + len(LEGS) * leg) / USUAL_MASS * size_of(body)


def standing_height(thigh: Any, calf: Any) -> Any:
    """Of the hips in the stance, where both links lean alike."""
    return (thigh + calf) * HEIGHT_PER_LEG


def build(body: Body) -> mujoco.MjSpec:
    """Only feet and knees touch anything, and only the floor."""
    spec, size = mujoco.MjSpec(), size_of(body)
    spec.compiler.degree, spec.memory = False, 256 * 1024
    spec.nuserdata = 3  # The command.
    spec.option.timestep = TIMESTEP
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    # One robot with listed contacts is one constraint island, and needs no search.
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_ISLAND
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_MIDPHASE
    spec.default.geom.contype = spec.default.geom.conaffinity = 0
    spec.worldbody.add_geom(name="floor", type=Geom.mjGEOM_PLANE, size=(20, 20, 1))

    height = standing_height(body["thigh_length"], body["calf_length"])
    trunk = spec.worldbody.add_body(name="trunk", pos=(0, 0, height))
    trunk.add_freejoint()
    half_sides = body["hip_x"], body["hip_y"], 0.055 * size
    trunk.add_geom(name="trunk", type=Geom.mjGEOM_BOX, size=half_sides, mass=body["trunk_mass"])
    trunk.add_site(name="imu")
    in_trunk = {"reftype": Object.mjOBJ_SITE, "refname": "imu"}
    upwards = {"objtype": Object.mjOBJ_XBODY, "objname": "world"}
    spec.add_sensor(type=mujoco.mjtSensor.mjSENS_FRAMEZAXIS, **upwards, **in_trunk)
    spec.add_sensor(
        type=mujoco.mjtSensor.mjSENS_VELOCIMETER, objtype=Object.mjOBJ_SITE, objname="imu"
    )
    for leg in LEGS:
        _add_leg(spec, trunk, leg, body)
    return spec


def _add_leg(spec: mujoco.MjSpec, trunk: Any, leg: str, body: Body) -> None:
    (ahead, left), size = LEGS[leg], size_of(body)
    hip = trunk.add_body(name=f"{leg}_hip", pos=(ahead * body["hip_x"], left * body["hip_y"], 0))
    hip.add_geom(size=(0.04 * size, 0, 0), mass=body["hip_mass"])
    thigh = hip.add_body(name=f"{leg}_thigh", pos=(0, left * body["leg_offset"], 0))
    # Most of a thigh's mass is the knee's motor, which sits at its top.
    thigh.add_geom(size=(0.045 * size, 0, 0), pos=(0, 0, -0.03 * size), mass=body["thigh_mass"])
    calf = thigh.add_body(name=f"{leg}_knee", pos=(0, 0, -body["thigh_length"]))
    foot = 0, 0, -body["calf_length"]
    calf.add_geom(
        type=Geom.mjGEOM_CAPSULE,
        size=(0.012 * size, 0, 0),
        fromto=(0, 0, 0, *foot),
        mass=body["calf_mass"],
    )
    friction = body["friction"], body["friction"], 0.005, 1e-4, 1e-4
    for name, place in ((f"{leg}_kneecap", (0, 0, 0)), (f"{leg}_foot", foot)):
        calf.add_geom(name=name, size=(FOOT_RADIUS * size, 0, 0), pos=place, mass=0)
        spec.add_pair(geomname1="floor", geomname2=name, friction=friction)
    torques = body["hip_torque"], body["hip_torque"], body["knee_torque"]
    for link, *joint in zip((hip, thigh, calf), AXES, LIMITS, STANCE, torques, strict=True):
        _add_servo(spec, link, servo_scale(body), *joint)


def _add_servo(
    spec: mujoco.MjSpec, link: Any, scale: float, axis: Any, limits: Any, stance: Any, torque: Any
) -> None:
    """Its torque is k (stance + REACH action - angle) - d speed, up to its limit."""
    joint = link.add_joint(name=link.name, axis=axis, range=limits, armature=scale * ROTOR_INERTIA)
    joint.damping[0] = scale * JOINT_DAMPING
    servo = spec.add_actuator(
        name=link.name,
        target=link.name,
        trntype=mujoco.mjtTrn.mjTRN_JOINT,
        biastype=mujoco.mjtBias.mjBIAS_AFFINE,
        ctrlrange=(-1, 1),
        forcerange=(-torque, torque),
    )
    servo.gainprm[0] = scale * STIFFNESS * REACH
    servo.biasprm[:3] = scale * STIFFNESS * stance, -scale * STIFFNESS, -scale * SERVO_DAMPING
