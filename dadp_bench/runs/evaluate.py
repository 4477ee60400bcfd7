"""`evaluate`: score an agent that is at hand, in whatever form."""

from collections.abc import Mapping, Sequence
from typing import Any

from dadp_bench.core.bodies import CustomDomains
from dadp_bench.core.registry import names_several, select_tasks
from dadp_bench.core.suite import BODIES
from dadp_bench.players.resolve import find_players
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.threads import limited_to
from dadp_bench.protocol.agent import TaskInfo, task_info
from dadp_bench.protocol.episodes import DEFAULT_SLOTS
from dadp_bench.protocol.evaluation import Conditions
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.suite_results import SuiteResults, merge_by_suite
from dadp_bench.runs.jobs import jobs_for

Tasks = str | TaskInfo | Sequence[str | TaskInfo]


def evaluate(
    agent: Any,
    task: Tasks | None = None,
    splits: str | Sequence[str] | None = None,
    protocol: str = "quick",
    seed: int = 0,
    *,
    domains: CustomDomains | None = None,
    suite: str | Sequence[str] | None = None,
    name: str | None = None,
    train_seed: int | None = None,
    slots: int = DEFAULT_SLOTS,
    threads: int | None = None,
    progress: bool = True,
    demonstration: bool = False,
) -> Result | SuiteResults:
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
        suite: The suite that the result counts for. By default, the task's own. With several
            or "all", it scores all their tasks by default, and returns a `SuiteResults`.
        name: The agent's name in the result. By default, its class's.
        train_seed: Which training run this is. By default what `agent.describe()` says, or 0.
        slots: The most episodes to run at once.
        threads: Cores to use. By default, all that this process may use.
        progress: Whether to show a progress bar.
        demonstration: Whether one of our agents gets an episode on each test body. An agent that
            is written to take one always gets it.
    """
    if task is None and isinstance(agent, Mapping):
        task = list(agent)
    elif task is None and not names_several(suite):
        task = BODIES.tasks[0]
    typed: Any = [task] if task is not None and not isinstance(task, list | tuple) else task
    names = None if typed is None else [task_info(own).name for own in typed]
    if names == []:
        raise InputError("Name at least one task.")
    conditions = Conditions(
        splits=splits,
        protocol=protocol,
        seed=seed,
        domains=domains,
        slots=slots,
        threads=threads,
        progress=progress,
    )
    tasks = [own.name for own in select_tasks(names, suite)]
    own_name, players = find_players(
        agent, tasks, named=bool(names), train_seed=train_seed, demonstration=demonstration
    )
    with limited_to(threads):
        jobs = jobs_for(name or own_name, players, conditions, suite)
        return merge_by_suite([job.play() for job in jobs], names_several(suite))
