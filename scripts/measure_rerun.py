"""Print how often the re-run's test of claims errs: python scripts/measure_rerun.py

The episodes of each three-seed entry stand for its policies. A trial draws an entry from them,
perhaps inflates it, and draws a re-run.
"""

import argparse
from collections.abc import Callable

import numpy as np

from dadp_bench.leaderboard.claims import Scores, refuted
from dadp_bench.leaderboard.entry import Entry, load_entries
from dadp_bench.leaderboard.folder import shipped_folder
from dadp_bench.plumbing.text import text_table
from dadp_bench.protocol.fresh import FRESH
from dadp_bench.scores.scored import MIN_SEEDS

POINTS = 6
"""By which a forger raises the mean over tasks, on OOD."""


def drawn(entry: Entry, split: str, seeds: int, rng: np.random.Generator) -> Scores:
    """Resampled episodes, spread out to the variance that they are a sample of."""
    scores = {}
    for task in entry.tasks_with(split):
        own = entry.scores[task, split][:seeds]
        mean, count = own.mean(axis=2, keepdims=True), own.shape[2]
        picked = np.take_along_axis(own, rng.integers(count, size=own.shape), axis=2)
        scores[task] = mean + (picked - mean) * np.sqrt(count / (count - 1))
    return scores


def everywhere(scores: Scores) -> Scores:
    return {task: own + POINTS for task, own in scores.items()}


def refused(
    entry: Entry, seeds: int, forge: Callable[[Scores], Scores] | None, rng: np.random.Generator
) -> bool:
    """An honest entry is tried on every split. A forgery counts only if its own split shows it."""
    for split in ["OOD"] if forge else sorted({split for _, split in entry.scores} - {FRESH}):
        claimed, found = (drawn(entry, split, seeds, rng) for _ in range(2))
        if refuted(forge(claimed) if forge else claimed, found):
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300)
    trials, rng = parser.parse_args().trials, np.random.default_rng(0)
    cases = {
        "Honest, 3 seeds": (3, None),
        "Honest, 1 seed": (1, None),
        f"{POINTS} points on every task": (3, everywhere),
    }
    entries = [one for one in load_entries(shipped_folder()) if one.seeds >= MIN_SEEDS]
    rows = []
    for label, case in cases.items():
        rates = [
            100 * np.mean([refused(one, *case, rng) for _ in range(trials)]) for one in entries
        ]
        rows.append([label, *(f"{pick(rates):.1f}%" for pick in (min, np.mean, max))])
    headers = ["Entry", "Refused: least", f"Mean of {len(entries)} entries", "Most"]
    print(text_table(rows, headers, labels=1, style="pipe"))


if __name__ == "__main__":
    main()
