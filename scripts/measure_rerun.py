"""Print how often the re-run's test errs: python scripts/measure_rerun.py

The episodes of each three-seed entry of `bodies` stand for its policies. A trial draws an entry
from them, perhaps inflates it, and draws as many rounds of a re-run as the test asks for.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from dadp_bench.core.suite import BODIES
from dadp_bench.leaderboard.claims import Scores, judge
from dadp_bench.leaderboard.entry import Entry, load_entries
from dadp_bench.leaderboard.folder import shipped_folder
from dadp_bench.plumbing.text import text_table
from dadp_bench.scores.scored import MIN_SEEDS

POINTS = 4
"""By which a forger raises the mean over tasks, on OOD."""


def drawn(entry: Entry, split: str, seeds: int, rng: np.random.Generator) -> Scores:
    """Resampled episodes, spread out to the variance that they are a sample of."""
    scores = {}
    for task in entry.suite.tasks:
        own = entry.scores[task, split][:seeds]
        mean, count = own.mean(axis=2, keepdims=True), own.shape[2]
        picked = np.take_along_axis(own, rng.integers(count, size=own.shape), axis=2)
        scores[task] = mean + (picked - mean) * np.sqrt(count / (count - 1))
    return scores


def everywhere(scores: Scores) -> Scores:
    return {task: own + POINTS for task, own in scores.items()}


def in_the_noisiest_task(scores: Scores) -> Scores:
    noisiest = max(scores, key=lambda task: scores[task].var(axis=2).mean() / scores[task].size)
    return {**scores, noisiest: scores[noisiest] + POINTS * len(scores)}


def refused(
    entry: Entry, seeds: int, forge: Callable[[Scores], Scores] | None, rng: np.random.Generator
) -> bool:
    """An honest entry is tried on every split. A forgery counts only if its own split shows it."""
    splits = ["OOD"] if forge else dict.fromkeys(split for _, split in entry.scores)
    plays = [partial(drawn, entry, split, seeds, rng) for split in splits]
    return any(judge(forge(play()) if forge else play(), play)[1] for play in plays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials, rng = parser.parse_args().trials, np.random.default_rng(0)
    cases = {
        "Honest, 3 seeds": (3, None),
        "Honest, 1 seed": (1, None),
        f"{POINTS} points on every task": (3, everywhere),
        "All on the noisiest task": (3, in_the_noisiest_task),
    }
    shipped = load_entries(shipped_folder())
    entries = [one for one in shipped if one.seeds >= MIN_SEEDS and one.suite == BODIES]
    rows = []
    for label, case in cases.items():
        rates = [
            100 * np.mean([refused(one, *case, rng) for _ in range(trials)]) for one in entries
        ]
        rows.append([label, *(f"{pick(rates):.1f}%" for pick in (min, np.mean, max))])
    headers = ["Entry", "Refused: least", f"Mean of {len(entries)} agents", "Most"]
    print(text_table(rows, headers, labels=1, style="pipe"))


if __name__ == "__main__":
    main()
