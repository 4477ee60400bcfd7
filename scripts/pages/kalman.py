"""docs/kalman.md and the README's table, from the entries on `recovery` data."""

from pathlib import Path
from statistics import fmean

from dadp_bench import compare, load_result
from dadp_bench.comparison.overall import Overall
from dadp_bench.core.suite import BODIES, META, OURS, REWIRED
from dadp_bench.leaderboard.entry import Entry
from dadp_bench.scores.standing import OVERALL
from pages import switch
from pages.ablations import ROOT, read_entry
from pages.results import RETURNS, entries, label, returns_on, runs, starred, summary, table
from pages.template import render

RIVALS = "dadp-recovery", "bc-recovery", "dadp-plus-recovery"
CONTROLS = "expert", "nearest", "fixed", "random"
COLUMNS = *(suite.name for suite in OURS), OVERALL
HEADERS = [*(f"`{suite.name}`" for suite in OURS), "Overall"]
SUITES = BODIES, REWIRED, META
"""`quadruped` has a page of its own."""
THIRD_SPLITS = {BODIES: "Extrap", REWIRED: "Switch"}


def standings() -> Overall:
    found = compare("kalman", *RIVALS, suite="all", folder=ROOT / "leaderboard")
    assert isinstance(found, Overall)
    return found


def labels() -> dict[str, str]:
    """By the name that `compare` gives each agent."""
    own = (entries()[agent] for agent in ("kalman", *RIVALS, *CONTROLS))
    return {entry.name: label(entry) for entry in own}


def headline() -> str:
    summaries, rows = standings().summaries, []
    for name, shown in labels().items():
        own = summaries[name]
        cells = (own[column].mean.text() if column in own else "-" for column in COLUMNS)
        rows.append([shown, *cells])
    return table(rows, ["Agent", *HEADERS])


def leads() -> str:
    ours, rows = entries()["kalman"].name, []
    for (first, second), gaps in standings().differences.items():
        if first == ours:
            cells = (starred(gaps[column]) if column in gaps else "-" for column in COLUMNS)
            rows.append([labels()[second], *cells])
    return table(rows, ["Lead of `kalman` over", *HEADERS])


def by_task() -> str:
    rows = []
    for suite in SUITES:
        ours, fixed = (entries(suite.name)[agent] for agent in ("kalman", "fixed"))
        iid, ood = summary(ours, "IID"), summary(ours, "OOD")
        third = THIRD_SPLITS.get(suite)
        for task in (*suite.tasks, None):
            parts = iid, ood, summary(fixed, "OOD"), *([summary(ours, third)] if third else [])
            on_iid, on_ood, floor, *more = (own.on(task) if task else own.mean for own in parts)
            means = [f"{own.value:z.1f}" for own in (on_iid, floor, *more)]
            name = task or f"**Mean of `{suite.name}`**"
            rows.append([name, means[0], on_ood.text(), means[1], *(means[2:] or ["-"])])
    return table(rows, ["Task", "`IID`", "`OOD`", "*fixed* on `OOD`", "`Extrap` or `Switch`"])


def walkers() -> str:
    shown = (entries()[agent] for agent in ("kalman", "dadp-recovery", "fixed", "expert"))
    return table([[label(own), *returns_on("Walker2d", own)] for own in shown], ["Agent", *RETURNS])


def after_a_switch() -> str:
    def cells(path: Path, task: str) -> list[str]:
        return switch.cells(path, lambda row: row.task == task)[1]

    rows = []
    for path in (ROOT / "results/kalman/kalman.json", entries(REWIRED.name)["kalman"].path):
        for task in dict.fromkeys(run.task for run in load_result(path).runs):
            rows.append([task, *cells(path, task)])
    return table(rows, ["Task", *switch.HEADERS])


def with_the_filters_z() -> str:
    """Seed 0 of each, on `recovery` data."""
    rewired, folder = entries(REWIRED.name), "results/filter-z"
    shown = {
        "`diffusion`, with no z": (rewired["diffusion"], read_entry(f"{folder}/diffusion")),
        "`dadp`": (rewired["dadp"], entries()["dadp-recovery"]),
        "`dadp` with the filter's z": (
            read_entry(f"{folder}/filter-z-rewired"),
            read_entry(f"{folder}/filter-z"),
        ),
        "The same, with z as an input too": (read_entry(f"{folder}/filter-z-conditioned-rewired"),),
        "`kalman`": (rewired["kalman"], entries()["kalman"]),
    }
    tasks = *REWIRED.tasks, "Walker2d"
    rows = [[name, *(_seed_0(task, *own) for task in tasks)] for name, own in shown.items()]
    return table(rows, ["`OOD`, seed 0", *tasks])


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
        rows.append([name, f"{mean:z.0f}", *(_seed_0(task, entry) for task in BODIES.tasks)])
    return table(rows, ["`OOD`, seed 0", "Mean", *BODIES.tasks])


def _seed_0(task: str, *results: Entry) -> str:
    scores = (one.scores[task, "OOD"] for one in results if (task, "OOD") in one.scores)
    return next((f"{own[0].mean():z.0f}" for own in scores), "-")


def page() -> str:
    own = {f"kalman --suite {suite.name}": entries(suite.name)["kalman"] for suite in SUITES}
    own |= {f"{name} --suite meta": entries(META.name)[name] for name in RIVALS[:2]}
    tables = headline, leads, by_task, walkers, after_a_switch, with_the_filters_z, on_expert_data
    return render("kalman", *tables, runs=runs(own))
