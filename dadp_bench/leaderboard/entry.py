"""What the tables need of an entry or a result, without its bulk."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.registry import get_task
from dadp_bench.core.suite import Suite
from dadp_bench.leaderboard.folder import entry_paths, entry_stem, read_verified, shipped_folder
from dadp_bench.leaderboard.rerun_record import Rerun, read_rerun
from dadp_bench.leaderboard.rules import (
    CHAINED,
    CONTROLS,
    EVALUATION_SEED,
    NO_DATA,
    SIMULATOR,
    Copies,
    is_control,
)
from dadp_bench.leaderboard.submit import NOT_STATED, declared
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.records import Submission
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.scoring import (
    MASTERY_THRESHOLD,
    by_seed,
    by_split,
    normalized_array,
    tally,
)
from dadp_bench.protocol.verify import is_checkable
from dadp_bench.scores.statistics import Summary

MIN_SEEDS = 3
MEASURES = "return", "normalized", "mastery"


def mastered(scores: np.ndarray) -> np.ndarray:
    """100 or 0 for each body, from its episodes on the last axis."""
    return 100.0 * (scores.mean(axis=-1, keepdims=True) >= MASTERY_THRESHOLD)


class Track(NamedTuple):
    """Only entries that agree in all of this are ranked together."""

    information: str
    dataset: str
    suite_name: str
    suite: str
    """Its version."""

    def __str__(self) -> str:
        data = (
            "trained in the simulator" if self.dataset == SIMULATOR else f"dataset {self.dataset}"
        )
        return f"{self.information}, {data}, suite {self.suite_name} {self.suite}"


@dataclass(frozen=True, eq=False)
class Entry:
    path: Path
    agent: str
    details: Submission
    track: Track
    suite: Suite
    protocol: str
    seeds: int
    """The fewest training seeds of any task."""
    samples: dict[tuple[str, str, str], np.ndarray]
    """By task, split and measure: a value for each training seed."""
    scores: dict[tuple[str, str], np.ndarray]
    """By task and split: normalised (training seeds, bodies, episodes)."""
    installed: bool
    """Whether its suite and simulator are. If not, `scores` holds only the stored means."""
    evaluation_seed: int
    control: bool
    rerun: Rerun | None

    @classmethod
    def of(cls, result: Result, path: Path, rerun: Rerun | None = None) -> "Entry":
        suite, installed = result.installed_suite(), is_checkable(result)
        samples: dict[tuple[str, str, str], np.ndarray] = {}
        scores = {}
        if suite and installed:
            for key, rows in by_split(
                row for row in result.episodes if row.split != CUSTOM
            ).items():
                tallies = np.array([tally(own) for own in by_seed(rows).values()]).T
                samples |= {(*key, name): one for name, one in zip(MEASURES, tallies, strict=True)}
                scores[key] = normalized_array(rows)
        else:
            tasks = dict.fromkeys(one.task for one in result.scores)
            splits = dict.fromkeys(one.split for one in result.scores)
            suite = Suite(result.suite, result.versions.suite, (*tasks,), (*splits,))
            for one in result.scores:
                stored = zip(MEASURES, (one.mean_return, one.normalized, one.mastery), strict=True)
                samples |= {(one.task, one.split, name): np.array([v or 0]) for name, v in stored}
                scores[one.task, one.split] = np.full((1, 1, 1), one.normalized or 0)
        details = result.submission or declared(result)
        data = SIMULATOR if details.simulator_steps else details.dataset
        return cls(
            path,
            result.agent,
            details,
            Track(result.information, data, suite.name, suite.version),
            suite,
            result.protocol,
            min(Counter(run.task for run in result.runs).values()),
            samples,
            scores,
            installed,
            result.seed,
            is_control(result),
            rerun,
        )

    @property
    def in_main_track(self) -> bool:
        main = get_task(self.suite.tasks[0]).card.datasets.main if self.installed else None
        return self.track.dataset == main

    @property
    def test_splits(self) -> list[str]:
        """Those that get a table."""
        if not self.installed:
            return list(self.suite.ranked_splits)
        splits = (one for task in self.suite.tasks for one in get_task(task).scored_splits.values())
        return [split.name for split in splits if split.role == "test"]

    def tasks_with(self, split: str) -> list[str]:
        """Not every task of a suite has every split."""
        tasks = self.suite.tasks
        return [one for one in tasks if not self.installed or split in get_task(one).splits]

    def with_every_body(self, split: str, tasks: Iterable[str]) -> list[str]:
        """The tasks whose intervals resample start states, since no other bodies exist."""
        separate = self.track.information not in CHAINED
        return [one for one in tasks if separate and get_task(one).lists_every_body(split)]

    def summary(
        self, split: str, measure: str = "normalized", tasks: Sequence[str] | None = None
    ) -> Summary | None:
        """None if a task is missing, or its episodes cannot be normalised here."""
        tasks = tasks or self.tasks_with(split)
        if not (self.installed and tasks) or any(
            (task, split) not in self.scores for task in tasks
        ):
            return None
        scores = {task: self.scores[task, split] for task in tasks}
        complete = self.with_every_body(split, tasks)
        if measure == "mastery":
            return Summary.of(scores, complete, mastered)
        return Summary.of(scores, complete)

    def unranked_because(self, *splits: str) -> str:
        if not self.installed:
            return "stored scores of a suite or simulator that is not installed"
        if self.evaluation_seed != EVALUATION_SEED:
            return f"evaluation seed {self.evaluation_seed}"
        for needed in (*self.suite.ranked_splits, *splits):
            tasks = (
                self.suite.tasks if needed in self.suite.ranked_splits else self.tasks_with(needed)
            )
            if missing := [task for task in tasks if (task, needed) not in self.scores]:
                return f"no {needed} for {', '.join(missing)}"
        if self.seeds < MIN_SEEDS and not self.control:
            return f"fewer than {MIN_SEEDS} seeds"
        if self.rerun is None:
            return "self-reported"
        return "refused by its re-run" if self.rerun.refused else ""

    @property
    def trained_on(self) -> str:
        details = self.details
        if self.control:
            return "control, told the body" if self.track.information == "privileged" else "control"
        parts = {NO_DATA: ["no data"], SIMULATOR: [], NOT_STATED: ["data not stated"]}.get(
            details.dataset, [f"{details.dataset} data"]
        )
        if details.simulator_steps:
            parts += [f"{details.simulator_steps:,} simulator steps"]
        read = {True: "with parameters", False: "no parameters", None: "parameters not stated"}
        return ", ".join([*parts, read[details.reads_parameters]])

    def rerun_text(self, split: str | None) -> str:
        """With the scores of `split`, if the re-run has them."""
        if self.rerun is None:
            return "self-reported"
        text = f"{self.rerun.train_seeds} of {self.seeds} re-run"
        if split and (means := self.rerun.means(split)):
            text += ": {:z.1f}, claimed {:z.1f}".format(*means)
        return f"refused, {text}" if self.rerun.refused else text


def read_entry(path: Path, copies: Copies | None = None) -> Entry:
    result = read_verified(path, entry=True, replay_evidence=False, copies=copies)
    return Entry.of(result, path, read_rerun(path, result))


def load_entries(folder: Path) -> list[Entry]:
    """Every entry, with its scores recomputed. Replaying is left to `leaderboard verify`."""
    paths, entries, copies = entry_paths(folder), [], Copies()
    with progress_bar(len(paths), "reading", "entry", show=len(paths) > 50) as bar:
        for path in paths:
            entries.append(read_entry(path, copies))
            bar.update()
    return entries


def with_controls(entries: Sequence[Entry]) -> list[Entry]:
    """The entries, and the shipped controls that they lack for their suites."""
    present = {(entry.suite, entry.agent) for entry in entries if entry.control}
    lacking = [
        (suite, shipped_folder() / f"{entry_stem(name, suite.name)}.json")
        for suite in dict.fromkeys(entry.suite for entry in entries)
        for name in sorted(CONTROLS)
        if (suite, name) not in present
    ]
    shipped = ((suite, read_entry(path)) for suite, path in lacking if path.exists())
    return [*entries, *(one for suite, one in shipped if one.suite == suite)]
