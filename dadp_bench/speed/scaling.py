"""Time and peak memory at ten times the slots and ten times the episodes."""

import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor

from dadp_bench.core.task import Task
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.experts.measure import outcomes
from dadp_bench.speed.simulation import SLOTS, STEPS, best_player, random_actions, step_through
from dadp_bench.speed.timing import Comparison

GROWTH = 10
NOISE_MARGIN = 1.1
"""Exactly linear work scatters around tenfold, so the bound on time leaves it this much room."""


def _slots(task: Task, threads: int, factor: int) -> None:
    env = DomainVectorEnv(factor * SLOTS, task, num_threads=threads)
    env.reset(seed=0)
    step_through(env, random_actions(task, STEPS, env.num_envs))


def _episodes(task: Task, threads: int, factor: int) -> None:
    outcomes(best_player(task), task.training.domains, factor, "speed", threads)


def _cost(work: Callable[..., None], *arguments: object) -> tuple[float, float]:
    """Seconds, and the process's peak MB."""
    import resource

    began = time.perf_counter()
    work(*arguments)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - began, peak / (2**20 if sys.platform == "darwin" else 2**10)


def growth(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    if sys.platform == "win32":  # It has neither `resource` nor a fork server.
        return
    # A process for each run, forked from a small one: peak memory never goes down.
    context = multiprocessing.get_context("forkserver")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for work, count, unit in (
            (_slots, SLOTS, "slots"),
            (_episodes, len(task.training.domains), "episodes"),
        ):
            costs = [
                pool.submit(_cost, work, task, threads, factor).result()
                for _ in range(rounds)
                for factor in (GROWTH, 1)
            ]
            for column, (name, bound) in enumerate((("seconds", NOISE_MARGIN), ("peak MB", 1))):
                values = [cost[column] for cost in costs]
                measure, beside = f"{name} at {GROWTH * count} {unit}", f"{count} {unit}"
                yield Comparison(measure, values[::2], beside, values[1::2], at_most=GROWTH * bound)
