"""Entries summarised, grouped like with like, and ranked."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from dadp_bench.envs.registry import SCORED_TASKS
from dadp_bench.leaderboard.folder import entry_paths, read_verified
from dadp_bench.leaderboard.statistics import (
    Estimate,
    interquartile_mean,
    probability_of_improvement,
)
from dadp_bench.progress import progress_bar
from dadp_bench.protocol.result import Result, Submission
from dadp_bench.protocol.scoring import by_seed, by_split, domain_normalized, tally

MIN_SEEDS = 3
RANKED_SPLITS = ("IID", "OOD")
"""An entry needs these on every task to be ranked."""
COMPARED = 10
"""Chances of improvement are given among this many of a track's best entries."""


class View(NamedTuple):
    """One table of the leaderboard."""

    name: str
    split: str
    measure: str
    title: str


VIEWS = (
    View("OOD", "OOD", "normalized", "OOD: normalised score"),
    View("IID", "IID", "normalized", "IID: normalised score"),
    View("Extrap", "Extrap", "normalized", "Extrap: normalised score"),
    View("mastery", "IID", "mastery", "Mastery: percent of IID domains at 60 or more"),
)


class Track(NamedTuple):
    """Only entries that agree in all of this are ranked together."""

    information: str
    dataset: str
    suite: str

    def __str__(self) -> str:
        return f"{self.information}, dataset {self.dataset}, suite {self.suite}"


@dataclass(frozen=True)
class Entry:
    """What the tables need of a result, without its bulk."""

    file: str
    details: Submission
    track: Track
    protocol: str
    seeds: int
    """The fewest training seeds of any task."""
    samples: dict[tuple[str, str, str], np.ndarray]
    """By task, split and measure: a value for each training seed."""
    domains: dict[tuple[str, str], list[float]]
    """By task and split: each domain's normalised score, averaged over seeds."""

    @classmethod
    def of(cls, result: Result, file: str) -> "Entry":
        assert result.submission is not None
        samples, domains = {}, {}
        for (task, split), rows in by_split(result.episodes).items():
            seeds = by_seed(rows).values()
            tallies = np.array([tally(own) for own in seeds])
            for measure, column in zip(("return", "normalized", "mastery"), tallies.T, strict=True):
                samples[task, split, measure] = column
            domains[task, split] = [
                fmean(map(domain_normalized, same)) for same in zip(*seeds, strict=True)
            ]
        track = Track(result.information, result.submission.dataset, result.versions.suite)
        seed_count = min(map(len, samples.values()))
        return cls(file, result.submission, track, result.protocol, seed_count, samples, domains)

    def per_task(self, split: str, measure: str) -> list[np.ndarray] | None:
        """A sample for every task, or None if one is missing."""
        keys = [(task, split, measure) for task in SCORED_TASKS]
        return [self.samples[key] for key in keys] if set(keys) <= set(self.samples) else None

    def unranked_because(self, split: str) -> str:
        for needed in (*RANKED_SPLITS, split):
            if missing := [task for task in SCORED_TASKS if (task, needed) not in self.domains]:
                return f"no {needed} for {', '.join(missing)}"
        return f"fewer than {MIN_SEEDS} seeds" if self.seeds < MIN_SEEDS else ""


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
    paths, entries = entry_paths(folder), []
    with progress_bar(len(paths), "reading", "entry", show=len(paths) > 50) as bar:
        for path in paths:
            entries.append(
                Entry.of(read_verified(path, entry=True, replay_evidence=False), path.name)
            )
            bar.update()
    return entries


def make_tables(entries: list[Entry], view: View) -> list[Table]:
    """A table a track. The main track, zero-shot on the expert datasets, comes first."""
    tracks: dict[Track, list[Entry]] = {}
    for entry in entries:
        if any(split == view.split for _, split in entry.domains):
            tracks.setdefault(entry.track, []).append(entry)
    order = sorted(
        tracks, key=lambda one: (one.information != "zero-shot", one.dataset != "expert", one)
    )
    return [Table(view, track, _ranked(tracks[track], view)) for track in order]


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
