"""Learning from a task's expert, and learning to be one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dadp_bench.core.registry import get_task
from dadp_bench.core.wiring import plainly_wired
from dadp_bench.experts.policy import expert_of
from dadp_bench.experts.teacher import Teacher
from dadp_bench.experts.weights import Expert
from dadp_bench.protocol.agent import TaskInfo, task_info


def training_expert(task: str | TaskInfo) -> Expert:
    """The expert as training may use it: no part of it has learned on a tuning or test body."""
    return expert_of(get_task(task_info(task).name), training_only=True)


def training_bodies(task: str | TaskInfo, plain_wiring: bool = False) -> list[dict[str, Any]]:
    """The parameters of each `IID` body. One that changes is listed before and after."""
    own = get_task(task_info(task).name)
    bodies = [dict(end) for body in own.training.domains for end in dict.fromkeys(body.ends)]
    return [plainly_wired(own.shifts, body) for body in bodies] if plain_wiring else bodies  # type: ignore[arg-type]


def teacher_agent(
    task: str | TaskInfo, weights: Mapping[str, np.ndarray], settings: dict[str, Any]
) -> Teacher:
    """An agent that `experts adopt` takes. `docs/experts.md` lists its weights."""
    return Teacher(get_task(task_info(task).name), weights, settings)
