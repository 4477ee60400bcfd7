"""Print the errors of `Fresh`'s references and of its test: python scripts/measure_fresh.py

A trial of an entry draws its fresh bodies, and its episodes on `OOD`, from those of its re-run.
"""

import argparse

import numpy as np
from memoriser import memoriser

from dadp_bench import TASKS, Result, evaluate, get_task, task_info
from dadp_bench.core.suite import OURS
from dadp_bench.experts.fresh_bounds import plays_for_bounds
from dadp_bench.leaderboard.claims import Scores
from dadp_bench.leaderboard.entry import load_entries
from dadp_bench.leaderboard.folder import shipped_folder
from dadp_bench.leaderboard.overfit import overfit
from dadp_bench.plumbing.text import text_table
from dadp_bench.protocol.estimated import left_out_errors
from dadp_bench.protocol.fresh import BODIES, FRESH, fresh_bodies
from dadp_bench.protocol.scoring import normalized_array

TRIALS = 1000
CHEATS_SEEDS = 2


def reference_errors() -> str:
    rows = []
    for task in (get_task(name) for suite in OURS for name in suite.tasks):
        if task.card.bounds:
            continue
        errors, listed = left_out_errors(task), {body.values for body in task.scored}
        figures = f"{np.sqrt(np.square(errors).mean()):.1f}", f"{errors.mean():+z.1f}"
        if not (task.lender() or fresh_bodies(task, 0)[0].values in listed):
            rows.append([task.name, "played" if plays_for_bounds(task) else "estimated", *figures])
    headers = ["Task", "References", "The estimate's error", "Its bias"]
    return text_table(rows, headers, labels=2, style="pipe")


def percent_caught(listed: Scores, fresh: Scores, rng: np.random.Generator) -> float:
    caught = 0
    for _ in range(TRIALS):
        known, new = {}, {}
        for task, own in listed.items():
            known[task] = np.take_along_axis(own, rng.integers(own.shape[2], size=own.shape), 2)
            count = fresh[task].shape[1]
            new[task] = fresh[task][:, rng.integers(count, size=min(count, BODIES))]
        caught += overfit(known, new) is not None
    return 100 * caught / TRIALS


def cheats_scores() -> tuple[Scores, Scores]:
    listed, fresh = {}, {}
    for task in TASKS:
        policy = memoriser(task_info(task))
        rounds = [("OOD", 0), *((FRESH, seed) for seed in range(CHEATS_SEEDS))]
        results = (evaluate(policy, task, split, "standard", seed) for split, seed in rounds)
        episodes = (result.episodes for result in results if isinstance(result, Result))
        listed[task], *others = map(normalized_array, episodes)
        fresh[task] = np.concatenate(others, axis=1)
    return listed, fresh


def test_errors() -> str:
    rng, rates = np.random.default_rng(0), []
    for entry in load_entries(shipped_folder()):
        if not entry.control:
            fresh = {task: entry.scores[task, FRESH] for task in entry.suite.tasks}
            listed = {task: entry.scores[task, "OOD"][: len(own)] for task, own in fresh.items()}
            rates.append(percent_caught(listed, fresh, rng))
    rows = [
        [f"Our {len(rates)} agents' entries, in the mean", "", "", f"{np.mean(rates):.2f}%"],
        ["The one that is caught most", "", "", f"{max(rates):.1f}%"],
    ]
    cheat = cheats_scores()
    for tasks in (TASKS, *([task] for task in TASKS[:2])):
        listed, fresh = ({task: own[task] for task in tasks} for own in cheat)
        means = (f"{np.mean([x.mean() for x in own.values()]):.1f}" for own in (listed, fresh))
        where = "`bodies`" if len(tasks) > 1 else f"{tasks[0]} alone"
        rows.append(
            [f"The cheat, on {where}", *means, f"{percent_caught(listed, fresh, rng):.1f}%"]
        )
    return text_table(rows, ["Policy", "`OOD`", "`Fresh`", "Caught"], labels=1, style="pipe")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(reference_errors(), test_errors(), sep="\n\n")
