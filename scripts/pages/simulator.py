"""docs/simulator.md, from the entries that were trained in the simulator."""

from dadp_bench import TASKS
from pages.ablations import read_entry
from pages.results import SPLITS, entries, runs, split_scores, starred, summary, table
from pages.template import render

AGENTS = "rma", "dr"


def leads() -> str:
    columns = []
    for split in SPLITS:
        rma, dr = (summary(entries()[agent], split) for agent in AGENTS)
        gaps = (rma.lead_over(dr, task) for task in (*TASKS, None))
        columns.append([starred(gap) for gap in gaps])
    rows = [list(row) for row in zip((*TASKS, "Mean"), *columns, strict=True)]
    return table(rows, ["Task", *(f"`{split}`" for split in SPLITS)])


def after_a_switch() -> str:
    both = [read_entry(f"results/switch/{agent}") for agent in AGENTS]
    rma, dr = (summary(one, "Switch") for one in both)
    rows = []
    for task in ("Walker2d", "Hopper"):
        seeds = (one.samples[task, "Switch", "normalized"] for one in both)
        cells = (" / ".join(f"{score:z.0f}" for score in own) for own in seeds)
        rows.append([task, *cells, starred(rma.lead_over(dr, task))])
    return table(rows, ["Task", *(f"`{agent}`" for agent in AGENTS), "Lead of `rma`"])


def page() -> str:
    trained = runs({agent: entries()[agent] for agent in AGENTS})
    return render(
        "simulator", leads, after_a_switch, scores=split_scores((*AGENTS, "fixed")), runs=trained
    )
