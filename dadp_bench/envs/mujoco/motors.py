"""Making a compiled model's actuators stronger or weaker, and locking their joints."""

import copy

import mujoco
import numpy as np

from dadp_bench.plumbing.errors import InputError

PROPORTIONAL_GAINS = "mjGAIN_FIXED", "mjGAIN_AFFINE", "mjGAIN_PID", "mjGAIN_SO3"
TRIAL_STEPS = 20
ON_JOINT = mujoco.mjtTrn.mjTRN_JOINT.value, mujoco.mjtTrn.mjTRN_JOINTINPARENT.value
ON_TENDON = (mujoco.mjtTrn.mjTRN_TENDON.value,)
LOCK_INERTIA = 1e6


def lock(model: mujoco.MjModel, actuator: int) -> None:
    """A brake stops its joint within about a physics step, wherever that is.

    The damping alone would be unstable, so the joint also gets an inertia to match.
    """
    target, kind = model.actuator_trnid[actuator, 0], model.actuator_trntype[actuator]
    joints = [target] if kind in ON_JOINT else []
    if kind in ON_TENDON:
        path = slice(model.tendon_adr[target], model.tendon_adr[target] + model.tendon_num[target])
        joints = model.wrap_objid[path][model.wrap_type[path] == mujoco.mjtWrap.mjWRAP_JOINT]
    if not len(joints):
        raise InputError(f"Motor {actuator + 1} drives no joint of its own, so none can be locked.")
    dofs = np.isin(model.dof_jntid, joints)
    model.dof_armature[dofs] += LOCK_INERTIA
    model.dof_M0[dofs] += LOCK_INERTIA
    model.dof_damping[dofs] = model.dof_armature[dofs] / model.opt.timestep


def scale_motors(model: mujoco.MjModel, factors: np.ndarray) -> None:
    """Each actuator pushes so many times as hard, in any state and within its scaled limits."""
    kinds = [
        mujoco.mjtGain(kind).name if plugin < 0 else "plug-in"
        for kind, plugin in zip(model.actuator_gaintype, model.actuator_plugin, strict=True)
    ]
    is_plain = {*kinds} <= {*PROPORTIONAL_GAINS[:2]} and model.actuator_biastype.max(initial=0) <= 1
    original = None if is_plain else copy.copy(model)
    for actuator in np.flatnonzero(factors != 1).tolist():
        kind, factor = kinds[actuator], factors[actuator]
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
    model.actuator_forcerange *= factors[:, None]
    for limits, on in ((model.jnt_actfrcrange, ON_JOINT), (model.tendon_actfrcrange, ON_TENDON)):
        targets = np.where(np.isin(model.actuator_trntype, on), model.actuator_trnid[:, 0], -1)
        for target in np.flatnonzero(
            limits.any(axis=1)
        ):  # A limit that several share follows the strongest.
            limits[target] *= max(factors[targets == target], default=factors.max())
    if original is not None:
        _check_forces(original, model, np.repeat(factors, model.actuator_outnum))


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


def _check_forces(original: mujoco.MjModel, scaled: mujoco.MjModel, factors: np.ndarray) -> None:
    """Such actuators have many options, so both models are led through the same motion."""
    wanted, found = factors * _forces(original), _forces(scaled)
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
