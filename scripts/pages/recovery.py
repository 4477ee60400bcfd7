"""docs/recovery.md, from the tasks' cards and the entries that were trained on this data."""

from dadp_bench import get_task
from dadp_bench.core.suite import OURS
from pages.tables import lead, table
from pages.template import render

SPLITS = "IID", "OOD", "Extrap"


def gains() -> str:
    rows = [
        [f"`{agent}`", *(lead("bodies", f"{agent}-recovery", agent, split) for split in SPLITS)]
        for agent in ("dadp", "bc", "dadp-plus")
    ]
    return table(rows, ["Gain over `expert` data", *(f"`{split}`" for split in SPLITS)])


def recipes() -> str:
    rows = []
    for name in (task for suite in OURS for task in suite.tasks):
        recipe = get_task(name).card.datasets.recovery
        assert recipe is not None
        slips = recipe.mistakes
        spans = ("{} to {}".format(*one) for one in (slips.opening, slips.length))
        values = recipe.episodes, recipe.noise, *spans, slips.rate, slips.share or "-"
        rows.append([name, *map(str, values)])
    keys = "episodes", "noise", "opening", "length", "rate", "share"
    return table(rows, ["Task", *(f"`{key}`" for key in keys)])


def page() -> str:
    return render("recovery", gains, recipes)
