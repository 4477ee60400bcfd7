"""`compare`: scores, paired differences and verdicts."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from dadp_bench.core.registry import get_task, select
from dadp_bench.leaderboard.entry import MIN_SEEDS, Entry, with_controls
from dadp_bench.leaderboard.folder import (
    board_folder,
    entry_paths,
    entry_stem,
    find_entry,
    read_verified,
    shipped_folder,
)
from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.text import csv_table, spread, titled_table
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.verify import verify_result
from dadp_bench.scores.statistics import Estimate, Summary

MAX_COMPARED = 30
FORMATS = "terminal", "markdown", "latex", "csv", "json"
FLOOR = "fixed"
"""The control that every result is tested against."""


class Line(NamedTuple):
    name: str
    entry: Entry
    summary: Summary


class Difference(NamedTuple):
    """`one` minus `other`."""

    one: str
    other: str
    mean: Estimate
    tasks: dict[str, Estimate]
    unlike: str
    """What besides the method sets the two apart."""

    @property
    def verdict(self) -> str:
        if not self.mean.excludes_zero:
            return f"{self.one} and {self.other} are not significantly different"
        better, worse = (self.one, self.other)[:: 1 if self.mean.value > 0 else -1]
        return f"{better} is better than {worse}"


class Comparison:
    """What `compare` returns. Print it, or call `to_text` or `plot`."""

    def __init__(self, lines: list[Line], compared: int, split: str, notes: list[str]) -> None:
        """The first `compared` lines were asked for. The others are controls."""
        self.lines, self.split, self.notes = lines, split, notes
        self.tasks = list(lines[0].summary.tasks)
        floor = [line for line in lines[compared:] if line.entry.agent == FLOOR]
        pairs = [*combinations(lines[:compared], 2)]
        pairs += [(line, control) for control in floor for line in lines[:compared]]
        self.differences = [
            Difference(
                one.name,
                other.name,
                one.summary.lead_over(other.summary),
                {task: one.summary.lead_over(other.summary, task) for task in self.tasks},
                _unlike(one.entry, other.entry),
            )
            for one, other in pairs
        ]

    def to_text(self, format: str = "terminal") -> str:
        """In terminal, markdown, latex, csv or json."""
        format = choose("format", format, FORMATS)
        if format == "json":
            return json.dumps(self._records(), indent=1)
        return csv_table(self._records()) if format == "csv" else self._tables(format)

    def plot(self, path: str | Path | None = None, figure: str = "both") -> Any:
        """A Matplotlib figure of the `intervals`, the performance `profiles`, or `both`."""
        from dadp_bench.comparison.figures import draw

        return draw(self, path, figure)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self._tables("html")

    def _tables(self, format: str) -> str:
        suite = self.lines[0].entry.suite
        rows = [
            [
                name,
                *(
                    spread(entry.samples[task, self.split, "normalized"].tolist(), 1)
                    for task in self.tasks
                ),
                summary.mean.text(),
            ]
            for name, entry, summary in self.lines
        ]
        about = [f"{name}: {_about(entry)}." for name, entry, _ in self.lines if not entry.control]
        if controls := [line for line in self.lines if line.entry.control]:
            told = {True: " (told the body)", False: ""}
            names = (c.name + told[c.entry.track.information == "privileged"] for c in controls)
            about.append(f"Controls: {', '.join(names)}.")
        title = (
            f"{self.split} normalised score on suite {suite.name} {suite.version}: mean ± "
            "deviation over training seeds, and a 95% interval over seeds and bodies"
        )
        tables = [
            titled_table(title, rows, ["", *self.tasks, "mean"], 1, about + self.notes, format)
        ]
        if self.differences:
            rows = [
                [
                    f"{one.one} - {one.other}",
                    *(f"{gap.value:+z.1f}{'*' * gap.excludes_zero}" for gap in one.tasks.values()),
                    one.mean.text("+") + "*" * one.mean.excludes_zero,
                ]
                for one in self.differences
            ]
            verdicts = [
                f"{one.verdict}{f', though they differ in {one.unlike}' if one.unlike else ''}."
                for one in self.differences
            ]
            title = f"{self.split} differences on the same bodies (*: the 95% interval excludes 0)"
            tables.append(titled_table(title, rows, ["", *self.tasks, "mean"], 1, verdicts, format))
        return "\n\n".join(tables)

    def _records(self) -> list[dict[str, Any]]:
        """One for each result or pair, and each task or the mean."""
        records: list[dict[str, Any]] = []
        for name, entry, summary in self.lines:
            about = {"control": entry.control, "information": entry.track.information}
            about |= {
                "trained_on": entry.trained_on,
                "protocol": entry.protocol,
                "seeds": entry.seeds,
            }
            for task, estimate in [
                *((task, summary.on(task)) for task in self.tasks),
                ("mean", summary.mean),
            ]:
                place = {"name": name, "minus": None, "split": self.split, "task": task}
                records.append(place | estimate._asdict() | about)
        for one in self.differences:
            for task, estimate in [*one.tasks.items(), ("mean", one.mean)]:
                place = {"name": one.one, "minus": one.other, "split": self.split, "task": task}
                verdict = {"significant": estimate.excludes_zero, "differ_in": one.unlike}
                records.append(place | estimate._asdict() | verdict)
        return records


def compare(
    *results: Result | str | Path,
    split: str | None = None,
    tasks: str | Sequence[str] | None = None,
    suite: str | None = None,
    folder: str | Path | None = None,
) -> Comparison:
    """Compare results with each other, and with the controls.

    Args:
        results: `Result`s, result files, or entries by name, such as "dadp".
        split: By default the suite's headline, OOD.
        tasks: By default, those that all of the results have.
        suite: Whose entries the names mean. By default that of `tasks`, or of the first result.
        folder: Where to look for names besides among the reference entries.
    """
    given = [
        one for group in results for one in (group if isinstance(group, list | tuple) else [group])
    ]
    if not 1 <= len(given) <= MAX_COMPARED:
        raise InputError(f"Give 1 to {MAX_COMPARED} results to compare.")
    tasks = [tasks] if isinstance(tasks, str) else tasks
    entries = _entries(given, board_folder(Path(folder) if folder else None), tasks, suite)
    if len(suites := {f"{one.suite.name} {one.suite.version}" for one in entries}) > 1:
        raise InputError(
            f"Scores of different suites ({' and '.join(sorted(suites))}) do not compare. "
            "Compare each suite's results apart."
        )
    own = entries[0].suite
    splits = {name: None for task in own.tasks for name in get_task(task).scored_splits}
    split = choose("scored split", split or own.ranked_splits[-1], splits)
    shared = _shared_tasks(entries, split, tasks)
    named = {entry.agent for entry in entries}
    controls = [one for one in with_controls(entries)[len(entries) :] if one.agent not in named]
    lines = [
        Line(name, entry, summary)
        for name, entry in zip(_names([*entries, *controls]), [*entries, *controls], strict=True)
        if (summary := entry.summary(split, tasks=shared))
    ]
    lines[len(entries) :] = sorted(lines[len(entries) :], key=lambda line: line.summary.mean.value)
    notes = []
    if left_out := [task for task in entries[0].tasks_with(split) if task not in shared]:
        notes.append(f"The mean leaves out {', '.join(left_out)}.")
    if len(protocols := dict.fromkeys(line.entry.protocol for line in lines)) > 1:
        notes.append(
            f"These mix protocols ({' and '.join(protocols)}). Fewer episodes give noisier scores."
        )
    if any(entry.seeds < MIN_SEEDS and not entry.control for entry in entries):
        notes.append(
            f"With fewer than {MIN_SEEDS} training seeds, a verdict holds for these policies, and "
            "not for their methods."
        )
    return Comparison(lines, len(entries), split, notes)


def _entries(
    given: Sequence[Any], folder: Path, tasks: Sequence[str] | None, suite: str | None
) -> list[Entry]:
    """Results and files are read first, since they tell which suite the names are of."""
    names = [isinstance(one, str | Path) and not Path(one).is_file() for one in given]
    read = {at: _entry(one, folder, "") for at, one in enumerate(given) if not names[at]}
    if read and not suite:
        suite = next(iter(read.values())).suite.name
    else:
        suite = select(tasks, suite)[0].name
    return [read.get(at) or _entry(one, folder, suite) for at, one in enumerate(given)]


def _entry(given: Result | str | Path, folder: Path, suite: str) -> Entry:
    if not isinstance(given, Result | str | Path):
        raise InputError(f"Compare results, files or names, not a {type(given).__name__}.")
    if isinstance(given, Result):
        verify_result(given, replay_evidence=False)
        return Entry.of(given, Path())
    shipped = {path.stem for path in entry_paths(shipped_folder())}
    is_ours = entry_stem(str(given), suite) in shipped - {path.stem for path in entry_paths(folder)}
    path = find_entry(given, shipped_folder() if is_ours else folder, suite)
    return Entry.of(read_verified(path, entry=False, replay_evidence=False), path)


def _shared_tasks(entries: Sequence[Entry], split: str, asked: Sequence[str] | None) -> list[str]:
    tasks = list(dict.fromkeys(get_task(one).name for one in asked or entries[0].suite.tasks))
    shared = [task for task in tasks if all((task, split) in one.scores for one in entries)]
    if not shared or (asked and shared != tasks):
        has = (
            f"{one.details.name} has {', '.join(t for t, s in one.scores if s == split) or 'none'}"
            for one in entries
        )
        raise InputError(
            f"These results do not share the tasks on {split}: {'; '.join(has)}. "
            "Score them on the same ones, or change --split or --task."
        )
    return shared


def _names(entries: Sequence[Entry]) -> list[str]:
    """Those that repeat get their file's name, or else a number."""
    names = [entry.details.name for entry in entries]
    for labels in ([one.path.name for one in entries], range(1, len(entries) + 1)):
        counts = Counter(map(str.lower, names))
        names = [
            f"{name} ({label})" if counts[name.lower()] > 1 and label else name
            for name, label in zip(names, labels, strict=True)
        ]
    return names


def _about(entry: Entry) -> str:
    seeds = f"{entry.seeds} training seed{'s' * (entry.seeds > 1)}"
    return f"{entry.track.information}, {entry.trained_on}, {entry.protocol} protocol, {seeds}"


def _unlike(one: Entry, other: Entry) -> str:
    def facts(entry: Entry) -> dict[str, object]:
        trained = {
            "training data": entry.track.dataset,
            "reading the parameters": bool(entry.details.reads_parameters),
        }
        usual: dict[str, object] = {
            "information": entry.track.information,
            "protocol": entry.protocol,
        }
        return usual if entry.control else usual | trained

    ours, theirs = facts(one), facts(other)
    return " and ".join(name for name, value in ours.items() if theirs.get(name, value) != value)
