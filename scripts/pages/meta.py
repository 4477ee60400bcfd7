"""docs/meta.md, from the suite's entries and the files in `results/mixed/`."""

from dataclasses import replace
from statistics import fmean

from dadp_bench.core.suite import META
from dadp_bench.leaderboard.entry import Entry
from pages.ablations import read_entry
from pages.table_3 import data_returns
from pages.tables import (
    by_track,
    entries,
    label,
    lead,
    lead_cells,
    starred,
    suite_table,
    summary,
    table,
)
from pages.template import render

POOLING = "corro", "focal", "unicorn"


def raw_returns() -> str:
    means = {task: mean for task, (mean, _) in data_returns().items()}
    rows = [["*the data*", *(f"{means[task]:z,.1f}" for task in META.tasks)]]
    rows += [
        [label(own), *(f"{fmean(own.samples[task, 'OOD', 'return']):z,.1f}" for task in META.tasks)]
        for own in by_track(entries(META.name).values())
        if own.track.dataset != "recovery" and own.track.information != "few-shot"
    ]
    return table(rows, ["Agent", *META.tasks])


def gains_from_practice() -> str:
    rows = []
    for name in POOLING:
        pair = entries(META.name)[f"{name}-few-shot"], seed_0(entries(META.name)[name])
        rows.append([f"`{name}`", *lead_cells(*(summary(entry, "OOD") for entry in pair))])
    return table(rows, ["Gain from practice", "`OOD` mean", *META.tasks])


def seed_0(of: Entry) -> Entry:
    return replace(of, scores={key: one[:1] for key, one in of.scores.items()})


def on_mixed_data() -> str:
    """The lead of `bc` over `focal`."""
    focal, bc = (summary(read_entry(f"results/mixed/{one}-meta"), "OOD") for one in ("focal", "bc"))
    return starred(bc.lead_over(focal))


def page() -> str:
    tables = raw_returns, gains_from_practice, on_mixed_data, lead
    return render("meta", *tables, scores=suite_table(META, ["IID"]))
