"""The options of a model that the benchmark sets, and those that it must refuse."""

from collections.abc import Collection

import mujoco

from dadp_bench.plumbing.errors import InputError

ON_DEMAND = {
    mujoco.mjtStage.mjSTAGE_VEL: {"subtree_linvel", "subtree_angmom"},
    mujoco.mjtStage.mjSTAGE_ACC: {"cacc", "cfrc_int", "cfrc_ext"},
}
"""Fields that MuJoCo computes only if a sensor of that stage may need them."""
NEVER_COMPUTED = {"qfrc_inverse", "solver_fwdinv"}
HIDDEN_STATE = {"sleep": mujoco.mjtEnableBit.mjENBL_SLEEP, "ipc": mujoco.mjtEnableBit.mjENBL_IPC}
LAYOUT = (
    *("nq", "nv", "na", "nu", "nbody", "njnt", "ngeom", "nsite", "ncam", "nlight", "ntendon"),
    *("nwrap", "neq", "nmocap", "nsensordata", "nuserdata", "nbvh", "nC", "nD", "ntree"),
    *("nactuator", "nout", "nsensor", "nhistory", "nplugin", "npluginstate", "nplastic"),
    *("nJmom", "nJten", "nflex", "nflexvert", "nflexedge", "nflexelem", "nbvhdynamic", "ncap"),
)
"""The sizes that shape an MjData, which serves one body after another."""


def prepare(spec: mujoco.MjSpec, read: Collection[str]) -> None:
    """Make a step depend on the saved state alone, and compute every field that is `read`."""
    options, no_sensors = spec.option, mujoco.mjtDisableBit.mjDSBL_SENSOR.value
    options.disableflags |= mujoco.mjtDisableBit.mjDSBL_WARMSTART
    for name, flag in HIDDEN_STATE.items():
        if options.enableflags & flag:
            raise InputError(
                f"The model's flag `{name}` keeps state that cannot be saved or reset. Disable it."
            )
    if never := NEVER_COMPUTED.intersection(read):
        raise InputError(f"A step does not compute {min(never)}. Take it out of `derived_fields`.")
    if "sensordata" in read and options.disableflags & no_sensors:
        raise InputError("The task reads sensordata, but the model's flag `sensor` disables it.")
    if "energy" in read:
        options.enableflags |= mujoco.mjtEnableBit.mjENBL_ENERGY
    for stage, fields in ON_DEMAND.items():
        if fields.intersection(read):  # With no numbers of its own, it leaves sensordata as it is.
            spec.add_sensor(type=mujoco.mjtSensor.mjSENS_USER, needstage=stage, dim=0)
            options.disableflags &= ~no_sensors


def layout_of(model: mujoco.MjModel) -> dict[str, object]:
    """What all bodies of a task must share. A plug-in reads its settings once for each MjData."""
    sizes = tuple(getattr(model, size) for size in LAYOUT)
    return {"parts and joints": sizes, "plug-in settings": model.plugin_attr.tobytes()}


def out_of_memory(cause: str) -> InputError:
    return InputError(
        f"MuJoCo ran out of memory ({cause}). Raise <size memory=...> in the model, or give this "
        "process more memory."
    )
