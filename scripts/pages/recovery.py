"""docs/recovery.md, from the tasks' cards and the entries that were trained on this data."""

from collections.abc import Sequence

from dadp_bench import TASKS, get_task
from dadp_bench.core.suite import META, QUADRUPED, REWIRED
from pages.results import SPLITS, entries, runs, split_scores, starred, summary, table
from pages.template import render

AGENTS = "dadp", "dadp-plus", "bc"
NAMES = [f"{agent}-recovery" for agent in AGENTS]
MEMORYLESS = "bc-recovery"


def leads() -> str:
    rows = []
    for agent, name in zip(AGENTS, NAMES, strict=True):
        rivals = {agent: "itself on `expert` data", "fixed": "*fixed*"}
        if name != MEMORYLESS:
            rivals[MEMORYLESS] = f"`{MEMORYLESS}`"
        for rival, beside in rivals.items():
            pairs = ([summary(entries()[one], split) for one in (name, rival)] for split in SPLITS)
            gaps = (starred(ours.lead_over(theirs)) for ours, theirs in pairs)
            rows.append([f"`{name}`", beside, *gaps])
    return table(rows, ["Agent", "Lead over", *(f"`{split}`" for split in SPLITS)], 2)


def recipes(tasks: Sequence[str]) -> str:
    rows = []
    for name in tasks:
        recipe = get_task(name).card.datasets.recovery
        assert recipe is not None
        slips = recipe.mistakes
        spans = ("{} to {}".format(*one) for one in (slips.opening, slips.length))
        values = recipe.episodes, recipe.noise, *spans, slips.rate, slips.share or "-"
        rows.append([name, *map(str, values)])
    keys = "episodes", "noise", "opening", "length", "rate", "share"
    return table(rows, ["Task", *(f"`{key}`" for key in keys)])


def page() -> str:
    return render(
        "recovery",
        leads,
        scores=split_scores((*NAMES, "fixed")),
        runs=runs({name: entries()[name] for name in NAMES}),
        recipes=recipes((*TASKS, *REWIRED.tasks, *META.tasks, *QUADRUPED.tasks)),
    )
