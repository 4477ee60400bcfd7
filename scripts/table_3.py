"""The paper's Table 3 under Meta-DT's own protocol. It writes the scores to results/.

That protocol aims at the best return in each test body's own data. So the agent's demonstration is
the best of as many episodes as a training body has.
"""

import argparse
import functools
import itertools
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from pages.table_3 import DATA_RETURNS, RESULTS, SPLIT, VARIANTS

import dadp_bench
from dadp_bench.core.domain import Domain
from dadp_bench.core.suite import META
from dadp_bench.datasets.catalog import main_dataset, make_plan
from dadp_bench.experts.demonstrations import demonstrator
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.text import csv_table
from dadp_bench.protocol.agent import Demonstration
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.evaluation import Conditions, evaluate_task
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.starts import starts_for

LAG = 32


@functools.cache
def data_of_test_bodies(name: str) -> dict[Domain, list[Demonstration]]:
    """What the task's dataset would hold for each test body."""
    task = dadp_bench.get_task(name)
    bodies, count = task.splits[SPLIT].domains, make_plan(main_dataset(task)).episodes
    starts, noise = starts_for(bodies, count, "table-3"), task.card.datasets.noise
    found: dict[Domain, list[Demonstration]] = {body: [] for body in bodies}
    for episode in run_episodes(demonstrator(task), starts, action_noise=noise):
        found[episode.start.domain].append(episode.demonstration)
    return found


def best_episodes(bodies: Sequence[Domain], *_: object) -> dict[Domain, Demonstration]:
    data = data_of_test_bodies(bodies[0].task.name)
    return {body: max(data[body], key=lambda one: one.episode_return) for body in bodies}


def measure(variant: str, task: str, seed: int, runs: Path) -> Result:
    fits = dadp_bench.get_task(task).horizon > LAG
    settings = {"encoder.lag": LAG if fits else "inf"} if variant == "lagged" else {}
    folder = runs / "meta-dt" / variant / task.lower() / f"seed-{seed}"  # As in a sweep.
    dadp_bench.train("meta-dt", task, folder, seed=seed, settings=settings)
    agent = dadp_bench.make_agent("meta-dt-demonstration", task, folder)
    conditions = Conditions(splits=SPLIT, protocol="standard")
    return evaluate_task(agent, task, conditions, "meta-dt", demonstrate=best_episodes)


def write_data_returns() -> None:
    rows = []
    for task in META.tasks:
        returns = [
            [one.episode_return for one in own] for own in data_of_test_bodies(task).values()
        ]
        mean, best = (round(fmean(map(over, returns)), 2) for over in (fmean, max))
        rows.append({"task": task, "mean": mean, "best": best})
    write_text(DATA_RETURNS, csv_table(rows) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", nargs="*", choices=VARIANTS, default=VARIANTS)
    parser.add_argument("--seed", nargs="*", type=int, default=[0, 1, 2])
    parser.add_argument("--runs", type=Path, default=Path("runs/meta"))
    given = parser.parse_args()
    write_data_returns()
    for variant in given.variant:
        runs = itertools.product(given.seed, META.tasks)
        scored = [measure(variant, task, seed, given.runs) for seed, task in runs]
        dadp_bench.submit(scored, RESULTS, name=variant, overwrite=True)


if __name__ == "__main__":
    main()
