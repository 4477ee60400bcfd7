"""docs/simulator.md, from the entries that were trained in the simulator."""

from dadp_bench.core.suite import BODIES, QUADRUPED, REWIRED
from pages.ablations import read_entry
from pages.tables import lead, starred, summary, table
from pages.template import render

SPLITS = "IID", "OOD", "Extrap"


def leads() -> str:
    cases = [(suite, None) for suite in (BODIES, REWIRED)]
    rows = []
    for suite, task in (*cases, *((QUADRUPED, task) for task in QUADRUPED.tasks)):
        splits = SPLITS[:2] if suite == REWIRED else SPLITS
        gaps = [lead(suite.name, "rma", "dr", split, task) for split in splits]
        rows.append([task or f"Mean of `{suite.name}`", *gaps, *["-"] * (len(SPLITS) - len(gaps))])
    return table(rows, ["Lead of `rma` over `dr`", *(f"`{split}`" for split in SPLITS)])


def after_a_switch(task: str) -> str:
    rma, dr = (summary(read_entry(f"results/switch/{agent}"), "Switch") for agent in ("rma", "dr"))
    return starred(rma.lead_over(dr, task))


def page() -> str:
    return render("simulator", leads, after_a_switch)
