"""The differences between a board's entries, for a page that lets a reader choose two."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from dadp_bench.leaderboard.entry import Entry
from dadp_bench.scores.statistics import Summary

MOST_PAIRED = 30
"""Of a suite's entries, the best so many get intervals. The pairs grow with their square."""


def comparisons(entries: dict[str, Entry]) -> dict[str, Any]:
    """By the entries' keys: their `scores` on each split, and the `leads` within each pair.

    Both list the tasks and then the mean. A lead is its value, its ends, and its significance.
    """
    summaries = {key: _summaries(entry) for key, entry in entries.items()}
    leads: dict[str, dict[str, Any]] = {key: {} for key in entries}
    for suite in dict.fromkeys(entry.suite for entry in entries.values()):
        keys = [key for key, entry in entries.items() if entry.suite == suite and summaries[key]]
        keys.sort(key=lambda key: _place(entries[key], summaries[key]))
        for first, second in combinations(keys[:MOST_PAIRED], 2):
            ours, theirs = summaries[first], summaries[second]
            shared = (split for split in ours if split in theirs)
            leads[first][second] = {split: _leads(ours[split], theirs[split]) for split in shared}
    scores = {
        key: {split: _scores(summary) for split, summary in own.items()}
        for key, own in summaries.items()
    }
    return {"scores": scores, "leads": leads}


def _summaries(entry: Entry) -> dict[str, Summary]:
    """The headline first. Each entry has other `Fresh` bodies, so those cannot be paired."""
    splits = dict.fromkeys([*entry.suite.ranked_splits[::-1], *entry.listed_test_splits])
    found = {split: entry.summary(split) for split in splits}
    return {split: summary for split, summary in found.items() if summary}


def _place(entry: Entry, summaries: dict[str, Summary]) -> tuple[bool, float]:
    return not entry.control, -next(iter(summaries.values())).mean.value


def _scores(summary: Summary) -> list[tuple[str, float]]:
    named = *summary.tasks.items(), ("Mean", summary.mean.value)
    return [(name, round(score, 1)) for name, score in named]


def _leads(ours: Summary, theirs: Summary) -> list[Sequence[float]]:
    gaps = (ours.lead_over(theirs, task) for task in (*ours.tasks, None))
    return [[*(round(part, 1) for part in gap), int(gap.excludes_zero)] for gap in gaps]
