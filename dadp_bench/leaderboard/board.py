"""Entries grouped like with like, and ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dadp_bench.core.suite import BODIES
from dadp_bench.leaderboard.entry import Entry, Track, with_controls
from dadp_bench.plumbing.errors import choose
from dadp_bench.scores.standing import FLOOR
from dadp_bench.scores.statistics import Summary, probability_of_improvement

COMPARED = 10
"""Chances of improvement are given among this many of a track's best entries."""


class View(NamedTuple):
    """One table of the leaderboard."""

    name: str
    split: str
    measure: str
    title: str


def views_of(entry: Entry) -> list[View]:
    """The headline split first. Mastery is of the first ranked split, the training one."""
    ranked = entry.suite.ranked_splits
    names = dict.fromkeys([*ranked[::-1], *entry.test_splits])
    title = f"Mastery: percent of {ranked[0]} bodies that score 60 or more"
    return [
        *(View(name, name, "normalized", f"{name}: normalised score") for name in names),
        View("mastery", ranked[0], "mastery", title),
    ]


class Row(NamedTuple):
    entry: Entry
    summary: Summary | None
    """If the entry has every task."""
    note: str
    """Why it is unranked, unless it is a control."""
    rank: int | None = None
    close_to_next: bool = False
    """Whether the next ranked entry is not significantly different."""
    leads_floor: bool = False
    """Whether it is significantly ahead of the control `fixed`."""


@dataclass(frozen=True)
class Table:
    view: View
    track: Track
    rows: list[Row]

    @property
    def tasks(self) -> list[str]:
        tasks = (task for row in self.rows for task in row.entry.tasks_with(self.view.split))
        return list(dict.fromkeys(tasks))

    @property
    def leaders(self) -> list[Entry]:
        return [row.entry for row in self.rows if row.rank][:COMPARED]

    def sample(self, entry: Entry, task: str, measure: str | None = None) -> np.ndarray | None:
        return entry.samples.get((task, self.view.split, measure or self.view.measure))

    def chance(self, one: Entry, other: Entry) -> float:
        """That a run of `one` beats a run of `other`. Both must be ranked."""
        keys = [(task, self.view.split, self.view.measure) for task in self.tasks]
        return probability_of_improvement(
            *([own.samples[key] for key in keys] for own in (one, other))
        )


def make_tables(entries: Sequence[Entry], names: Sequence[str] | None = None) -> list[Table]:
    """A table for each view and track. The paper's suite and its main track come first."""
    entries = sorted(
        with_controls(entries),
        key=lambda one: (
            one.suite != BODIES,
            one.suite.name,
            one.track.information != "zero-shot",
            not one.in_main_track,
            one.track,
        ),
    )
    groups: dict[tuple[View, Track], list[Entry]] = {}
    contested = {entry.suite for entry in entries if not entry.control}
    for entry in entries:
        for view in () if entry.control and entry.suite in contested else views_of(entry):
            if any(split == view.split for _, split in entry.scores):
                groups.setdefault((view, entry.track), []).append(entry)
    known = list(dict.fromkeys(view.name for entry in entries for view in views_of(entry)))
    chosen = [choose("table", name, known) for name in names] if names and entries else known
    controls = [entry for entry in entries if entry.control]
    return [
        Table(view, track, _ranked([*own, *(c for c in controls if c.suite == own[0].suite)], view))
        for name in chosen
        for (view, track), own in groups.items()
        if view.name == name
    ]


def _ranked(entries: list[Entry], view: View) -> list[Row]:
    """By the mean. Controls stand among the ranked entries, and the unranked follow."""
    rows = [
        Row(entry, entry.summary(view.split, view.measure), entry.unranked_because(view.split))
        for entry in dict.fromkeys(entries)
    ]
    rows = [row._replace(note="") if row.entry.control else row for row in rows]
    rows.sort(key=lambda row: (bool(row.note), -row.summary.mean.value if row.summary else np.inf))
    rivals = [
        (at, row.summary)
        for at, row in enumerate(rows)
        if row.summary and not row.note and not row.entry.control
    ]
    ranks: dict[float, int] = {}  # Equal scores share a rank.
    for place, (at, summary) in enumerate(rivals, start=1):
        rows[at] = rows[at]._replace(rank=ranks.setdefault(summary.mean.value, place))
    for (at, upper), (_, lower) in pairwise(rivals):
        rows[at] = rows[at]._replace(close_to_next=not upper.lead_over(lower).excludes_zero)
    floors = (row.summary for row in rows if row.entry.control and row.entry.agent == FLOOR)
    if floor := next(floors, None):
        for at, row in enumerate(rows):
            if row.summary:
                rows[at] = row._replace(leads_floor=row.summary.is_ahead_of(floor))
    return rows
