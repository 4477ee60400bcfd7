"""An entry's scores, with its track and its standing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dadp_bench.core.registry import get_task
from dadp_bench.core.suite import Suite
from dadp_bench.core.variant import CONTROLS, SIMULATOR
from dadp_bench.leaderboard.folder import (
    entries_by_suite,
    entry_paths,
    entry_stem,
    read_verified,
    shipped_folder,
)
from dadp_bench.leaderboard.rerun_record import Rerun, read_rerun, standing_episodes
from dadp_bench.leaderboard.rules import (
    EVALUATION_SEED,
    Copies,
    is_control,
)
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.fresh import FRESH
from dadp_bench.protocol.records import Submission
from dadp_bench.protocol.result import Result, stored
from dadp_bench.scores.scored import MIN_SEEDS, Scored


class Track(NamedTuple):
    """Only entries that agree in all of this are ranked together."""

    information: str
    dataset: str
    suite_name: str
    suite: str
    """Its version."""

    def __str__(self) -> str:
        return f"{self.within_suite}, suite {self.suite_name} {self.suite}"

    @property
    def within_suite(self) -> str:
        data = (
            "trained in the simulator" if self.dataset == SIMULATOR else f"dataset {self.dataset}"
        )
        return f"{self.information}, {data}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Entry(Scored):
    details: Submission
    evaluation_seed: int
    rerun: Rerun | None

    @classmethod
    def submitted(cls, result: Result, path: Path, rerun: Rerun | None = None) -> Entry:
        own = {"details": result.submission, "evaluation_seed": result.seed, "rerun": rerun}
        shown = result.model_copy(update={"episodes": standing_episodes(result, rerun)})
        return cls.of(shown, path, control=is_control(result), **own)

    @property
    def track(self) -> Track:
        return Track(
            self.variant.information, self.learned_from, self.suite.name, self.suite.version
        )

    @property
    def in_main_track(self) -> bool:
        main = get_task(self.suite.tasks[0]).card.datasets.main if self.installed else None
        return self.track.dataset == main

    @property
    def listed_test_splits(self) -> list[str]:
        if not self.installed:
            return list(self.suite.ranked_splits)
        splits = (one for task in self.suite.tasks for one in get_task(task).scored_splits.values())
        return [split.name for split in splits if split.role == "test"]

    @property
    def test_splits(self) -> list[str]:
        """Those that get a table."""
        return [*self.listed_test_splits, FRESH] if self.installed else self.listed_test_splits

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
        if self.rerun.refused:
            return "refused by its re-run"
        return f"better on the listed test bodies than on {FRESH}" if self.rerun.overfit else ""

    def rerun_text(self, split: str | None) -> str:
        """With the scores of `split`, if the re-run has them."""
        if self.rerun is None:
            return "self-reported"
        text = f"{self.rerun.train_seeds} of {self.seeds} re-run"
        if split and (means := self.rerun.means(split)):
            text += ": {:z.1f}, claimed {:z.1f}".format(*means)
        if split == self.suite.ranked_splits[-1] and (fresh := self.summary(FRESH)):
            text += f", {FRESH} {fresh.mean.value:z.1f}"
        return f"refused, {text}" if self.rerun.refused else text


def read_entry(path: Path, copies: Copies | None = None) -> Entry:
    result = read_verified(path, entry=True, replay_evidence=False, copies=copies)
    return Entry.submitted(result, path, read_rerun(path, result))


def load_entries(folder: Path, suite: str | None = None) -> list[Entry]:
    """Every entry, or those of one suite, with scores recomputed but nothing replayed."""
    paths = entry_paths(folder) if suite is None else entries_by_suite(folder).get(suite, [])
    entries, copies = [], Copies()
    with progress_bar(len(paths), "reading", "entry", show=len(paths) > 50) as bar:
        for path in paths:
            entries.append(read_entry(path, copies))
            bar.update()
    return entries


def controls_of(suite: Suite, folder: Path, besides: Collection[str] = ()) -> list[Entry]:
    """Those that `folder` has for this version of the suite."""
    names = (name for name in sorted(CONTROLS) if name not in besides)
    paths = (folder / f"{entry_stem(name, suite.name)}.json" for name in names)
    entries = (read_entry(path) for path in paths if stored(path).exists())
    return [entry for entry in entries if entry.control and entry.suite == suite]


def with_controls(entries: Sequence[Entry]) -> list[Entry]:
    """The entries, and the shipped controls that they lack for their suites."""
    found = list(entries)
    for suite in dict.fromkeys(entry.suite for entry in entries):
        present = {entry.agent for entry in entries if entry.control and entry.suite == suite}
        found += controls_of(suite, shipped_folder(), present)
    return found
