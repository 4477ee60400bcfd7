"""From episodes to scores. Evaluation, verification and the leaderboard all count here."""

from collections.abc import Iterable, Sequence
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.references import NO_CHANGE, Bounds
from dadp_bench.core.registry import get_task, task_names
from dadp_bench.protocol.fresh import FRESH, is_fresh
from dadp_bench.protocol.records import DomainEpisodes, Score, SwitchScore
from dadp_bench.protocol.switch import levelled

PROTOCOLS = "quick", "standard", "paper"
MASTERY_THRESHOLD = 60.0


class Tally(NamedTuple):
    mean_return: float
    normalized: float | None
    mastery: float | None


def success_rate(rows: Sequence[DomainEpisodes]) -> float | None:
    """Percent of episodes, if the rows record successes."""
    if any(row.successes is None for row in rows):
        return None
    return 100 * fmean(success for row in rows for success in row.successes or ())


def comparable_returns(row: DomainEpisodes) -> list[float]:
    """As the references count them."""
    if not row.switch_steps:
        return row.returns
    domain = get_task(row.task).splits[row.split.removesuffix(NO_CHANGE)].domains[row.domain]
    pairs = zip(row.returns, row.switch_steps, strict=True)
    return [levelled(total, domain, step) for total, step in pairs]


def bounds_in(row: DomainEpisodes) -> Bounds | None:
    """None for a custom body, and for a task that is scored in raw returns."""
    if row.bounds:
        return Bounds(*row.bounds)
    return None if row.split == CUSTOM else get_task(row.task).bounds(row.split, row.domain)


def domain_normalized(row: DomainEpisodes) -> float:
    """Here and below, a return stands for itself where there are no bounds."""
    bounds, mean = bounds_in(row), fmean(comparable_returns(row))
    return bounds.normalized(mean) if bounds else mean


def episodes_normalized(row: DomainEpisodes) -> list[float]:
    bounds, returns = bounds_in(row), comparable_returns(row)
    return list(map(bounds.normalized, returns)) if bounds else returns


def switch_score(rows: Sequence[DomainEpisodes]) -> SwitchScore | None:
    if rows[0].recoveries is None:
        return None
    horizon, lengths = get_task(rows[0].task).horizon, [n for row in rows for n in row.lengths]
    steps = [one for row in rows for one in row.recoveries or () if one is not None]
    return SwitchScore(
        survival=100 * lengths.count(horizon) / len(lengths),
        recovered=100 * len(steps) / len(lengths),
        steps_to_recover=float(median(steps)) if steps else None,
        unchanged=fmean(domain_normalized(row.unchanged()) for row in rows),
    )


def normalized_array(rows: Sequence[DomainEpisodes]) -> np.ndarray:
    """(training seeds, bodies, episodes), from one group of `by_split`."""
    return np.array([list(map(episodes_normalized, own)) for own in by_seed(rows).values()])


def tally(rows: Sequence[DomainEpisodes]) -> Tally:
    """Every row weighs the same. Seeds all cover the same domains, so this averages seeds too."""
    mean_return = fmean(fmean(row.returns) for row in rows)
    if bounds_in(rows[0]) is None:
        return Tally(mean_return, None, None)
    normalized = [domain_normalized(row) for row in rows]
    mastery = 100 * fmean(score >= MASTERY_THRESHOLD for score in normalized)
    return Tally(mean_return, fmean(normalized), mastery)


def by_split(rows: Iterable[DomainEpisodes]) -> dict[tuple[str, str], list[DomainEpisodes]]:
    """Rows by task and split, in the order of the tables."""
    groups: dict[tuple[str, str], list[DomainEpisodes]] = {}
    for row in sorted(rows, key=lambda row: (row.train_seed, row.domain)):
        groups.setdefault((row.task, row.split), []).append(row)

    def place(key: tuple[str, str]) -> tuple[int, int]:
        return task_names().index(key[0]), [*get_task(key[0]).splits, FRESH, CUSTOM].index(key[1])

    return {key: groups[key] for key in sorted(groups, key=place)}


def is_known(row: DomainEpisodes, tasks: Sequence[str]) -> bool:
    """Whether the row is for a custom body, or for a scored one, of one of `tasks`."""
    if row.task not in tasks:
        return False
    if is_fresh(get_task(row.task), row.split):
        return row.bounds is not None or not get_task(row.task).is_normalised
    split = get_task(row.task).scored_splits.get(row.split)
    return row.split == CUSTOM or (split is not None and row.domain < len(split.domains))


def by_seed(rows: Iterable[DomainEpisodes]) -> dict[int, list[DomainEpisodes]]:
    groups: dict[int, list[DomainEpisodes]] = {}
    for row in rows:
        groups.setdefault(row.train_seed, []).append(row)
    return groups


def compute_scores(rows: Iterable[DomainEpisodes]) -> list[Score]:
    return [
        Score(
            task=task,
            split=split,
            success=success_rate(group),
            switch=switch_score(group),
            **tally(group)._asdict(),
        )
        for (task, split), group in by_split(rows).items()
    ]
