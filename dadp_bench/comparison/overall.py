"""One table over several suites, and the means with which `eval` ends."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from dadp_bench.core.suite import Suite
from dadp_bench.core.variant import CONTROLS
from dadp_bench.leaderboard.entry import controls_of
from dadp_bench.leaderboard.folder import board_folder, shipped_folder
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.text import in_format, titled_table
from dadp_bench.protocol.fresh import FRESH
from dadp_bench.protocol.result import Result
from dadp_bench.scores.scored import MIN_SEEDS, Scored
from dadp_bench.scores.standing import FLOOR, OVERALL, Standing
from dadp_bench.scores.statistics import Estimate, Summary


def controls_for(suite: Suite, board: Path, besides: Sequence[str] = ()) -> list[Scored]:
    """Ours or, for a suite of the user's own, those on their board."""
    return [*(controls_of(suite, shipped_folder(), besides) or controls_of(suite, board, besides))]


def differences_title(split: str) -> str:
    bodies = "each result's own" if split == FRESH else "the same"
    return f"{split} differences on {bodies} bodies (*: the 95% interval excludes 0)"


class Overall:
    """What `compare` returns for several suites. Print it, or call `to_text`."""

    def __init__(
        self, standings: Sequence[Standing], suites: Sequence[Suite], split: str | None
    ) -> None:
        self.standings, self.columns = standings, [*(suite.name for suite in suites), OVERALL]
        self.split = split or " and ".join({suite.ranked_splits[-1]: 0 for suite in suites})
        self.summaries = {own.name: own.summaries(suites, split) for own in standings}
        """By agent, then by suite or `overall`."""
        agents = [own.name for own in standings if not own.is_control]
        floor = [own.name for own in standings if own.is_control and own.name.lower() == FLOOR]
        pairs = [
            *combinations(agents, 2),
            *((name, control) for control in floor for name in agents),
        ]
        self.differences = {pair: self._lead(*pair) for pair in pairs}

    def _lead(self, first: str, second: str) -> dict[str, Estimate]:
        ours, theirs = self.summaries[first], self.summaries[second]
        return {
            column: ours[column].lead_over(theirs[column]) for column in ours if column in theirs
        }

    def to_text(self, format: str = "terminal") -> str:
        """In terminal, markdown, latex, csv or json."""
        return in_format(format, self._records, self._tables)

    def plot(self, path: str | Path | None = None, figure: str = "both") -> Any:
        raise InputError("A figure shows one suite. Give one --suite with --plot.")

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        return self._tables("html")

    def _tables(self, format: str) -> str:
        headers, suites = ["", *self.columns], ", ".join(self.columns[:-1])
        scores = [
            [name, *(own[column].mean.text() if column in own else "-" for column in self.columns)]
            for name, own in self.summaries.items()
        ]
        title = (
            f"{self.split} normalised score, with 95% intervals. The overall score is the mean of "
            f"the suites {suites}; an agent that lacks one has none"
        )
        tables = [titled_table(title, scores, headers, 1, self._notes(), format)]
        gaps = [
            [
                " - ".join(pair),
                *(own[column].as_lead() if column in own else "-" for column in self.columns),
            ]
            for pair, own in self.differences.items()
        ]
        if gaps:
            title = differences_title(self.split)
            tables.append(titled_table(title, gaps, headers, 1, [], format))
        return "\n\n".join(tables)

    def _notes(self) -> list[str]:
        notes, few_seeds = [], False
        for standing in self.standings:
            suites_by_training: dict[str, list[str]] = {}
            for suite, result in standing.results.items():
                suites_by_training.setdefault(result.about, []).append(suite.name)
                few_seeds |= result.seeds < MIN_SEEDS and not result.control
            parts = (f"on {', '.join(own)}: {about}" for about, own in suites_by_training.items())
            if not standing.is_control:
                notes.append(f"{standing.name} {'; '.join(parts)}.")
        if few_seeds:
            notes.append(Scored.FEW_SEEDS)
        return notes

    def _records(self) -> list[dict[str, Any]]:
        records: list[dict[str, Any]] = []
        for name, own in self.summaries.items():
            for column, summary in own.items():
                place = {"name": name, "minus": None, "split": self.split, "suite": column}
                records.append(place | summary.mean._asdict())
        for (name, other), gaps in self.differences.items():
            for column, gap in gaps.items():
                place = {"name": name, "minus": other, "split": self.split, "suite": column}
                records.append(place | gap._asdict() | {"significant": gap.excludes_zero})
        return records


def closing_means(results: Sequence[Result]) -> str:
    """For each suite and split, the mean over the scored tasks, and that of `fixed` beside it."""
    others = [name for name in CONTROLS if name != FLOOR]
    lines, ours, floors = [], {}, {}
    for result in results:
        own = Scored.of(result, Path())
        ours[own.suite] = own
        for control in controls_for(own.suite, board_folder(None), others):
            floors[own.suite] = control
        word = "mean return" if own.measure == "raw return" else "mean"
        for split in dict.fromkeys(split for _, split in own.scores):
            tasks = [task for task, scored in own.scores if scored == split]
            pair = filter(None, (own, floors.get(own.suite)))
            summaries = [scored.summary(split, tasks=tasks) for scored in pair]
            covered = tasks[0] if len(tasks) == 1 else f"{len(tasks)} tasks of {own.suite.name}"
            lines.append(_mean_line(f"{split} {word} over {covered}", *summaries))
    if len(results) > 1:
        summaries = [
            Standing("", own).summaries([*ours], None).get(OVERALL) for own in (ours, floors)
        ]
        names = ", ".join(suite.name for suite in ours)
        lines.append(_mean_line(f"Overall, the mean of the suites {names}", *summaries))
    return "\n".join(filter(None, lines))


def _mean_line(label: str, own: Summary | None = None, floor: Summary | None = None) -> str:
    if own is None:
        return ""
    return f"{label}: {own.mean.text()}" + (f"; {FLOOR}: {floor.mean.text()}" if floor else "")
