"""Every chosen part on every chosen task, as tables."""

import platform
from collections.abc import Iterator, Sequence
from functools import partial

import mujoco

from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import choose
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.runs.train import find_trainer
from dadp_bench.speed import agents, limit, scaling, simulation
from dadp_bench.speed.timing import Comparison, comparison_table

OF_ANY_TASK = {
    "peers": simulation.against_peers,
    "limit": limit.against_limit,
    "single": simulation.single_environment,
    "growth": scaling.growth,
}
OF_SHIPPED_DADP = {
    "acting": agents.acting,
    "eval": agents.whole_evaluation,
    "exported": agents.exported,
}
PARTS = *OF_ANY_TASK, *OF_SHIPPED_DADP, "training", "startup"


def speed_report(
    tasks: Sequence[Task],
    parts: Sequence[str] | None,
    threads: int,
    rounds: int,
    preset: str,
    device: str,
) -> Iterator[str]:
    chosen = {choose("part", part, PARTS) for part in parts or PARTS}
    if "training" in chosen:  # Or a mistake would show only after the other parts.
        from dadp_bench.kit.device import checked_device

        checked_device(device)
        find_trainer("dadp").preset(preset, tasks[0].name, {})
    machine = f"{platform.machine()}, {threads} threads"
    yield f"{machine}, MuJoCo {mujoco.__version__}, median of {rounds}"
    for task in tasks:
        possible = dict(OF_ANY_TASK)
        if chosen & {*OF_SHIPPED_DADP} and agents.ships_dadp(task):
            possible |= OF_SHIPPED_DADP
        if task.has_experts:
            possible["training"] = partial(agents.training, preset=preset, device=device)
        measures = [measure for part, measure in possible.items() if part in chosen]
        comparisons: list[Comparison] = []
        with progress_bar(len(measures), task.name, "part", show=bool(measures)) as bar:
            for measure in measures:
                comparisons += measure(task, threads, rounds)
                bar.update()
        if comparisons:
            yield f"\n{task.name}\n{comparison_table(comparisons)}"
    if "startup" in chosen:
        yield f"\nStart-up\n{comparison_table(list(agents.start_up(rounds)))}"
