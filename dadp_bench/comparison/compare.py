"""`compare`: scores, paired differences and verdicts."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from dadp_bench.comparison.overall import Overall, controls_for, differences_title
from dadp_bench.comparison.sources import distinct_names, on_one_suite, on_several_suites
from dadp_bench.core.registry import get_task, names_several, select_suites
from dadp_bench.leaderboard.folder import (
    board_folder,
)
from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.text import in_format, spread, titled_table
from dadp_bench.protocol.fresh import scored_names
from dadp_bench.protocol.result import Result
from dadp_bench.scores.scored import MIN_SEEDS, Scored
from dadp_bench.scores.standing import FLOOR
from dadp_bench.scores.statistics import Estimate, Summary

MAX_COMPARED = 30


class Line(NamedTuple):
    name: str
    entry: Scored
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
        if self.mean.value > 0:
            return f"{self.one} is better than {self.other}"
        return f"{self.other} is better than {self.one}"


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
        return in_format(format, self._records, self._tables)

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
        about = [f"{name}: {entry.about}." for name, entry, _ in self.lines if not entry.control]
        if controls := [line for line in self.lines if line.entry.control]:
            told = {True: " (told the body)", False: ""}
            names = (c.name + told[c.entry.variant.information == "privileged"] for c in controls)
            about.append(f"Controls: {', '.join(names)}.")
        title = (
            f"{self.split} {self.lines[0].entry.measure} on suite {suite.name} {suite.version}: "
            "mean ± deviation over training seeds, and a 95% interval over seeds and bodies"
        )
        tables = [
            titled_table(title, rows, ["", *self.tasks, "mean"], 1, about + self.notes, format)
        ]
        if self.differences:
            rows = [
                [
                    f"{one.one} - {one.other}",
                    *(f"{gap.value:+z.1f}{'*' * gap.excludes_zero}" for gap in one.tasks.values()),
                    one.mean.as_lead(),
                ]
                for one in self.differences
            ]
            verdicts = [
                f"{one.verdict}{f', though they differ in {one.unlike}' if one.unlike else ''}."
                for one in self.differences
            ]
            title = differences_title(self.split)
            tables.append(titled_table(title, rows, ["", *self.tasks, "mean"], 1, verdicts, format))
        return "\n\n".join(tables)

    def _records(self) -> list[dict[str, Any]]:
        """One for each result or pair, and each task or the mean."""
        records: list[dict[str, Any]] = []
        for name, entry, summary in self.lines:
            about: dict[str, object] = {
                "control": entry.control,
                "information": entry.variant.information,
            }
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
    suite: str | Sequence[str] | None = None,
    folder: str | Path | None = None,
) -> Comparison | Overall:
    """Compare results with each other, and with the controls.

    Args:
        results: `Result` objects, result files, or entries by name, such as "dadp".
        split: By default the suite's headline, OOD.
        tasks: By default, those that all of the results have.
        suite: Whose entries the names mean. By default that of `tasks`, or of the first result.
            Several, or "all", give one table over the suites.
        folder: Where to look for names besides among the reference entries.
    """
    given = [
        one for group in results for one in (group if isinstance(group, list | tuple) else [group])
    ]
    if not 1 <= len(given) <= MAX_COMPARED:
        raise InputError(f"Give 1 to {MAX_COMPARED} results to compare.")
    tasks = [tasks] if isinstance(tasks, str) else tasks
    board = board_folder(Path(folder) if folder else None)
    if names_several(suite):
        if tasks:
            raise InputError("A table over several suites is of whole suites. Drop --task.")
        suites = [own for own, _ in select_suites(None, suite)]
        known = {
            name: 0 for own in suites for task in own.tasks for name in scored_names(get_task(task))
        }
        split = split and choose("split", split, known)
        return Overall(on_several_suites(given, board, suites), suites, split)
    suite_name = suite if isinstance(suite, str) else next(iter(suite or ()), None)
    return _on_tasks(on_one_suite(given, board, tasks, suite_name), board, split, tasks)


def _on_tasks(
    entries: list[Scored], board: Path, split: str | None, tasks: Sequence[str] | None
) -> Comparison:
    if len(suites := {f"{one.suite.name} {one.suite.version}" for one in entries}) > 1:
        raise InputError(
            f"Scores of different suites ({' and '.join(sorted(suites))}) do not compare. "
            "Compare each suite's results apart."
        )
    own = entries[0].suite
    splits = {name: None for task in own.tasks for name in scored_names(get_task(task))}
    split = choose("scored split", split or own.ranked_splits[-1], splits)
    shared = _shared_tasks(entries, split, tasks)
    controls = controls_for(own, board, [entry.agent for entry in entries])
    lines = [
        Line(name, entry, summary)
        for name, entry in zip(
            distinct_names([*entries, *controls]), [*entries, *controls], strict=True
        )
        if (summary := entry.summary(split, tasks=shared))
    ]
    lines[len(entries) :] = sorted(lines[len(entries) :], key=lambda line: line.summary.mean.value)
    notes = []
    if not any(line.entry.control for line in lines):
        notes.append(
            f"There are no controls for the suite {own.name} on these tasks. To add one, run `eval "
            "--agent fixed --protocol standard --out FILE`, then `submit FILE`."
        )
    if left_out := [task for task in entries[0].tasks_with(split) if task not in shared]:
        notes.append(f"The mean leaves out {', '.join(left_out)}.")
    if len(protocols := dict.fromkeys(line.entry.protocol for line in lines)) > 1:
        notes.append(
            f"These mix protocols ({' and '.join(protocols)}). Fewer episodes give noisier scores."
        )
    if any(entry.seeds < MIN_SEEDS and not entry.control for entry in entries):
        notes.append(Scored.FEW_SEEDS)
    return Comparison(lines, len(entries), split, notes)


def _shared_tasks(entries: Sequence[Scored], split: str, asked: Sequence[str] | None) -> list[str]:
    tasks = list(dict.fromkeys(get_task(one).name for one in asked or entries[0].suite.tasks))
    shared = [task for task in tasks if all((task, split) in one.scores for one in entries)]
    if not shared or (asked and shared != tasks):
        has = (
            f"{one.name} has {', '.join(t for t, s in one.scores if s == split) or 'none'}"
            for one in entries
        )
        raise InputError(
            f"These results do not share the tasks on {split}: {'; '.join(has)}. "
            "Score them on the same ones, or change --split or --task."
        )
    return shared


def _unlike(one: Scored, other: Scored) -> str:
    def facts(entry: Scored) -> dict[str, object]:
        trained = {
            "training data": entry.learned_from,
            "reading the parameters": bool(entry.reads_parameters),
        }
        usual: dict[str, object] = {
            "information": entry.variant.information,
            "protocol": entry.protocol,
        }
        return usual if entry.control else usual | trained

    ours, theirs = facts(one), facts(other)
    return " and ".join(name for name, value in ours.items() if theirs.get(name, value) != value)
