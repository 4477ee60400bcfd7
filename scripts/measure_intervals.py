"""Print how often the 95% intervals err: python scripts/measure_intervals.py

Each three-seed entry gives, for each task and ranked split, the variance of its scores between
seeds, between units (bodies or start states), and of the rest. A trial draws two methods with those
variances and equal means, on the same units. Half of a unit's variance is shared by the two.
"""

import argparse
from collections import defaultdict

import numpy as np

from dadp_bench.leaderboard.entry import Entry, load_entries
from dadp_bench.leaderboard.folder import shipped_folder
from dadp_bench.plumbing.text import text_table
from dadp_bench.scores.scored import MIN_SEEDS
from dadp_bench.scores.statistics import Summary


def two_methods(table: np.ndarray, trials: int, rng: np.random.Generator) -> np.ndarray:
    """(trials, 2, seeds, units) with a mean of 0, and the variances of `table` (seeds, units)."""
    seeds, units = table.shape
    rest = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    residual = np.square(rest).sum() / ((seeds - 1) * (units - 1))
    by_seed = max(table.mean(axis=1).var(ddof=1) - residual / units, 0)
    by_unit = max(table.mean(axis=0).var(ddof=1) - residual / seeds, 0)
    parts = (
        (by_seed, (2, seeds, 1)),
        (by_unit / 2, (1, 1, units)),
        (by_unit / 2, (2, 1, units)),
        (residual, (2, seeds, units)),
    )
    draws = [rng.normal(0, np.sqrt(variance), (trials, *shape)) for variance, shape in parts]
    return sum(draws, np.zeros(1))


def error_rates(
    entry: Entry, split: str, trials: int, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """For each task and the mean: the percent of intervals that cover, and of false verdicts."""
    summary, drawn = entry.summary(split), {}
    assert summary is not None
    for task, sample in summary.samples.items():
        table = entry.scores[task, split].mean(axis=1 if sample.over_starts else 2)
        drawn[task] = two_methods(table, trials, rng)[..., None]
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    for trial in range(trials):
        first, second = (
            Summary.of({task: own[trial, method] for task, own in drawn.items()})
            for method in (0, 1)
        )
        for task in drawn:
            counts[task] += (
                not first.on(task).excludes_zero,
                first.lead_over(second, task).excludes_zero,
            )
        counts[f"Mean of `{entry.suite.name}`"] += (
            not first.mean.excludes_zero,
            first.lead_over(second).excludes_zero,
        )
    return {name: 100 * count / trials for name, count in counts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials, rng = parser.parse_args().trials, np.random.default_rng(0)
    rates = defaultdict(list)
    for entry in load_entries(shipped_folder()):
        for split in entry.suite.ranked_splits if entry.seeds >= MIN_SEEDS else ():
            for name, found in error_rates(entry, split, trials, rng).items():
                rates[name].append(found)
    rows = []
    for name, cases in rates.items():
        covered, false = np.transpose(cases)
        figures = covered.min(), covered.mean(), false.max(), false.mean()
        rows.append([name, *(f"{figure:.1f}%" for figure in figures)])
    headers = ["Interval of", "Covers: least", "Mean", "False verdicts: most", "Mean"]
    print(text_table(rows, headers, labels=1, style="pipe"))


if __name__ == "__main__":
    main()
