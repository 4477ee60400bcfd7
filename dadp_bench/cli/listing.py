"""`list`."""

import sys

from dadp_bench.plumbing.errors import InputError


def list_everything() -> None:
    """List the environments, parameters, suites and agents."""
    from dadp_bench.core import registry
    from dadp_bench.core.parameter import summarised
    from dadp_bench.envs.contract import working_task
    from dadp_bench.players.installed import AGENTS, TRAINERS, registered
    from dadp_bench.plumbing.text import text_table

    tasks, problems = [], []
    for name in registry.task_names():
        try:
            tasks.append(task := working_task(name))
        except InputError as error:
            problems.append(str(error))
            continue
        ids = [
            [
                registry.env_id(name, split.name, task.card.version),
                split.role,
                len(split.domains) or "drawn",
            ]
            for split in task.splits.values()
        ]
        parameters = [
            [
                label,
                one.meaning,
                one.unit,
                f"{one.nominal:g}",
                *map(_range, (task.ranges.get(one.name), one.sound)),
            ]
            for label, one in summarised(task.known.values()).items()
        ]
        headers = [
            f"{name} parameter",
            "meaning",
            "unit",
            "nominal",
            "training range",
            "sound range",
        ]
        print(text_table(ids, ["environment", "role", "bodies"], labels=2), end="\n\n")
        print(text_table(parameters, headers, labels=3), end="\n\n")
    for suite in dict.fromkeys([*registry.suites(), *map(registry.suite_of, tasks)]):
        print(f"Suite {suite.name} {suite.version}: {', '.join(suite.tasks)}")
    scored = [task.name for task in tasks if task.has_experts]
    print(f"Scored tasks, with experts and datasets: {', '.join(scored)}")
    print(f"Agents: {', '.join(registered(AGENTS))}")
    print(f"Trainable: {', '.join(registered(TRAINERS))}")
    for problem in [*registry.ignored, *problems]:
        print(problem, file=sys.stderr)


def _range(bounds: tuple[float, float] | None) -> str:
    return f"{bounds[0]:g} to {bounds[1]:g}" if bounds else "-"
