"""The shifts that every MuJoCo task has, as changes to a compiled model."""

import copy

import mujoco
import numpy as np

from dadp_bench.core.parameter import Parameter
from dadp_bench.plumbing.errors import InputError

GRAVITY = Parameter("gravity", "downwards", "m/s²", 9.81, 0, 300, encoding="linear")
MOTOR_STRENGTH = Parameter(
    "motor_strength", "factor on every actuator's force", "", 1.0, 0, 100, encoding="linear"
)
NO_GRAVITY = mujoco.mjtDisableBit.mjDSBL_GRAVITY.value
PROPORTIONAL_GAINS = "mjGAIN_FIXED", "mjGAIN_AFFINE", "mjGAIN_PID", "mjGAIN_SO3"
TRIAL_STEPS = 20


def gravity_of(options: mujoco.MjOption) -> float:
    return 0.0 if options.disableflags & NO_GRAVITY else float(np.linalg.norm(options.gravity))


def set_gravity(model: mujoco.MjModel, strength: float) -> None:
    """Down is where the model's own gravity points, or else -z."""
    if strength != gravity_of(model.opt):
        down = model.opt.gravity if model.opt.gravity.any() else np.array([0, 0, -1.0])
        model.opt.gravity = down / np.linalg.norm(down) * strength
        model.opt.disableflags &= ~NO_GRAVITY


def scale_motors(model: mujoco.MjModel, factor: float) -> None:
    """Every actuator pushes `factor` times as hard, in any state and within its scaled limits."""
    kinds = [
        mujoco.mjtGain(kind).name if plugin < 0 else "plug-in"
        for kind, plugin in zip(model.actuator_gaintype, model.actuator_plugin, strict=True)
    ]
    is_plain = {*kinds} <= {*PROPORTIONAL_GAINS[:2]} and model.actuator_biastype.max(initial=0) <= 1
    original = None if is_plain else copy.copy(model)
    for actuator, kind in enumerate(kinds):
        gain, bias = model.actuator_gainprm[actuator], model.actuator_biasprm[actuator]
        if kind == "mjGAIN_DCMOTOR":
            _scale_dc_motor(gain, bias, model.actuator_dynprm[actuator], factor)
        elif kind == "mjGAIN_MUSCLE":
            for numbers in (gain, bias):  # The peak force or, if that is automatic, its scale.
                numbers[2 if numbers[2] >= 0 else 3] *= factor
        elif kind in PROPORTIONAL_GAINS:  # force = gain * control + bias
            gain[:3] *= factor
            bias[:3] *= factor
        else:
            raise _refusal(model, actuator, "code outside MuJoCo computes its force")
    for limits in (model.actuator_forcerange, model.jnt_actfrcrange, model.tendon_actfrcrange):
        limits *= factor
    if original is not None:
        _check_forces(original, model, factor)


def _scale_dc_motor(
    gain: np.ndarray, bias: np.ndarray, dynamics: np.ndarray, factor: float
) -> None:
    """As `factor` such motors side by side, which keeps the top speed and every time constant."""
    factor = max(factor, 1e-9)
    gain[0] /= factor  # Resistance.
    gain[4:7] *= factor  # The controller's gains.
    bias[[0, 3, 4]] *= factor  # Cogging, sliding friction and static friction.
    dynamics[[1, 3, 5, 6]] *= factor  # Current rate, heat capacity, bristle stiffness and damping.
    dynamics[2] /= factor  # Thermal resistance.


def _check_forces(original: mujoco.MjModel, scaled: mujoco.MjModel, factor: float) -> None:
    """Such actuators have many options, so both models are led through the same motion."""
    wanted, found = factor * _forces(original), _forces(scaled)
    tolerance = 1e-6 * (1 + abs(wanted).max(axis=0))
    wrong = ~(abs(found - wanted) <= tolerance).all(axis=0)
    if wrong.any():
        actuator = np.searchsorted(original.actuator_outadr, wrong.argmax(), side="right") - 1
        raise _refusal(original, int(actuator), "its options make its force follow no factor")


def _forces(model: mujoco.MjModel) -> np.ndarray:
    data, rng, forces = mujoco.MjData(model), np.random.default_rng(0), []
    for _ in range(TRIAL_STEPS):
        data.qpos, data.qvel = model.qpos0, rng.uniform(-0.1, 0.1, model.nv)
        mujoco.mj_integratePos(model, data.qpos, data.qvel, 1)
        data.ctrl = rng.uniform(0, 1, model.nu)
        mujoco.mj_forward(model, data)
        forces.append(data.actuator_force.copy())
        data.act += model.opt.timestep / TRIAL_STEPS * data.act_dot
    return np.array(forces)


def _refusal(model: mujoco.MjModel, actuator: int, cause: str) -> InputError:
    name = model.actuator(actuator).name or f"number {actuator}"
    return InputError(
        f"motor_strength cannot scale the actuator {name}: {cause}. Leave that shift out, or use "
        "one of MuJoCo's own actuators, such as <pid>, without a feedforward input."
    )
