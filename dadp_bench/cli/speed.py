"""`speed`."""

import platform

from dadp_bench.cli.options import (
    Arguments,
    Commands,
    add_command,
    add_list,
    add_threads,
    at_least,
    chosen_tasks,
)
from dadp_bench.cores import usable_cores
from dadp_bench.envs.registry import SCORED_TASKS, TASKS
from dadp_bench.errors import choose

PARTS = ("peers", "limit", "single", "acting", "eval", "training", "growth", "startup")
WITHOUT_AGENTS = {"peers", "limit", "single", "growth"}
"""The parts that a task with no shipped DADP can run."""


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "speed", run_speed)
    add_list(parser, "--task", "T", "(default: all)")
    add_list(parser, "--only", "PART", f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--rounds", type=at_least(1), default=3, metavar="N", help="of each measure (3)"
    )
    add_threads(parser)


def run_speed(arguments: Arguments) -> None:
    """Measure speed beside the peers and the physics limit."""
    import mujoco

    from dadp_bench.progress import progress_bar
    from dadp_bench.speed import agents, scaling, simulation
    from dadp_bench.speed.timing import Comparison, comparison_table

    chosen = {choose("part", part, PARTS) for part in arguments.only or PARTS}
    tasks, threads, rounds = (
        chosen_tasks(arguments.task or list(TASKS)),
        usable_cores(arguments.threads),
        arguments.rounds,
    )
    by_part = {
        "peers": simulation.against_peers,
        "limit": simulation.against_limit,
        "single": simulation.single_environment,
        "acting": agents.acting,
        "eval": agents.whole_evaluation,
        "training": agents.training,
        "growth": scaling.growth,
    }
    print(
        f"{platform.machine()}, {threads} threads, MuJoCo {mujoco.__version__}, median of {rounds}"
    )
    for task in tasks:
        possible = chosen if task in SCORED_TASKS else chosen & WITHOUT_AGENTS
        measures = [measure for part, measure in by_part.items() if part in possible]
        if not measures:
            continue
        comparisons: list[Comparison] = []
        with progress_bar(len(measures), task, "part") as bar:
            for measure in measures:
                comparisons += measure(task, threads, rounds)
                bar.update()
        print(f"\n{task}\n{comparison_table(comparisons)}", flush=True)
    if "startup" in chosen:
        print(f"\nStart-up\n{comparison_table(list(agents.start_up(rounds)))}")
