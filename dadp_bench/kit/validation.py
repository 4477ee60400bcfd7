"""Scoring a policy on the tuning split while it trains."""

from collections.abc import Callable
from typing import Any

from dadp_bench.core.registry import get_task, task_names
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.agent import TaskInfo
from dadp_bench.runs.evaluate import evaluate


def validator(agent: Any, task: str | TaskInfo) -> Callable[[], float]:
    """A function that gives the agent's present score on `Val`, under `quick`."""
    split = tuning_split(task)

    def validate() -> float:
        return evaluate(agent, task, split, progress=False).scores[0].headline

    return validate


def tuning_split(task: str | TaskInfo) -> str:
    if isinstance(task, TaskInfo) and task.name not in task_names():
        raise InputError(f"{task.name} has no task to be validated on. Train without validation.")
    own = get_task(task if isinstance(task, str) else task.name)
    for split in own.scored_splits.values():
        if split.role == "tune":
            return split.name
    raise InputError(f"{own.name} has no split with the role `tune`. Add one, or do not validate.")
