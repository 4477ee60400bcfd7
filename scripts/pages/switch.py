"""Tables of what follows a switch of body."""

from collections.abc import Callable, Mapping
from pathlib import Path

from dadp_bench.plumbing.text import text_table
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.scoring import by_split, normalized_array, switch_score
from dadp_bench.scores.statistics import Summary
from pages.ablations import shown_episodes

Filter = Callable[[DomainEpisodes], bool]

SPLIT = "Switch"
HEADERS = (
    "`Switch`",
    "No change",
    "Cost of the switch",
    "Survival %",
    "Recovered %",
    "Steps to recover",
)


def cells(path: Path, keep: Filter = lambda row: True) -> tuple[float, list[str]]:
    """Of the episodes to keep: the mean over their tasks, and the figures under `HEADERS`."""
    episodes = shown_episodes(path)
    groups = by_split(row for row in episodes if row.split == SPLIT and keep(row))
    after, without = (
        {name: normalized_array(list(map(pick, rows))) for (name, _), rows in groups.items()}
        for pick in (lambda row: row, DomainEpisodes.unchanged)
    )
    switched, steady = Summary.of(after), Summary.of(without)
    cost = Summary.of({name: without[name] - after[name] for name in after})  # Paired by seed too.
    pooled = switch_score([row for rows in groups.values() for row in rows])
    assert pooled is not None
    steps = "-" if pooled.steps_to_recover is None else f"{pooled.steps_to_recover:.0f}"
    scores = switched.mean.text(), f"{steady.mean.value:z.1f}", cost.mean.text()
    return switched.mean.value, [
        *scores,
        f"{pooled.survival:.0f}",
        f"{pooled.recovered:.0f}",
        steps,
    ]


def table(paths: Mapping[str, Path]) -> str:
    """A row for each result, by its label, with the best first."""
    rows = sorted(((*cells(path), label) for label, path in paths.items()), reverse=True)
    return text_table([[label, *own] for _, own, label in rows], ["Agent", *HEADERS], 1, "pipe")


def seed_0_on(task: str) -> Filter:
    return lambda row: (row.task, row.train_seed) == (task, 0)
