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


def second_seed() -> str:
    rows = []
    for agent in AGENTS:
        seeds = entries()[agent], read_entry(f"results/simulator/{agent}")
        found = ([one.scores["Walker2d", split].mean() for one in seeds] for split in SPLITS)
        rows.append([f"`{agent}`", *("{:z.0f} / {:z.0f}".format(*pair) for pair in found)])
    return table(rows, ["Agent", *(f"`{split}`" for split in SPLITS)])


def page() -> str:
    trained = runs({agent: entries()[agent] for agent in AGENTS})
    return render(
        "simulator", leads, second_seed, scores=split_scores((*AGENTS, "fixed")), runs=trained
    )
