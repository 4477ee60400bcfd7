"""The leaderboard as a page that needs no network, with its entries and tables beside it."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
import yaml

from dadp_bench.core.domain import Domain
from dadp_bench.core.registry import get_task
from dadp_bench.core.suite import BODIES
from dadp_bench.leaderboard import formats
from dadp_bench.leaderboard.board import Table, View, make_tables
from dadp_bench.leaderboard.entry import Entry
from dadp_bench.leaderboard.rerun_record import record_path
from dadp_bench.plumbing.files import copy_file, write_text
from dadp_bench.plumbing.text import spread
from dadp_bench.protocol.evaluation import current_versions
from dadp_bench.scores.scored import ScoreArrays

FOLDER = Path(__file__).parent
PLOTTED = 24
"""Rows of a table in its interval plot, besides the controls."""
EXPORTS = {"csv": "csv", "json": "json", "markdown": "md", "latex": "tex"}


def build_site(entries: Sequence[Entry], out: Path) -> Path:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    tables = make_tables(entries)
    views: dict[str, tuple[View, list[Table]]] = {}
    for table in tables:
        views.setdefault(table.view.name, (table.view, []))[1].append(table)
    shown = list(dict.fromkeys(row.entry for table in tables for row in table.rows))
    own = set(entries)  # The others are shipped controls, whose names these may have too.
    files = {one: f"{'entries' if one in own else 'controls'}/{one.path.name}" for one in shown}
    page = environment.get_template("index.html.j2").render(
        views=views.values(),
        axis=_axis,
        plotted=PLOTTED,
        files=files,
        anchors={
            entry: f"entry-{file.removeprefix('entries/')[:-5]}" for entry, file in files.items()
        },
        bodies=_bodies(shown),
        body_scores=_body_scores,
        exports=EXPORTS,
        versions=current_versions(BODIES),
        paper=yaml.safe_load((FOLDER / "paper_table.yaml").read_text(encoding="utf-8")),
        formats=formats,
        spread=spread,
    )
    for entry, file in files.items():
        copy_file(entry.path, out / file)
        if entry.rerun:
            copy_file(record_path(entry.path), record_path(out / file))
    for name, suffix in EXPORTS.items():
        write_text(out / f"tables/leaderboard.{suffix}", formats.FORMATS[name](tables) + "\n")
    write_text(out / "index.html", page)
    return out / "index.html"


def _axis(table: Table) -> tuple[float, float]:
    """The plot's range: 0 to 100, widened to hold every interval."""
    values = [value for row in table.rows if row.summary for value in row.summary.mean]
    return min([0, *values]), max([100, *values])


def _listed(entry: Entry) -> ScoreArrays:
    """Each entry has other `Fresh` bodies."""
    return {key: own for key, own in entry.scores.items() if key[1] in get_task(key[0]).splits}


def _bodies(entries: Sequence[Entry]) -> dict[str, dict[str, list[str]]]:
    """By task and split, each body's parameters in words."""
    bodies: dict[str, dict[str, list[str]]] = {}
    for task, split in dict.fromkeys(
        key for one in entries if one.installed for key in _listed(one)
    ):
        bodies.setdefault(task, {})[split] = [*map(_in_words, get_task(task).splits[split].domains)]
    return bodies


def _in_words(body: Domain) -> str:
    """Shifts that start at their nominal values are left out."""
    shifts = body.task.shifts
    start = [
        (name, v) for name, v in body.values if name not in shifts or v != shifts[name].nominal
    ]
    later = [values for _, values in body.changes] + ([body.switch.values] if body.switch else [])
    return ", then ".join(
        ", ".join(f"{name} {value:g}" for name, value in values) for values in (start, *later)
    )


def _body_scores(entry: Entry) -> list[tuple[str, str, list[int]]]:
    scores = _listed(entry).items() if entry.installed else ()
    return [(*key, own.mean(axis=(0, 2)).round().astype(int).tolist()) for key, own in scores]
