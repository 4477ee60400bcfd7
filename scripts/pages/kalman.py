"""docs/kalman.md and the README's table, from the entries on `recovery` data."""

import functools
from statistics import fmean

from dadp_bench import compare
from dadp_bench.comparison.overall import Overall
from dadp_bench.core.suite import BODIES, OURS
from dadp_bench.scores.standing import OVERALL
from pages.ablations import ROOT, read_entry, score_of_seed_0
from pages.tables import entries, label, starred, table
from pages.template import render

RIVALS = "dadp-recovery", "bc-recovery"
CONTROLS = "expert", "fixed"
COLUMNS = *(suite.name for suite in OURS), OVERALL
HEADERS = [*(f"`{suite.name}`" for suite in OURS), "Overall"]


@functools.cache
def standings() -> Overall:
    found = compare("kalman", *RIVALS, suite="all", folder=ROOT / "leaderboard")
    assert isinstance(found, Overall)
    return found


def labels() -> dict[str, str]:
    """By the name that `compare` gives each agent."""
    own = (entries()[agent] for agent in ("kalman", *RIVALS, *CONTROLS))
    return {entry.name: label(entry) for entry in own}


def headline() -> str:
    rows = []
    for name, shown in labels().items():
        *suites, overall = (standings().summaries[name][column].mean for column in COLUMNS)
        rows.append([shown, *(f"{mean.value:z.0f}" for mean in suites), overall.text()])
    return table(rows, ["Agent", *HEADERS])


def leads() -> str:
    ours, rows = entries()["kalman"].name, []
    for (first, second), gaps in standings().differences.items():
        if first == ours:
            cells = (starred(gaps[column]) for column in COLUMNS)
            rows.append([labels()[second], *cells])
    return table(rows, ["Lead of `kalman` over", *HEADERS])


def on_expert_data() -> str:
    shown = {
        "`kalman` on `recovery`": entries()["kalman"],
        "`kalman` on `expert`": read_entry("results/kalman-expert/kalman"),
        "`dadp` on `expert`": entries()["dadp"],
        "*fixed*": entries()["fixed"],
    }
    rows = []
    for name, entry in shown.items():
        mean = fmean(entry.scores[task, "OOD"][0].mean() for task in BODIES.tasks)
        rows.append(
            [name, f"{mean:z.0f}", *(score_of_seed_0(task, entry) for task in BODIES.tasks)]
        )
    return table(rows, ["`OOD`, seed 0", "Mean", *BODIES.tasks])


def page() -> str:
    return render("kalman", leads, on_expert_data)
