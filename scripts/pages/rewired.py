"""docs/rewired.md, from the suite's entries."""

from dadp_bench.core.suite import REWIRED
from pages import switch
from pages.tables import entries, label, suite_table
from pages.template import render


def after_a_switch(names: list[str]) -> str:
    chosen = (entries(REWIRED.name)[name] for name in names)
    return switch.table({label(entry): entry.path for entry in chosen})


def page() -> str:
    return render("rewired", after_a_switch, scores=suite_table(REWIRED, ["IID", "Switch"]))
