"""`new`: write a task that runs at once."""

import json
import keyword
import math
import shutil
import tempfile
from pathlib import Path
from typing import Any

import gymnasium
import jinja2
import mujoco

from dadp_bench.core.folders import CARD, CLASS
from dadp_bench.core.registry import check_new_name
from dadp_bench.envs.gym_task import make_checked, model_of
from dadp_bench.envs.mujoco.base import Base
from dadp_bench.envs.mujoco.factors import MASS_SCALE, Factors
from dadp_bench.envs.mujoco.robot import read_robot, resting_pose
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.signatures import signature_of
from dadp_bench.scaffold.model_files import copy_model

STEP_SECONDS, HORIZON = 0.02, 500
SPREAD = 1.4
"""Each training range runs from the nominal value over this to that value times this."""
COLLAPSE_SECONDS, COLLAPSED, FALLEN = 3, 0.4, 0.6
"""A robot that sinks below the first share of its height when left alone falls at the second."""


def new(
    name: str, out: str | Path, *, mjcf: str | Path | None = None, gym: str | None = None
) -> Path:
    """Write a task's folder, and return it. `register_task` opens it.

    Args:
        name: Of the task, in letters and digits.
        out: The folder, which must not exist.
        mjcf: A robot's MJCF file. It is copied, with what it includes and its meshes.
        gym: Or else the id of a Gymnasium environment with flat `Box` spaces.
    """
    out = Path(out)
    if (mjcf is None) == (gym is None):
        raise InputError("Give either --mjcf, a robot's file, or --gym, an environment's id.")
    check_new_name(name)
    if out.exists() or out.is_symlink():
        raise InputError(f"{out} exists, and is left as it is. Choose another --out.")
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, "task")
        facts = _gym_facts(str(gym)) if mjcf is None else _robot_facts(Path(mjcf), draft)
        kind = name[0].upper() + name[1:]
        is_taken = keyword.iskeyword(kind) or kind in ("RobotTask", "GymTask", "Parameter")
        facts |= {"name": name, "kind": f"My{kind}" if is_taken else kind}
        write_text(draft / CLASS, _filled("gym.py" if mjcf is None else "robot.py", facts))
        write_text(draft / CARD, _filled(CARD, facts))
        shutil.copytree(draft, out)
    return out


def _filled(template: str, facts: dict[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["quoted"] = lambda text: json.dumps(text, ensure_ascii=False)
    return environment.get_template(f"{template}.j2").render(facts)


def _around(nominal: float) -> list[float]:
    return sorted(float(f"{nominal * factor:.2g}") for factor in (1 / SPREAD, SPREAD))


def _model_facts(model: mujoco.MjModel, motors: int) -> dict[str, Any]:
    factors = (one.name for one in Factors(model).parameters if one is not MASS_SCALE)
    ranges = {name: _around(1) for name in factors}
    return {"ranges": ranges, "motors": motors if model.nactuator == motors else 0}


def _robot_facts(path: Path, folder: Path) -> dict[str, Any]:
    """From the copy in `folder`, which so proves to be complete."""
    copied = copy_model(path, folder / "model")
    try:
        model = read_robot(copied)
    except InputError as error:
        cause = str(error).replace(str(copied), str(path))
        raise InputError(cause.replace(str(copied.parent), str(path.parent))) from None
    base = Base(model)
    return _model_facts(model, model.nu) | {
        "model_file": copied.relative_to(folder).as_posix(),
        "horizon": HORIZON,
        "frame_skip": max(1, round(STEP_SECONDS / model.opt.timestep)),
        "lowest_height": _lowest_height(model, base),
        "travels": base.along(0) is not None,
    }


def _lowest_height(model: mujoco.MjModel, base: Base) -> float | None:
    data = mujoco.MjData(model)
    data.qpos = resting_pose(model)
    mujoco.mj_kinematics(model, data)
    standing = float(data.xpos[base.body, 2])
    data.qvel = 0.01  # Or else it might balance.
    mujoco.mj_step(model, data, min(10_000, round(COLLAPSE_SECONDS / model.opt.timestep)))
    collapses = base.along(2) and 0 <= data.xpos[base.body, 2] < COLLAPSED * standing
    return float(f"{FALLEN * standing:.2g}") if collapses else None


def _gym_facts(gym_id: str) -> dict[str, Any]:
    env = make_checked(gym_id)
    model, spec = model_of(env), env.unwrapped.spec
    assert spec is not None and env.action_space.shape
    env.close()
    facts: dict[str, Any] = {"gym_id": gym_id, "keywords": {}, "horizon": _horizon(gym_id)}
    if model is not None:  # Such an environment's keywords weigh its rewards.
        return facts | _model_facts(model, env.action_space.shape[0])
    arguments = signature_of(type(env.unwrapped)).parameters.values()
    defaults = {one.name: one.default for one in arguments} | spec.kwargs
    keywords = {
        name: value
        for name, value in defaults.items()
        if isinstance(value, float) and math.isfinite(value) and value
    }
    ranges = {name: _around(value) for name, value in keywords.items()}
    return facts | {"keywords": keywords, "ranges": ranges, "motors": 0}


def _horizon(gym_id: str) -> int:
    env = gymnasium.make(gym_id, disable_env_checker=True)
    env.close()
    return (env.spec and env.spec.max_episode_steps) or HORIZON
