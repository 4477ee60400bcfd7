"""docs/quadruped.md, from the suite's entries."""

from collections.abc import Callable, Iterable

import numpy as np

from dadp_bench import get_task
from dadp_bench.core.suite import QUADRUPED
from dadp_bench.leaderboard.entry import Entry
from dadp_bench.protocol.fresh import FRESH
from dadp_bench.tasks.quadruped import EXTRAP, REAL, unitree
from dadp_bench.tasks.quadruped_damaged import kinds_in
from pages.body_count import by_count
from pages.tables import by_track, entries, label, lead, summary, table, track
from pages.template import render

DAMAGED, REWIRED = QUADRUPED.tasks
OTHER_SPLITS = "IID", FRESH, EXTRAP, REAL


def best_first(task: str) -> list[Entry]:
    own = entries(QUADRUPED.name).values()
    return sorted(own, key=lambda entry: -summary(entry, "OOD").tasks[task])


def scores(task: str) -> str:
    rows = []
    for entry in by_track(best_first(task)):
        others = (f"{summary(entry, split).tasks[task]:z.1f}" for split in OTHER_SPLITS)
        rows.append([label(entry), track(entry), summary(entry, "OOD").on(task).text(), *others])
    splits = (f"`{split}`" for split in ("OOD", *OTHER_SPLITS))
    return table(rows, ["Agent", "Track", *splits], 2)


def _means(
    entry: Entry, task: str, split: str, groups: Iterable[str], group_of: Callable[[int], str]
) -> list[str]:
    by_body = entry.scores[task, split].mean(axis=(0, 2))
    labels = np.array([group_of(index) for index in range(len(by_body))])
    return [f"{by_body[labels == group].mean():z.0f}" for group in groups]


def by_damage() -> str:
    def cells(entry: Entry, split: str) -> list[str]:
        kinds = list(kinds_in(split))
        return _means(entry, DAMAGED, split, kinds, lambda index: kinds[index % len(kinds)])

    shown = (entry for entry in best_first(DAMAGED) if entry.agent not in ("random", "nearest"))
    rows = [[label(entry), *cells(entry, "OOD"), *cells(entry, EXTRAP)] for entry in shown]
    kinds = (kind.capitalize() for split in ("OOD", EXTRAP) for kind in kinds_in(split))
    return table(rows, ["Agent", *kinds])


def by_robot(agents: list[str]) -> str:
    ranges, rows = get_task(DAMAGED).ranges, []
    columns = [
        [
            _means(entries(QUADRUPED.name)[agent], task, REAL, unitree.ROBOTS, unitree.robot_of)
            for task in QUADRUPED.tasks
        ]
        for agent in agents
    ]
    for at, (name, robot) in enumerate(unitree.ROBOTS.items()):
        outside = [
            f"`{key}`" for key in robot if not ranges[key][0] <= robot[key] <= ranges[key][1]
        ]
        mass = robot["trunk_mass"] + 4 * sum(
            robot[f"{part}_mass"] for part in ("hip", "thigh", "calf")
        )
        cells = (" / ".join(own[at] for own in column) for column in columns)
        said = ", ".join(outside) if len(outside) < 4 else f"{len(outside)} of {len(robot)} figures"
        rows.append([name, said or "nothing", f"{mass:.0f}", *cells])
    headers = ["Robot", "Outside the training ranges", "kg", *(f"`{agent}`" for agent in agents)]
    return table(rows, headers, 2)


def page() -> str:
    return render("quadruped", scores, lead, by_damage, by_robot, by_count)
