"""From episodes to scores. Evaluation, verification and the leaderboard all count here."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from dadp_bench.envs.references import get_references
from dadp_bench.envs.registry import ADROIT_TASKS, CUSTOM_SPLIT, SCORED_SPLITS, TASKS
from dadp_bench.protocol.result import DomainEpisodes, Score

EPISODES = {"quick": 2, "standard": 10, "paper": 50}
ADROIT_EPISODES = {"quick": 10, "standard": 100, "paper": 200}
"""For each domain and training seed."""
MASTERY_THRESHOLD = 60.0
PAPER_OOD_DOMAINS = 5


class Tally(NamedTuple):
    mean_return: float
    normalized: float | None
    mastery: float | None


def episodes_for(task: str, protocol: str) -> int:
    return (ADROIT_EPISODES if task in ADROIT_TASKS else EPISODES)[protocol]


def success_rate(rows: Sequence[DomainEpisodes]) -> float | None:
    """Percent of episodes, if the rows record successes."""
    if any(row.successes is None for row in rows):
        return None
    return 100 * fmean(success for row in rows for success in row.successes or ())


def domain_normalized(row: DomainEpisodes) -> float:
    return get_references(row.task)[row.split][row.domain].normalized(fmean(row.returns))


def tally(rows: Sequence[DomainEpisodes]) -> Tally:
    """Every row weighs the same. Seeds all cover the same domains, so this averages seeds too."""
    mean_return = fmean(fmean(row.returns) for row in rows)
    if rows[0].split == CUSTOM_SPLIT:
        return Tally(mean_return, None, None)
    normalized = [domain_normalized(row) for row in rows]
    mastery = 100 * fmean(score >= MASTERY_THRESHOLD for score in normalized)
    return Tally(mean_return, fmean(normalized), mastery)


def row_order(row: DomainEpisodes) -> tuple[int, int, int, int]:
    splits = (*SCORED_SPLITS, CUSTOM_SPLIT)
    return TASKS.index(row.task), splits.index(row.split), row.train_seed, row.domain


def by_split(rows: Iterable[DomainEpisodes]) -> dict[tuple[str, str], list[DomainEpisodes]]:
    """Rows by task and split, in the order of the tables."""
    groups: dict[tuple[str, str], list[DomainEpisodes]] = {}
    for row in sorted(rows, key=row_order):
        groups.setdefault((row.task, row.split), []).append(row)
    return groups


def by_seed(rows: Iterable[DomainEpisodes]) -> dict[int, list[DomainEpisodes]]:
    groups: dict[int, list[DomainEpisodes]] = {}
    for row in rows:
        groups.setdefault(row.train_seed, []).append(row)
    return groups


def compute_scores(rows: Iterable[DomainEpisodes]) -> list[Score]:
    return [
        Score(task=task, split=split, success=success_rate(group), **tally(group)._asdict())
        for (task, split), group in by_split(rows).items()
    ]
