"""`adopt_teacher`: a trained policy that is told the body becomes a task's experts."""

from typing import Any

from dadp_bench.core.references import Reference
from dadp_bench.core.task import Task
from dadp_bench.envs.contract import working_task
from dadp_bench.experts.train import check_vacant, install_experts, measured
from dadp_bench.plumbing.errors import InputError

EPISODES, FEW_EPISODES = 20, 4
"""For each body's references. Few do where the task has `bounds`, since no score rests on them."""


def adopt_teacher(
    task: str | Task, teacher: Any, threads: int | None = None
) -> dict[str, list[Reference]]:
    """Make a policy that is told the body the task's experts, and measure their references.

    `teacher` is what `load_agent` gives for the preset `teacher` of `rma`.
    """
    task = working_task(task)
    check_vacant(task)
    if not hasattr(teacher, "as_teacher"):
        raise InputError(
            "This policy is not told the body, so it cannot teach. Train one that is, with "
            "`dadp-bench train --agent rma --preset teacher`."
        )
    weights, episodes = teacher.as_teacher(), FEW_EPISODES if task.card.bounds else EPISODES
    references, text = measured(task, weights, episodes, threads)
    install_experts(task, references, text, weights)
    return references
