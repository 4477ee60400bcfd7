"""docs/recovery.md, from the tasks' cards."""

from collections.abc import Sequence

from dadp_bench import TASKS, get_task
from dadp_bench.core.suite import REWIRED
from pages.results import table
from pages.template import render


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
    return render("recovery", recipes=recipes((*TASKS, *REWIRED.tasks)))
