"""Entries summarised, grouped like with like, and ranked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from dadp_bench.core.registry import get_task
from dadp_bench.core.suite import BODIES, Suite
from dadp_bench.errors import choose
from dadp_bench.leaderboard.folder import entry_paths, read_verified
from dadp_bench.leaderboard.rules import EVALUATION_SEED, Copies
from dadp_bench.leaderboard.statistics import (
    Estimate,
    interquartile_mean,
    probability_of_improvement,
)
from dadp_bench.progress import progress_bar
from dadp_bench.protocol.records import Submission
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.scoring import by_seed, by_split, domain_normalized, tally
from dadp_bench.protocol.verify import is_checkable

MIN_SEEDS = 3
COMPARED = 10
"""Chances of improvement are given among this many of a track's best entries."""
MEASURES = "return", "normalized", "mastery"


class View(NamedTuple):
    """One table of the leaderboard."""

    name: str
    split: str
    measure: str
    title: str


def views_of(suite: Suite, splits: Sequence[str]) -> list[View]:
    """The headline split first. Mastery is of the first ranked split, the training one."""
    names, training = dict.fromkeys([*suite.ranked_splits[::-1], *splits]), suite.ranked_splits[0]
    mastery = View(
        "mastery", training, "mastery", f"Mastery: percent of {training} domains at 60 or more"
    )
    return [
        *(View(name, name, "normalized", f"{name}: normalised score") for name in names),
        mastery,
    ]


class Track(NamedTuple):
    """Only entries that agree in all of this are ranked together."""

    information: str
    dataset: str
    suite_name: str
    suite: str
    """Its version."""

    def __str__(self) -> str:
        return f"{self.information}, dataset {self.dataset}, suite {self.suite_name} {self.suite}"


@dataclass(frozen=True)
class Entry:
    """What the tables need of a result, without its bulk."""

    file: str
    details: Submission
    track: Track
    suite: Suite
    views: list[View]
    protocol: str
    seeds: int
    """The fewest training seeds of any task."""
    samples: dict[tuple[str, str, str], np.ndarray]
    """By task, split and measure: a value for each training seed."""
    domains: dict[tuple[str, str], list[float]]
    """By task and split: each domain's normalised score, averaged over seeds."""
    barred: str
    """Why it can never be ranked, if it cannot."""

    @classmethod
    def of(cls, result: Result, file: str) -> "Entry":
        assert result.submission is not None
        samples: dict[tuple[str, str, str], np.ndarray] = {}
        domains, suite = {}, result.installed_suite()
        barred = "" if result.seed == EVALUATION_SEED else f"evaluation seed {result.seed}"
        if suite and is_checkable(result):
            splits = (
                split for task in suite.tasks for split in get_task(task).scored_splits.values()
            )
            tests = [split.name for split in splits if split.role == "test"]
            for (task, split), rows in by_split(result.episodes).items():
                seeds = by_seed(rows).values()
                tallies = np.array([tally(own) for own in seeds])
                samples |= {
                    (task, split, name): one for name, one in zip(MEASURES, tallies.T, strict=True)
                }
                domains[task, split] = [
                    fmean(map(domain_normalized, same)) for same in zip(*seeds, strict=True)
                ]
        else:
            tasks, tests = (
                list(dict.fromkeys(getattr(one, key) for one in result.scores))
                for key in ("task", "split")
            )
            suite = Suite(result.suite, result.versions.suite, tuple(tasks), tuple(tests))
            barred = "stored scores of a suite or simulator that is not installed"
            for score in result.scores:
                stored = zip(
                    MEASURES, (score.mean_return, score.normalized, score.mastery), strict=True
                )
                samples |= {
                    (score.task, score.split, name): np.array([value or 0])
                    for name, value in stored
                }
                domains[score.task, score.split] = []
        track = Track(result.information, result.submission.dataset, suite.name, suite.version)
        count = min(Counter(run.task for run in result.runs).values())
        views = views_of(suite, tests)
        return cls(
            file,
            result.submission,
            track,
            suite,
            views,
            result.protocol,
            count,
            samples,
            domains,
            barred,
        )

    def per_task(self, split: str, measure: str) -> list[np.ndarray] | None:
        """A sample for every task, or None if one is missing."""
        keys = [(task, split, measure) for task in self.suite.tasks]
        return [self.samples[key] for key in keys] if set(keys) <= set(self.samples) else None

    def unranked_because(self, *splits: str) -> str:
        for needed in () if self.barred else (*self.suite.ranked_splits, *splits):
            if missing := [task for task in self.suite.tasks if (task, needed) not in self.domains]:
                return f"no {needed} for {', '.join(missing)}"
        return self.barred or (f"fewer than {MIN_SEEDS} seeds" if self.seeds < MIN_SEEDS else "")


class Row(NamedTuple):
    entry: Entry
    rank: int | None
    estimate: Estimate | None
    """The interquartile mean, if the entry has every task."""
    note: str


@dataclass(frozen=True)
class Table:
    view: View
    track: Track
    rows: list[Row]

    @property
    def tasks(self) -> list[str]:
        return list(dict.fromkeys(task for row in self.rows for task in row.entry.suite.tasks))

    @property
    def leaders(self) -> list[Entry]:
        return [row.entry for row in self.rows if row.rank][:COMPARED]

    def chance(self, one: Entry, other: Entry) -> float:
        """That `one` beats `other`. Both must be ranked."""
        ours, theirs = (
            entry.per_task(self.view.split, self.view.measure) for entry in (one, other)
        )
        assert ours and theirs
        return probability_of_improvement(ours, theirs)


def load_entries(folder: Path) -> list[Entry]:
    """Every entry, with its scores recomputed. Replaying is left to `leaderboard verify`."""
    paths, entries, copies = entry_paths(folder), [], Copies()
    with progress_bar(len(paths), "reading", "entry", show=len(paths) > 50) as bar:
        for path in paths:
            entries.append(
                Entry.of(
                    read_verified(path, entry=True, replay_evidence=False, copies=copies), path.name
                )
            )
            bar.update()
    return entries


def make_tables(entries: list[Entry], names: Sequence[str] | None = None) -> list[Table]:
    """A table for each view and track. The paper's suite and its main track come first."""
    groups: dict[tuple[View, Track], list[Entry]] = {}
    entries = sorted(
        entries,
        key=lambda one: (
            one.suite != BODIES,
            one.track.information != "zero-shot",
            one.track.dataset != "expert",
            one.track,
        ),
    )
    for entry in entries:
        for view in entry.views:
            if any(split == view.split for _, split in entry.domains):
                groups.setdefault((view, entry.track), []).append(entry)
    known = list(dict.fromkeys(view.name for entry in entries for view in entry.views))
    chosen = [choose("table", name, known) for name in names] if names and entries else known
    return [
        Table(view, track, _ranked(own, view))
        for name in chosen
        for (view, track), own in groups.items()
        if view.name == name
    ]


def _ranked(entries: list[Entry], view: View) -> list[Row]:
    rows = []
    for entry in entries:
        samples = entry.per_task(view.split, view.measure)
        estimate = interquartile_mean(samples) if samples else None
        rows.append(Row(entry, None, estimate, entry.unranked_because(view.split)))
    rows.sort(key=lambda row: (bool(row.note), -row.estimate.value if row.estimate else np.inf))
    ranks: dict[float, int] = {}  # Equal scores share a rank.
    return [
        row._replace(rank=ranks.setdefault(row.estimate.value, place))
        if row.estimate and not row.note
        else row
        for place, row in enumerate(rows, start=1)
    ]
