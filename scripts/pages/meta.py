"""docs/meta.md, from the suite's references and entries, and the files in `results/`."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import fmean

import numpy as np

from dadp_bench import get_task, load_result
from dadp_bench.core.suite import META
from dadp_bench.leaderboard.entry import Entry
from dadp_bench.protocol.scoring import by_seed, by_split
from dadp_bench.scores.statistics import Summary
from pages.ablations import read_entry
from pages.results import entries, label, lead_cells, runs, score_cells, starred, summary, table
from pages.template import render

PAPER_TABLE_3 = {
    "PointRobot": (-10.7, -11.6),
    "CheetahVel": (-100.1, -98.7),
    "CheetahDir": (542.4, 554.2),
    "AntDir": (368.9, 391.7),
    "HopperParam": (342.0, 363.6),
    "WalkerParam": (397.4, 399.8),
}
"""Meta-DT's return with Δt = 1 and 32."""
POOLING = "corro", "focal", "unicorn"


def entry(name: str) -> Entry:
    return entries(META.name)[name]


def on_medium_data() -> dict[str, Entry]:
    """With the controls."""
    found = entries(META.name).items()
    return {name: one for name, one in found if one.track.dataset != "recovery"}


def without_practice() -> dict[str, Entry]:
    found = on_medium_data().items()
    return {name: one for name, one in found if one.track.information != "few-shot"}


def returns(of: Entry) -> Summary:
    """Raw ones, on OOD."""
    groups = by_split(row for row in load_result(of.path).episodes if row.split == "OOD")
    arrays = {
        task: np.array([[row.returns for row in own] for own in by_seed(rows).values()])
        for (task, _), rows in groups.items()
    }
    return Summary.of(arrays, of.with_given_bodies("OOD", arrays))


def scores() -> str:
    rows = []
    for own in without_practice().values():
        iid, ood = (summary(own, split) for split in META.ranked_splits)
        rows.append([label(own), *score_cells(ood), f"{iid.mean.value:z.1f}"])
    return table(rows, ["Agent", "`OOD` mean", *META.tasks, "`IID` mean"])


def raw_returns() -> str:
    rows = [
        [label(own), *(f"{fmean(own.samples[task, 'OOD', 'return']):z,.1f}" for task in META.tasks)]
        for own in without_practice().values()
    ]
    return table(rows, ["Agent", *META.tasks])


def leads(header: str, pairs: Mapping[str, tuple[Entry, Entry]]) -> str:
    rows = []
    for name, both in pairs.items():
        rows.append([f"`{name}`", *lead_cells(*(summary(one, "OOD") for one in both))])
    return table(rows, [header, "`OOD` mean", *META.tasks])


def leads_over_bc() -> str:
    rivals = {name: one for name, one in without_practice().items() if not one.control}
    bc = rivals.pop("bc")
    return leads("Lead over `bc`", {name: (one, bc) for name, one in rivals.items()})


def gains_from_practice() -> str:
    pairs = {name: (entry(f"{name}-few-shot"), seed_0(entry(name))) for name in POOLING}
    return leads("Gain from practice", pairs)


def seed_0(of: Entry) -> Entry:
    return replace(of, scores={key: one[:1] for key, one in of.scores.items()})


def on_mixed_data() -> str:
    focal, bc = (summary(read_entry(f"results/mixed/{one}-meta"), "OOD") for one in ("focal", "bc"))
    rows = [
        ["`focal`", *score_cells(focal)],
        ["`bc`", *score_cells(bc)],
        ["Difference", *lead_cells(focal, bc)],
    ]
    return table(rows, ["Agent", "`OOD` mean", *META.tasks])


def table_3() -> str:
    plain, lagged = returns(entry("meta-dt")), returns(read_entry("results/table3/lagged-meta"))
    rows = [
        [
            task,
            *(one.on(task).text() for one in (plain, lagged)),
            starred(lagged.lead_over(plain, task)),
            "{} to {}".format(*papers),
        ]
        for task, papers in PAPER_TABLE_3.items()
    ]
    return table(rows, ["Task", "Δt = 1", "Δt = 32", "Difference", "The paper's"])


def scored_tasks() -> str:
    fixed, rows = summary(entry("fixed"), "OOD"), []
    for task in map(get_task, META.tasks):
        iid, ood = (task.references[split] for split in META.ranked_splits)
        means = (
            fmean(one.random for one in iid),
            *(fmean(one.expert for one in own) for own in (iid, ood)),
        )
        rows.append([task.name, *(f"{one:,.1f}" for one in means), fixed.on(task.name).text()])
    return table(rows, ["Task", "Random, `IID`", "Experts, `IID`", "Experts, `OOD`", "*fixed*"])


def page() -> str:
    tables = (
        scores,
        raw_returns,
        leads_over_bc,
        gains_from_practice,
        on_mixed_data,
        table_3,
        scored_tasks,
    )
    return render("meta", *tables, runs=runs(on_medium_data()))
