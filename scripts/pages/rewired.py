"""docs/rewired.md, from the suite's entries and the files in `results/rewired/`."""

from dadp_bench.core.suite import REWIRED
from dadp_bench.leaderboard.entry import Entry
from pages import switch
from pages.ablations import read_entry
from pages.results import entries, label, runs, starred, summary, table
from pages.template import render

SHORT_NAMES = [name.removesuffix("Rewired") for name in REWIRED.tasks]
SPLITS = "IID", "OOD", "Switch"


def variant(name: str) -> Entry:
    """An entry by its agent's name, or else a file of the experiments."""
    return entries(REWIRED.name).get(name) or read_entry(f"results/rewired/{name}-rewired")


def by_task(names: list[str] | None = None) -> str:
    chosen = {f"`{name}`": variant(name) for name in names or ()}
    rows = []
    for name, entry in (
        chosen or {label(one): one for one in entries(REWIRED.name).values()}
    ).items():
        own = [summary(entry, split) for split in SPLITS]
        cells = (" / ".join(f"{one.tasks[task]:z.0f}" for one in own) for task in REWIRED.tasks)
        seeds = "" if entry.control else str(entry.seeds)
        rows.append([name, seeds, *cells, own[1].mean.text()])
    return table(rows, ["Agent", "Seeds", *SHORT_NAMES, "`OOD` mean"])


def leads(pairs: list[tuple[str, str]]) -> str:
    rows = []
    for one, other in pairs:
        gaps = (
            summary(variant(one), own).lead_over(summary(variant(other), own)) for own in SPLITS
        )
        rows.append([f"`{one}` - `{other}`", *map(starred, gaps)])
    return table(rows, ["Difference", *(f"`{split}`" for split in SPLITS)])


def after_a_switch(names: list[str] | None = None) -> str:
    paths = {f"`{name}`": variant(name).path for name in names or ()}
    return switch.table(paths or {label(one): one.path for one in entries(REWIRED.name).values()})


def page() -> str:
    tables = by_task, leads, after_a_switch
    return render("rewired", *tables, runs=runs(entries(REWIRED.name)))
