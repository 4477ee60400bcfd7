"""The leaderboard as one HTML file that needs no network."""

from pathlib import Path

import jinja2
import yaml

from dadp_bench.core.registry import get_task
from dadp_bench.core.suite import BODIES
from dadp_bench.files import write_text
from dadp_bench.leaderboard.board import Entry, Table, View, make_tables
from dadp_bench.leaderboard.formats import estimate_text, task_cell
from dadp_bench.protocol.evaluation import current_versions

FOLDER = Path(__file__).parent
PLOTTED = 20
"""Entries of a track in an interval plot."""


def _axis(tables: list[Table]) -> tuple[float, float]:
    """The plot's range: 0 to 100, widened to hold every interval."""
    estimates = [row.estimate for table in tables for row in table.rows[:PLOTTED] if row.estimate]
    values = [value for estimate in estimates for value in estimate if value is not None]
    return min([0, *values]), max([100, *values])


def build_site(entries: list[Entry], out: Path) -> Path:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    tables: dict[View, list[Table]] = {}
    for table in make_tables(entries):
        tables.setdefault(table.view, []).append(table)
    played = {key for entry in entries for key, scores in entry.domains.items() if scores}
    bodies: dict[str, dict[str, list[str]]] = {}
    for task, split in sorted(played):
        domains = get_task(task).splits[split].domains
        bodies.setdefault(task, {})[split] = [
            ", ".join(f"{name} {value:g}" for name, value in one.values) for one in domains
        ]
    page = environment.get_template("index.html.j2").render(
        tables=tables,
        axes={view: _axis(own) for view, own in tables.items()},
        plotted=PLOTTED,
        entries=entries,
        anchors={entry.file: f"entry-{index}" for index, entry in enumerate(entries)},
        bodies=bodies,
        versions=current_versions(BODIES),
        paper=yaml.safe_load((FOLDER / "paper_table.yaml").read_text(encoding="utf-8")),
        estimate_text=estimate_text,
        task_cell=task_cell,
    )
    write_text(out / "index.html", page)
    return out / "index.html"
