"""`evaluate`: score an agent that is at hand, in whatever form."""

import inspect
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dadp_bench.core.bodies import CustomDomains
from dadp_bench.core.registry import select
from dadp_bench.core.suite import BODIES
from dadp_bench.players.installed import agent_name, make_agent
from dadp_bench.plumbing.errors import InputError
from dadp_bench.portable.file import is_policy_file, release
from dadp_bench.protocol.agent import Agent, TaskInfo, task_info
from dadp_bench.protocol.episodes import DEFAULT_SLOTS
from dadp_bench.protocol.evaluation import evaluate_task
from dadp_bench.protocol.merge import merge_results
from dadp_bench.protocol.policy import agent_label, as_agent
from dadp_bench.protocol.result import Result

Tasks = str | TaskInfo | Sequence[str | TaskInfo]


def evaluate(
    agent: Any,
    task: Tasks | None = None,
    splits: str | Sequence[str] | None = None,
    protocol: str = "quick",
    seed: int = 0,
    *,
    domains: CustomDomains | None = None,
    suite: str | None = None,
    name: str | None = None,
    train_seed: int | None = None,
    slots: int = DEFAULT_SLOTS,
    threads: int | None = None,
    progress: bool = True,
) -> Result:
    """Score an agent on one task or several.

    Args:
        agent: An `Agent`, a `Policy` or its step, a function of the observation, a
            Stable-Baselines3 model, or a name as for `eval --agent`. For tasks that each need their
            own, a mapping from task to agent, or a factory whose first argument is named `task`.
        task: A task's name, or a list of them. By default Walker2d, or the mapping's tasks.
        splits: By default the suite's ranked ones, IID and OOD, or none with `domains`.
        protocol: "quick", "standard" or "paper". The task sets the episodes per body of each.
        seed: Fixes the start states, and the seed that the agent is given.
        domains: Bodies of your own, scored as the split `Custom` in raw returns. Those that
            cannot be simulated soundly are listed in the result's `unsound` instead.
        suite: The suite that the result counts for. By default, the task's own.
        name: The agent's name in the result. By default, its class's.
        train_seed: Which training run this is. By default what `agent.describe()` says, or 0.
        slots: The most episodes to run at once.
        threads: Physics threads. By default, the cores that this process may use.
        progress: Whether to show a progress bar.
    """
    if task is None:
        task = list(agent) if isinstance(agent, Mapping) else BODIES.tasks[0]
    names = [task_info(one).name for one in (task if isinstance(task, list | tuple) else [task])]  # type: ignore[arg-type]
    if not names:
        raise InputError("Name at least one task.")
    chosen, tasks = select(names, suite)
    agents = {one.name: agent_for(agent, task_info(one)) for one in tasks}
    name = name or name_for(agent, agents[tasks[0].name])
    results = []
    for own_task, own in agents.items():
        results.append(
            evaluate_task(
                own,
                own_task,
                splits,
                protocol,
                seed,
                domains=domains,
                suite=f"{chosen.name}@{chosen.version}",
                name=name,
                train_seed=train_seed,
                slots=slots,
                threads=threads,
                progress=progress,
            )
        )
        release(own)
    return merge_results(results)


def agent_for(given: Any, task: TaskInfo, checkpoint: str | Path | None = None) -> Agent:
    """From any of the forms that `evaluate` takes."""
    if isinstance(given, Mapping):
        by_task = {task_info(key).name: value for key, value in given.items()}
        if task.name not in by_task:
            raise InputError(f"No agent is given for {task.name}. Add one, or leave the task out.")
        given = by_task[task.name]
    if isinstance(given, str | Path):
        return make_agent(str(given), task, checkpoint)
    if _is_factory(given):
        return as_agent(given(task, checkpoint=Path(checkpoint)) if checkpoint else given(task))
    if checkpoint:
        raise InputError("A checkpoint needs the agent's name or factory, not a finished agent.")
    return as_agent(given)


def name_for(given: Any, agent: Agent) -> str:
    named = isinstance(given, str) and not is_policy_file(given)
    return agent_name(given) if named else agent_label(agent)


def _is_factory(given: Any) -> bool:
    is_function = inspect.isfunction(given) or inspect.ismethod(given) or inspect.isclass(given)
    return is_function and [*inspect.signature(given).parameters][:1] == ["task"]
