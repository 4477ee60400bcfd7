"""From the parts of a re-run to its record."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, product
from pathlib import Path

import numpy as np

from dadp_bench.core.registry import get_task
from dadp_bench.core.variant import CHAINED
from dadp_bench.leaderboard.claims import refuted
from dadp_bench.leaderboard.folder import entries_by_suite
from dadp_bench.leaderboard.overfit import overfit
from dadp_bench.leaderboard.parts import Part
from dadp_bench.leaderboard.rerun_record import Rerun, RerunScore, claimed_episodes, read_rerun
from dadp_bench.leaderboard.rules import is_control
from dadp_bench.plumbing.errors import BenchError
from dadp_bench.portable.audit import same_policy
from dadp_bench.portable.file import policy_name
from dadp_bench.protocol.evaluation import current_versions
from dadp_bench.protocol.fresh import FRESH, model_split
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.result import Result, load_result
from dadp_bench.protocol.scoring import by_split, normalized_array

Arrays = dict[str, dict[str, np.ndarray]]
"""By split and task: normalised (training seeds, bodies, episodes)."""
Fingerprints = Mapping[str, list[float]]


def record_of(path: Path, result: Result, parts: Sequence[Part]) -> Rerun:
    """`parts` are all of the entry's, or else include one that was refused."""
    first, suite = parts[0].assignment, result.installed_suite()
    assert suite is not None
    failure = next((part.refused for part in parts if part.refused), None)
    rows = [] if failure else [row for part in parts for row in part.episodes]
    claimed, found = _arrays(claimed_episodes(result)), _arrays(rows)
    names = (policy_name(part.assignment.task, part.assignment.train_seed) for part in parts)
    marks = {name: part.fingerprint for name, part in zip(names, parts, strict=True)}
    fingerprints = {name: mark for name, mark in sorted(marks.items()) if mark}
    earlier = read_rerun(path, result) if first.only_fresh else None
    chained = result.information in CHAINED  # Their episodes are no independent trials.
    return Rerun(
        claims=first.claims,
        refused=failure
        or _copied(fingerprints, path, result)
        or (None if chained else _false_claim(claimed, found)),
        overfit=None if is_control(result) else _overfit(claimed | found, chained),
        seed=first.seed,
        train_seeds=min(Counter(part.assignment.task for part in parts).values()),
        versions=current_versions(suite),
        scores=(earlier.scores if earlier else []) + _scores(claimed, found),
        fingerprints=fingerprints,
        episodes=[row for own in by_split(rows).values() for row in own],
    )


def _arrays(rows: Iterable[DomainEpisodes]) -> Arrays:
    arrays: Arrays = {}
    for (task, split), own in by_split(rows).items():
        arrays.setdefault(split, {})[task] = normalized_array(own)
    return arrays


def _scores(claimed: Arrays, found: Arrays) -> list[RerunScore]:
    return [
        RerunScore(
            task=task,
            split=split,
            claimed=round(float(claimed[split][task].mean()), 3) if split in claimed else None,
            found=round(float(own.mean()), 3),
            episodes=own.size,
        )
        for split, tasks in found.items()
        for task, own in tasks.items()
    ]


def _false_claim(claimed: Arrays, found: Arrays) -> str | None:
    for split in claimed:
        if split in found and (gap := refuted(claimed[split], found[split])):
            return (
                f"Its {split} {gap.what} is {gap.found:z.1f}, not the claimed {gap.claimed:z.1f}. "
                f"Chance explains a gap of {gap.limit:.1f} at most."
            )
    return None


def _overfit(arrays: Arrays, chained: bool) -> str | None:
    """An agent that keeps a context is compared on as many of each body's episodes."""
    listed, fresh, name = {}, {}, ""
    for task, own in arrays.get(FRESH, {}).items():
        like = model_split(get_task(task))
        if like and task in arrays.get(name := like.name, {}):
            episodes = own.shape[2] if chained else None
            listed[task], fresh[task] = arrays[name][task][..., :episodes], own
    if not (listed and (gap := overfit(listed, fresh))):
        return None
    return (
        f"Its {gap.what} is {gap.listed:z.1f} on {name} and {gap.fresh:z.1f} on {FRESH}. Its "
        f"{name} bodies lead more often than chance allows, so it seems to know them."
    )


def _copied(fingerprints: Fingerprints, path: Path, result: Result) -> str | None:
    """Whether a policy is another of this entry's, or one of an entry that passed before."""

    def alike(one: tuple[str, list[float]], other: tuple[str, list[float]]) -> bool:
        same_task = one[0].partition("-")[0] == other[0].partition("-")[0]
        return same_task and same_policy(one[1], other[1])

    for one, other in combinations(fingerprints.items(), 2):
        if alike(one, other):
            return f"{one[0]} and {other[0]} are one policy. Train each seed anew."
    rivals = [] if is_control(result) else entries_by_suite(path.parent).get(result.suite, [])
    for entry in (entry for entry in rivals if entry.name != path.name):
        for ours, theirs in product(fingerprints.items(), _earlier(entry, result).items()):
            if alike(ours, theirs):
                return f"Its {ours[0]} is a copy of a policy of {entry.name}."
    return None


def _earlier(entry: Path, newcomer: Result) -> Fingerprints:
    """One network may enter zero-shot, with practice, and with a demonstration."""
    with suppress(BenchError):
        rival = load_result(entry)
        labels = {rival.information, newcomer.information}
        is_apart = len(labels) > 1 and bool(labels & {"few-shot", "demonstration"})
        if not is_apart and (record := read_rerun(entry, rival)) and not record.refused:
            return record.fingerprints
    return {}
