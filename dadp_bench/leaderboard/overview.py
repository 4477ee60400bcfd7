"""The whole board in one table: agents by suites."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from dadp_bench.core.registry import suites
from dadp_bench.core.suite import Suite
from dadp_bench.core.variant import SIMULATOR
from dadp_bench.leaderboard.entry import Entry, with_controls
from dadp_bench.plumbing.text import in_format, shortened, titled_table
from dadp_bench.protocol.fresh import FRESH
from dadp_bench.scores.standing import FLOOR, OVERALL, Standing
from dadp_bench.scores.statistics import Summary

NAME = "overview"
MOST_LINES = 40
"""On a terminal, so that the table and its key fit one screen."""
NAME_WIDTH, TRACK_WIDTH = 18, 28
TITLE = (
    "Normalised score on unseen bodies (OOD): 0 is random, and 100 the expert or perfect tracking"
)
KEY = (
    f"*: ahead of {FLOOR}, by a 95% interval. (): unranked. Agents compare only within a track, "
    "which is zero-shot unless it says otherwise. +p: training read the bodies' parameters. The "
    "overall score is the mean of the suites, and needs a rank in each. Fresh is the same on "
    "bodies that the re-run drew."
)


class Line(NamedTuple):
    name: str
    track: str
    entries: dict[Suite, Entry]
    summaries: dict[str, Summary]
    """By suite, and overall."""
    fresh: Summary | None

    @property
    def is_control(self) -> bool:
        return all(entry.control for entry in self.entries.values())


class Overview:
    def __init__(self, entries: Sequence[Entry]) -> None:
        entries = with_controls([entry for entry in entries if entry.installed])
        present = dict.fromkeys(entry.suite for entry in entries)
        self.suites = [own for own in dict.fromkeys([*suites(), *present]) if own in present]
        self.columns = [*(suite.name for suite in self.suites), OVERALL]
        lines = [self._line(*key, own) for key, own in _by_agent(entries).items()]
        self.lines = sorted(lines, key=self._place)
        floors = (line for line in lines if line.is_control and line.name.lower() == FLOOR)
        self._floor = next((line.summaries for line in floors), {})

    def _line(self, name: str, track: str, entries: dict[Suite, Entry]) -> Line:
        standing = Standing(name, entries)
        summaries = standing.summaries(self.suites, None)
        if any(entry.unranked_because() and not entry.control for entry in entries.values()):
            summaries.pop(OVERALL, None)
        fresh = standing.summaries(self.suites, FRESH) if OVERALL in summaries else {}
        return Line(name, track, entries, summaries, fresh.get(OVERALL))

    def _place(self, line: Line) -> tuple[object, ...]:
        """Those with an overall score first, and then each track by its first suite."""
        if OVERALL in line.summaries:
            return 0, -line.summaries[OVERALL].mean.value
        first = next((name for name in self.columns if name in line.summaries), OVERALL)
        score = line.summaries[first].mean.value if first in line.summaries else 0
        return 1, self.columns.index(first), line.track.removesuffix(" +p"), -score

    def leads(self, line: Line, column: str) -> bool:
        both = column in line.summaries and column in self._floor
        return both and line.summaries[column].is_ahead_of(self._floor[column])

    def cells(self, line: Line) -> list[str]:
        """Under the suites, overall and Fresh."""
        cells = []
        for suite in self.suites:
            if own := line.summaries.get(suite.name):
                entry, text = line.entries[suite], f"{own.mean.value:z.1f}"
                is_unranked = entry.unranked_because() and not entry.control
                star = "*" if self.leads(line, suite.name) else ""
                cells.append(f"({text})" if is_unranked else text + star)
            else:
                cells.append("-")
        overall = line.summaries.get(OVERALL)
        cells.append(overall.mean.text() + "*" * self.leads(line, OVERALL) if overall else "-")
        return [*cells, f"{line.fresh.mean.value:z.1f}" if line.fresh else "-"]

    def to_text(self, format: str = "terminal") -> str:
        return in_format("terminal" if format == "wide" else format, self._records, self._table)

    def _table(self, format: str) -> str:
        rows, notes = [[line.name, line.track, *self.cells(line)] for line in self.lines], [KEY]
        if format == "terminal":
            agents = [at for at, line in enumerate(self.lines) if not line.is_control]
            hidden = set(agents[MOST_LINES - (len(rows) - len(agents)) :])
            notes = [f"{KEY} For a suite's own tables, add --suite."]
            notes += [f"{len(hidden)} more agents are in the suites' tables."] * bool(hidden)
            rows = [_fitted(*row) for at, row in enumerate(rows) if at not in hidden]
        headers = ["agent", "track", *self.columns, FRESH]
        return titled_table(TITLE, rows, headers, 2, notes, format)

    def _records(self) -> list[dict[str, Any]]:
        records = []
        for line in self.lines:
            files = {suite.name: entry for suite, entry in line.entries.items()}
            for column, summary in line.summaries.items():
                entry = files.get(column)
                fresh = entry.summary(FRESH) if entry else line.fresh
                record = {"name": line.name, "track": line.track, "control": line.is_control}
                record |= {"suite": column, **summary.mean._asdict()}
                record["leads_fixed"] = self.leads(line, column)
                record["fresh"] = fresh and fresh.mean.value
                record["unranked"] = (entry and entry.unranked_because()) or None
                records.append(record | {"file": entry and entry.path.name})
        return records


def _fitted(name: str, track: str, *cells: str) -> list[str]:
    return [shortened(name, NAME_WIDTH), shortened(track, TRACK_WIDTH), *cells]


def _by_agent(entries: Sequence[Entry]) -> dict[tuple[str, str], dict[Suite, Entry]]:
    """By name and track. `DADP recovery` in one suite is `DADP` where that data is the main one."""
    agents: dict[tuple[str, str], dict[Suite, Entry]] = {}
    for entry in entries:
        name, track = entry.name, _track(entry)
        for word in (entry.track.dataset, entry.track.information):
            name = name.removesuffix(f" {word}")
        while entry.suite in agents.get((name, track), {}):
            name = entry.name if name != entry.name else f"{name} ({entry.path.stem})"
        agents.setdefault((name, track), {})[entry.suite] = entry
    return agents


def _track(entry: Entry) -> str:
    if entry.control:
        return entry.trained_on
    data, information = entry.track.dataset, entry.track.information
    words = [data if data == SIMULATOR else f"{data} data"]
    words += [information] * (information != "zero-shot")
    return ", ".join(words) + " +p" * bool(entry.reads_parameters)
