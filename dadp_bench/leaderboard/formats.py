"""The leaderboard as text. Submitters' words are escaped for each format."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from statistics import fmean, stdev
from typing import Any

from tabulate import tabulate

from dadp_bench.leaderboard.board import Row, Table
from dadp_bench.leaderboard.statistics import Estimate
from dadp_bench.text import spread

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "±": r"$\pm$",
}


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_{}\[\]<>()#!|~&$@:])", r"\\\1", text).replace("www.", r"www\.")


def csv_text(value: Any) -> Any:
    """Spreadsheets run a cell that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@")) else value


def estimate_text(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    interval = "" if estimate.low is None else f" [{estimate.low:z.1f}, {estimate.high:z.1f}]"
    return f"{estimate.value:z.1f}{interval}"


def task_cell(table: Table, row: Row, task: str, measure: str) -> str:
    sample = row.entry.samples.get((task, table.view.split, measure))
    return "-" if sample is None else spread(sample.tolist(), 0 if measure == "return" else 1)


def _cells(table: Table, escape: Callable[[str], str]) -> tuple[list[list[str]], list[str]]:
    measures = ["return", "normalized"] if table.view.measure == "normalized" else ["mastery"]
    columns = [(task, measure) for task in table.tasks for measure in measures]
    ranked = [row.entry for row in table.rows if row.rank]
    chances = [f"{table.chance(*pair):.2f}" for pair in pairwise(ranked)]
    lines = [
        [
            str(row.rank or "-"),
            escape(row.entry.details.name),
            estimate_text(row.estimate),
            *(task_cell(table, row, task, measure) for task, measure in columns),
            chances[place] if place < len(chances) else "-",
            str(row.entry.seeds),
            row.note and f"unranked: {row.note}",
        ]
        for place, row in enumerate(table.rows)
    ]
    names = [
        task if measure == table.view.measure else f"{task} return" for task, measure in columns
    ]
    return lines, [
        "rank",
        "entry",
        "IQM [95% interval]",
        *map(escape, names),
        "P(beats next)",
        "seeds",
        "note",
    ]


def _text(tables: Sequence[Table], style: str, escape: Callable[[str], str], heading: str) -> str:
    parts = []
    for table in tables:
        lines, headers = _cells(table, escape)
        alignment = ["right", "left", *["right"] * (len(headers) - 3), "left"]
        body = tabulate(lines, headers, style, disable_numparse=True, colalign=alignment)
        parts.append(f"{heading}{escape(table.view.title)} ({escape(str(table.track))})\n\n{body}")
    return "\n\n".join(parts)


def to_terminal(tables: Sequence[Table]) -> str:
    return _text(tables, "simple", str, "")


def to_markdown(tables: Sequence[Table]) -> str:
    return _text(tables, "pipe", markdown_text, "#### ")


def to_latex(tables: Sequence[Table]) -> str:
    parts = []
    for table in tables:
        lines, headers = _cells(table, str)
        escaped = [[latex_text(cell) for cell in line] for line in (headers, *lines)]
        body = tabulate(escaped, "firstrow", "latex_raw", disable_numparse=True)
        caption = latex_text(f"{table.view.title} ({table.track})")
        parts.append(f"\\begin{{table}}\n\\caption{{{caption}}}\n{body}\n\\end{{table}}")
    return "\n\n".join(parts)


def _record(table: Table, row: Row) -> dict[str, Any]:
    entry, estimate = row.entry, row.estimate or (None, None, None)
    record = {"table": table.view.name, "rank": row.rank, **entry.details.model_dump()}
    record |= entry.track._asdict() | {"protocol": entry.protocol, "seeds": entry.seeds}
    record |= dict(zip(("iqm", "iqm_low", "iqm_high"), estimate, strict=True))
    for task in table.tasks:
        for measure in ("return", "normalized", "mastery"):
            sample = entry.samples.get((task, table.view.split, measure), ())
            record[f"{task}_{measure}"] = fmean(sample) if len(sample) else None
            record[f"{task}_{measure}_std"] = stdev(map(float, sample)) if len(sample) > 1 else None
    return record | {"unranked": row.note or None, "file": entry.file}


def to_json(tables: Sequence[Table]) -> str:
    records = []
    for table in tables:
        leaders = table.leaders
        for row in table.rows:
            others = [other for other in leaders if other is not row.entry] if row.rank else []
            beats = {other.file: table.chance(row.entry, other) for other in others}
            records.append(_record(table, row) | {"probability_of_beating": beats})
    return json.dumps(records, indent=1)


def to_csv(tables: Sequence[Table]) -> str:
    records = [_record(table, row) for table in tables for row in table.rows]
    text = io.StringIO()
    columns = list(dict.fromkeys(name for record in records for name in record))
    lines: list[list[Any]] = [
        columns,
        *([record.get(name) for name in columns] for record in records),
    ]
    csv.writer(text, lineterminator="\n").writerows(map(csv_text, line) for line in lines if line)
    return text.getvalue().rstrip("\n")


FORMATS = {
    "terminal": to_terminal,
    "markdown": to_markdown,
    "latex": to_latex,
    "csv": to_csv,
    "json": to_json,
}
