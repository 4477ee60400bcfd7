"""The leaderboard as a page that needs no network, with its entries and tables beside it."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import jinja2
from pydantic import TypeAdapter, ValidationError

from dadp_bench.core.domain import Domain
from dadp_bench.core.registry import get_task, suites
from dadp_bench.core.suite import BODIES
from dadp_bench.leaderboard import formats
from dadp_bench.leaderboard.board import Table, make_tables
from dadp_bench.leaderboard.entry import Entry, with_controls
from dadp_bench.leaderboard.folder import file_stem
from dadp_bench.leaderboard.overview import Overview
from dadp_bench.leaderboard.pairs import comparisons
from dadp_bench.leaderboard.rerun_record import record_path
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.text import spread
from dadp_bench.protocol.evaluation import current_versions
from dadp_bench.protocol.records import Link
from dadp_bench.protocol.result import read_result_text
from dadp_bench.scores.scored import MIN_SEEDS, ScoreArrays

PLOTTED = 24
"""Rows of a table in its interval plot, besides the controls."""
EXPORTS = {"CSV": "csv", "JSON": "json", "Markdown": "md", "LaTeX": "tex"}
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["shell"] = shlex.quote
# Objects keep their order, since the first split is the headline.
TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


class Place(NamedTuple):
    """Of a table on the page. Each part is safe in an address and in a file's name."""

    suite: str
    split: str
    track: str

    @property
    def address(self) -> str:
        return "#" + urlencode(self._asdict())

    @property
    def file(self) -> str:
        return "tables/" + "_".join(self)


class Board:
    """What the templates read."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        own, shown = set(entries), with_controls(entries)
        # The others are shipped controls, whose names the board's own entries may have too.
        self.files = {
            entry: f"{'entries' if entry in own else 'controls'}/{entry.path.name}"
            for entry in shown
        }
        self.keys = {
            entry: file.removeprefix("entries/")[: -len(".json")]
            for entry, file in self.files.items()
        }
        self.overview, self.tables = Overview(shown), _placed(make_tables(shown))
        self.homes: dict[Entry, Place] = {}
        """The first table of each entry."""
        for place, table in self.tables.items():
            for row in table.rows:
                if table.view.name == row.entry.suite.ranked_splits[-1]:
                    self.homes.setdefault(row.entry, place)

    def address(self, entry: Entry) -> str:
        return "#" + urlencode({"entry": self.keys[entry]})

    def render(self, template: str, **values: object) -> str:
        shared = {"board": self, "formats": formats, "versions": current_versions(BODIES)}
        return TEMPLATES.get_template(template).render(shared, **values)

    def write(self, out: Path, repository: str | None = None, manual: str | None = None) -> Path:
        """`manual` is the path from `out` to the rest of the site, if there is one."""
        entries = list(self.files)
        page = self.render(
            "index.html.j2",
            repository=checked_address(repository),
            manual=manual,
            axis=_axis,
            plotted=PLOTTED,
            bodies=_bodies(entries),
            body_scores=_body_scores,
            comparisons=comparisons({key: entry for entry, key in self.keys.items()}),
            exports=EXPORTS,
            min_seeds=MIN_SEEDS,
            record_file=lambda file: record_path(Path(file)).as_posix(),
            spread=spread,
        )
        for entry, file in self.files.items():
            write_text(out / file, read_result_text(entry.path))
            if entry.rerun:
                write_text(record_path(out / file), read_result_text(record_path(entry.path)))
        for name, suffix in EXPORTS.items():
            as_text = formats.FORMATS[name.lower()]
            texts = {place.file: as_text([table]) for place, table in self.tables.items()}
            texts["tables/leaderboard"] = as_text(list(self.tables.values()))
            texts["tables/overview"] = self.overview.to_text(name)
            for file, text in texts.items():
                write_text(out / f"{file}.{suffix}", text + "\n")
        write_text(out / "index.html", page)
        return out / "index.html"


def checked_address(repository: str | None) -> str | None:
    try:
        return TypeAdapter(Link).validate_python(repository).rstrip("/") if repository else None
    except ValidationError:
        raise InputError(
            f"{repository!r} is not a repository's address. Give one that starts with https://."
        ) from None


def _placed(tables: Sequence[Table]) -> dict[Place, Table]:
    """Suite by suite, each with its headline split first."""
    present = (table.track.suite_name for table in tables)
    order = list(dict.fromkeys([*(suite.name for suite in suites()), *present]))
    placed: dict[Place, Table] = {}
    for table in sorted(tables, key=lambda table: order.index(table.track.suite_name)):
        track, split = table.track, table.view.name
        words = file_stem(f"{track.information} {track.dataset}")
        is_plain = split.isascii() and split.isalnum()
        place = Place(file_stem(track.suite_name), split if is_plain else file_stem(split), words)
        while place in placed:
            place = place._replace(track=f"{words}-{len(placed)}")
            words = place.track
        placed[place] = table
    return placed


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
