"""docs/bodies.md, from the suite's entries and the files in `results/`."""

from dadp_bench.core.suite import BODIES
from pages import switch
from pages.ablations import ROOT
from pages.tables import lead, suite_table, table
from pages.template import render

SWITCHING = "Walker2d", "Hopper"
SHOWN = "expert", "kalman", "dr", "rma", "fixed", "dadp-plus", "dadp", "bc"


def after_a_switch() -> str:
    """Of training seed 0: each task's score, and that with no change."""
    rows = []
    for agent in SHOWN:
        path = ROOT / f"results/{'kalman' if agent == 'kalman' else 'switch'}/{agent}.json"
        cells = (switch.cells(path, switch.seed_0_on(task))[1][:2] for task in SWITCHING)
        rows.append([f"`{agent}`", *(cell for pair in cells for cell in pair)])
    return table(rows, ["Agent", *(name for task in SWITCHING for name in (task, "No change"))])


def page() -> str:
    return render("bodies", after_a_switch, lead, scores=suite_table(BODIES, ["IID", "Extrap"]))
