"""The leaderboard as text."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean, stdev
from textwrap import fill
from typing import Any

from tabulate import tabulate

from dadp_bench.leaderboard.board import Row, Table
from dadp_bench.plumbing.text import WIDTH, csv_table, shortened, spread, titled_table
from dadp_bench.protocol.fresh import FRESH

CLOSE = "~"
LEGEND = (
    f"* marks a significant lead over Fixed, and {CLOSE} an entry that is not significantly "
    "different from the next ranked one. Controls have no rank. Intervals are 95%, over training "
    "seeds and bodies. Body parameters, if read, are those of the training bodies. Where every "
    "seed was re-run, the figures are the re-run's. A re-run score is of the seeds that were "
    "re-run, as are the claim beside it and Fresh, the score on bodies that the re-run drew."
)
NAME_WIDTH = 18
WAITING_TABLES = 16
"""LaTeX stops with an error if many more than these wait for a page."""


def rank_text(row: Row) -> str:
    return f"{row.rank}{CLOSE * row.close_to_next}" if row.rank else "-"


def summary_cells(table: Table, row: Row) -> list[str]:
    """The mean, the IQM and the worst tenth."""
    if row.summary is None:
        return ["-"] * 3
    worst = f"{row.summary.worst_tenth:z.1f}" if table.view.measure == "normalized" else "-"
    mean = row.summary.mean.text() + "*" * row.leads_floor
    return [mean, f"{row.summary.iqm.value:z.1f}", worst]


def task_cell(table: Table, row: Row, task: str, measure: str | None = None) -> str:
    sample = table.sample(row.entry, task, measure)
    return "-" if sample is None else spread(sample.tolist(), 0 if measure == "return" else 1)


def standing_text(table: Table, row: Row) -> str:
    split = table.view.split if table.view.measure == "normalized" else None
    text = row.entry.rerun_text(split)
    if not row.note:
        return text
    return f"unranked: {text}" if row.note == text else f"unranked: {row.note}; {text}"


def _title(table: Table) -> str:
    return f"{table.view.title} ({table.track})"


def _full(tables: Sequence[Table], format: str) -> str:
    """With deviations over seeds and, on a terminal, returns."""
    parts = []
    for table in tables:
        returns = format == "terminal" and table.view.measure == "normalized"
        columns = [(task, one) for task in table.tasks for one in (None, "return")[: 1 + returns]]
        lines = [
            [
                rank_text(row),
                row.entry.details.name,
                row.entry.trained_on,
                *summary_cells(table, row),
                *(task_cell(table, row, *column) for column in columns),
                standing_text(table, row),
            ]
            for row in table.rows
        ]
        names = [f"{task} {measure}" if measure else task for task, measure in columns]
        headers = ["rank", "entry", "trained on", "mean", "IQM", "worst tenth", *names, "re-run"]
        parts.append(titled_table(_title(table), lines, headers, 3, [LEGEND], format))
        if format == "latex" and len(parts) % WAITING_TABLES == 0:
            parts[-1] += "\n\\clearpage"
    return "\n\n".join(parts)


def to_terminal(tables: Sequence[Table]) -> str:
    """Two lines for each entry, so that six tasks fit a terminal."""
    parts = []
    for table in tables:
        lines = []
        for row in table.rows:
            name = row.entry.details.name
            samples = (table.sample(row.entry, task) for task in table.tasks)
            means = ["-" if one is None else f"{one.mean():z.1f}" for one in samples]
            short = shortened(name, NAME_WIDTH)
            lines.append([rank_text(row), short, *summary_cells(table, row), *means])
        headers = ["rank", "entry", "mean", "IQM", "worst 10%", *table.tasks]
        alignment = ["left", "left", *["right"] * (len(headers) - 2)]
        # As a row, the header gets no padding of its own.
        head, *body = tabulate(
            [headers, *lines], (), "plain", disable_numparse=True, colalign=alignment
        ).splitlines()
        text = [fill(_title(table), WIDTH), "", head, "-" * len(head)]
        for row, line in zip(table.rows, body, strict=True):
            name = row.entry.details.name
            facts = [name] * (len(name) > NAME_WIDTH) + [
                row.entry.trained_on,
                standing_text(table, row),
            ]
            text += [
                line,
                fill("; ".join(facts), WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 8),
            ]
        parts.append("\n".join(text))
    return "\n\n".join([*parts, fill(LEGEND, WIDTH)] if parts else [])


def _record(table: Table, row: Row) -> dict[str, Any]:
    entry, summary = row.entry, row.summary
    record: dict[str, Any] = {"table": table.view.name, "rank": row.rank}
    record["close_to_next"] = row.close_to_next
    record["leads_fixed"] = row.leads_floor
    record |= entry.details.model_dump(exclude={"policies", "command"}) | {"control": entry.control}
    record |= entry.track._asdict() | {"protocol": entry.protocol, "seeds": entry.seeds}
    record["track"] = str(table.track)
    for name in ("mean", "iqm"):
        estimate = getattr(summary, name, [None] * 3)
        record |= dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
    scored = table.view.measure == "normalized"
    record["worst_tenth"] = summary.worst_tenth if summary and scored else None
    means = entry.rerun.means(table.view.split) if entry.rerun and scored else None
    record["rerun_seeds"] = entry.rerun.train_seeds if entry.rerun else 0
    record |= dict(zip(("rerun_mean", "rerun_claimed"), means or (None, None), strict=True))
    fresh = entry.summary(FRESH)
    record["fresh"] = fresh and fresh.mean.value
    for task in table.tasks:
        for measure in ("return", "normalized", "mastery"):
            sample = entry.samples.get((task, table.view.split, measure), ())
            record[f"{task}_{measure}"] = fmean(sample) if len(sample) else None
            record[f"{task}_{measure}_std"] = stdev(map(float, sample)) if len(sample) > 1 else None
    return record | {"unranked": row.note or None, "file": entry.path.name}


def to_json(tables: Sequence[Table]) -> str:
    records = []
    for table in tables:
        leaders = table.leaders
        for row in table.rows:
            others = [other for other in leaders if other is not row.entry] if row.rank else []
            beats = {other.path.name: table.chance(row.entry, other) for other in others}
            records.append(_record(table, row) | {"probability_of_beating": beats})
    return json.dumps(records, indent=1)


def to_csv(tables: Sequence[Table]) -> str:
    return csv_table([_record(table, row) for table in tables for row in table.rows])


FORMATS: dict[str, Callable[[Sequence[Table]], str]] = {
    "terminal": to_terminal,
    "wide": partial(_full, format="terminal"),
    "markdown": partial(_full, format="markdown"),
    "latex": partial(_full, format="latex"),
    "csv": to_csv,
    "json": to_json,
}
