"""Our entries, and the tables that several pages make of them."""

import functools
from collections.abc import Iterable, Sequence

from dadp_bench.core.suite import Suite
from dadp_bench.core.variant import SIMULATOR
from dadp_bench.leaderboard.entry import Entry, load_entries
from dadp_bench.players.installed import alias_for
from dadp_bench.plumbing.text import text_table
from dadp_bench.scores.statistics import Estimate, Summary
from pages import ablations

META_BASELINES = "meta-dt", "prompt-dt", "focal", "unicorn", "corro"
WITH_FILES = (
    *("kalman", "kalman-rewired", "kalman-meta", "dadp-recovery-meta", "bc-recovery-meta"),
    *(f"{agent}-quadruped" for agent in ("kalman", "dadp", "bc", "rma", "dr")),
    *("rma-rewired", "dr-rewired", "kalman-medium-meta"),
    *(f"{agent}-demonstration-meta" for agent in META_BASELINES),
)
"""Our entries that keep every seed's policy, as a stranger's does."""


def summary(entry: Entry, split: str) -> Summary:
    found = entry.summary(split)
    assert found is not None
    return found


def name_of(entry: Entry) -> str:
    """For `eval --agent`."""
    if entry.in_main_track and entry.track.dataset == "recovery":  # Both names select it.
        return entry.agent
    return alias_for(entry.agent, entry.track.dataset)


def is_ours(entry: Entry) -> bool:
    """A stranger's entry does not change the manual."""
    policies = entry.details.policies
    return entry.path.stem in WITH_FILES or bool(policies and policies.source == "shipped")


@functools.cache
def entries(suite: str = "bodies") -> dict[str, Entry]:
    """Our own, best first, by `name_of`."""
    found = load_entries(ablations.ROOT / "leaderboard", suite)
    ours = [one for one in found if is_ours(one)]
    ours.sort(key=lambda one: -summary(one, "OOD").mean.value)
    return {name_of(one): one for one in ours}


def table(rows: list[list[str]], headers: list[str], labels: int = 1) -> str:
    return text_table(rows, headers, labels, "pipe")


def label(entry: Entry) -> str:
    return f"*{entry.agent}*" if entry.control else f"`{name_of(entry)}`"


def track(entry: Entry) -> str:
    if entry.control:
        return entry.trained_on
    data = SIMULATOR if entry.track.dataset == SIMULATOR else f"`{entry.track.dataset}` data"
    extras = {"privileged": ", told the body", "demonstration": ", with a demonstration"}
    return data + extras.get(entry.track.information, "")


def starred(gap: Estimate) -> str:
    return gap.as_lead("\\*")


def score_cells(own: Summary) -> list[str]:
    """The mean with its interval, then each task."""
    return [own.mean.text(), *(f"{value:z.0f}" for value in own.tasks.values())]


def lead_cells(ours: Summary, theirs: Summary) -> list[str]:
    """As `score_cells`, of the difference."""
    gaps = (ours.lead_over(theirs, task) for task in ours.tasks)
    tasks = (f"{gap.value:+z.0f}" + "\\*" * gap.excludes_zero for gap in gaps)
    return [starred(ours.lead_over(theirs)), *tasks]


def lead(suite: str, first: str, second: str, split: str = "OOD", task: str | None = None) -> str:
    ours, theirs = (summary(entries(suite)[name], split) for name in (first, second))
    return starred(ours.lead_over(theirs, task))


def by_track(chosen: Iterable[Entry]) -> list[Entry]:
    """In the order of each track's first entry, with the controls last."""
    groups: dict[tuple[str, bool] | None, list[Entry]] = {}
    for entry in sorted(chosen, key=lambda entry: entry.control):
        key = entry.track.dataset, entry.track.information == "demonstration"
        groups.setdefault(None if entry.control else key, []).append(entry)
    return [entry for group in groups.values() for entry in group]


def suite_table(suite: Suite, other_splits: Sequence[str]) -> str:
    """Every entry that has no practice: `OOD` task by task, and the means of the other splits."""
    own, rows = entries(suite.name), []
    floor = summary(own["fixed"], "OOD")
    for entry in by_track(entry for entry in own.values() if entry.track.information != "few-shot"):
        ood = summary(entry, "OOD")
        mean, *tasks = score_cells(ood)
        others = (f"{summary(entry, split).mean.value:z.0f}" for split in other_splits)
        star = "\\*" * ood.is_ahead_of(floor)
        rows.append([label(entry), track(entry), mean + star, *tasks, *others])
    tasks = [task.removesuffix("Rewired") for task in suite.tasks]
    splits = (f"`{split}`" for split in other_splits)
    return table(rows, ["Agent", "Track", "`OOD` mean", *tasks, *splits], 2)
