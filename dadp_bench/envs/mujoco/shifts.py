"""The shifts that every MuJoCo task has. Most are changes to a compiled model."""

from collections.abc import Mapping

import mujoco
import numpy as np

from dadp_bench.core.parameter import ACTION_DELAY, MOTORS, PUSH, SENSOR_NOISE, Parameter
from dadp_bench.envs.mujoco.motors import lock, scale_motors
from dadp_bench.plumbing.errors import InputError

GRAVITY = Parameter("gravity", "downwards", "m/s²", 9.81, 0, 300, encoding="linear")
MOTOR_STRENGTH = Parameter(
    "motor_strength", "factor on every actuator's force", "", 1.0, 0, 100, encoding="linear"
)
SLOPE = Parameter("slope", "of the floor, uphill along x", "°", 0.0, -90, 90, encoding="linear")
LOCKS = "locks"
NO_GRAVITY = mujoco.mjtDisableBit.mjDSBL_GRAVITY.value


def mujoco_shifts(motors: int) -> tuple[Parameter, ...]:
    numbers, meaning = range(1, motors + 1), "its strength. Below 0, its command is reversed"
    strengths = (
        Parameter(f"motor{at}", meaning, "", 1.0, -100, 100, encoding="linear", family=MOTORS)
        for at in numbers
    )
    switch = {"encoding": "linear", "whole": True, "levels": (0, 1), "family": LOCKS}
    locks = (
        Parameter(f"locked{at}", "1 holds that motor's joint", "", 0, 0, 1, **switch)  # type: ignore[arg-type]
        for at in numbers
    )
    return GRAVITY, MOTOR_STRENGTH, ACTION_DELAY, SENSOR_NOISE, SLOPE, PUSH, *strengths, *locks


def apply_shifts(model: mujoco.MjModel, shifts: Mapping[str, float], motors: int) -> None:
    """A nominal value changes nothing. `Stepper` sees to delays, noise, pushes and reversals."""
    if GRAVITY.name in shifts:
        set_gravity(model, shifts[GRAVITY.name])
    if degrees := shifts.get(SLOPE.name):
        tilt(model, np.radians(degrees))
    strengths = np.abs([shifts.get(f"motor{at + 1}", 1.0) for at in range(motors)])
    locked = [at for at in range(motors) if shifts.get(f"locked{at + 1}")]
    factors = np.full(model.nactuator, shifts.get(MOTOR_STRENGTH.name, 1), np.float64)
    if locked or (strengths != 1).any():
        if model.nactuator != motors:
            raise InputError(
                f"This task's {motors} actions drive {model.nactuator} actuators, so no single "
                "motor can be weakened or locked. Use motor_strength."
            )
        factors *= strengths
    if (factors != 1).any():
        scale_motors(model, factors)
    for actuator in locked:
        lock(model, actuator)


def tilt(model: mujoco.MjModel, angle: float) -> None:
    """Gravity leans back, so that positions and heights stay those along and above the floor."""
    (x, y, z), cosine, sine = model.opt.gravity.tolist(), np.cos(angle), np.sin(angle)
    model.opt.gravity = cosine * x + sine * z, y, cosine * z - sine * x


def gravity_of(options: mujoco.MjOption) -> float:
    return 0.0 if options.disableflags & NO_GRAVITY else float(np.linalg.norm(options.gravity))


def set_gravity(model: mujoco.MjModel, strength: float) -> None:
    """Down is where the model's own gravity points, or else -z."""
    if strength != gravity_of(model.opt):
        down = model.opt.gravity if model.opt.gravity.any() else np.array([0, 0, -1.0])
        model.opt.gravity = down / np.linalg.norm(down) * strength
        model.opt.disableflags &= ~NO_GRAVITY
