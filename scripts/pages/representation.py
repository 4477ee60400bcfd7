"""What DADP gains from its z, from the files in `results/rewired/` and `results/filter-z/`."""

from dadp_bench.core.suite import REWIRED
from dadp_bench.leaderboard.entry import Entry
from pages import switch
from pages.ablations import read_entry, score_of_seed_0
from pages.tables import entries, starred, summary, table

SPLITS = "IID", "OOD", "Switch"


def variant(name: str) -> Entry:
    """An entry by its agent's name, or else a file of the experiments."""
    return entries(REWIRED.name).get(name) or read_entry(f"results/rewired/{name}-rewired")


def leads_of_dadp(rivals: dict[str, str]) -> str:
    """`rivals` says how each differs."""
    rows = []
    for name, difference in rivals.items():
        pairs = ([summary(variant(own), split) for own in ("dadp", name)] for split in SPLITS)
        gaps = (starred(ours.lead_over(theirs)) for ours, theirs in pairs)
        rows.append([f"`{name}`", difference, *gaps])
    return table(rows, ["Lead of `dadp` over", "Which", *(f"`{split}`" for split in SPLITS)], 2)


def after_a_switch(names: list[str]) -> str:
    return switch.table({f"`{name}`": variant(name).path for name in names})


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
    rows = [[name, *(score_of_seed_0(task, *own) for task in tasks)] for name, own in shown.items()]
    return table(rows, ["`OOD`, seed 0", *tasks])
