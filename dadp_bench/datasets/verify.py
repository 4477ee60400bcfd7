"""Checking a dataset against its own metadata, the suite and the simulator."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.registry import get_task
from dadp_bench.datasets.catalog import EXPERT, checked_id
from dadp_bench.datasets.provenance import Provenance, provenance_of, record_problems
from dadp_bench.datasets.read import domain_of, read_episodes
from dadp_bench.datasets.replay import EpisodeChecker
from dadp_bench.datasets.store import open_dataset
from dadp_bench.plumbing.errors import InputError

SHOWN_EPISODES = 3


def dataset_problems(name: str, progress: bool = True) -> list[str]:
    """What is wrong with a dataset that dadp-bench built. Empty if nothing is."""
    name = checked_id(name)
    dataset = open_dataset(name)
    provenance = provenance_of(name, dataset.metadata)
    task, problems = get_task(provenance.task), list(record_problems(name, provenance))
    if (dataset.observation_space, dataset.action_space) != (
        task.observation_space(),
        task.action_space(),
    ):
        problems.append(f"Its spaces are not {task.name}'s.")

    checker = EpisodeChecker(provenance, task)
    faults: dict[str, list[int]] = defaultdict(list)
    returns: dict[int, list[float]] = defaultdict(list)
    steps = 0
    try:
        details = dataset.get_episode_metadata(range(dataset.total_episodes))
        for episode in read_episodes(name, dataset, progress):
            domain = domain_of(name, episode)
            returns[domain].append(float(np.sum(episode.rewards, dtype=np.float64)))
            steps += len(episode)
            if fault := checker.fault(episode, domain, next(details).get("seed")):
                faults[fault].append(episode.id)
    except InputError as error:
        return [*problems, str(error)]

    for fault, episodes in faults.items():
        shown = ", ".join(map(str, episodes[:SHOWN_EPISODES]))
        problems.append(f"In {len(episodes)} episodes (first: {shown}), {fault}.")
    counts = Counter({domain: len(totals) for domain, totals in returns.items()})
    if counts != dict.fromkeys(range(len(provenance.domains)), provenance.episodes):
        problems.append(f"Not every domain has its {provenance.episodes} episodes.")
    elif provenance.split != CUSTOM and provenance.policy == EXPERT:
        problems += _return_problems(provenance, returns)
    if steps != dataset.total_steps:
        problems.append(f"It has {steps} steps, but its metadata says {dataset.total_steps}.")
    return problems


def _return_problems(provenance: Provenance, returns: dict[int, list[float]]) -> Iterator[str]:
    for domain, reference in enumerate(get_task(provenance.task).references[provenance.split]):
        mean = fmean(returns[domain])
        if provenance.mistakes:  # A robot that falls at once earns less than random actions.
            continue
        if provenance.noise:  # Noise costs an unknown amount, but no more than everything.
            sound = provenance.noise > 0.3 or mean > reference.random
        else:
            # The reference counts the expert's falls, which the data leaves out.
            upper = reference.expert
            if provenance.whole_episodes:
                upper += abs(upper) * (100 / reference.expert_survival - 1)
            margin = 0.05 * abs(reference.expert) + 4 * reference.expert_std / math.sqrt(
                provenance.episodes
            )
            sound = reference.expert - margin <= mean <= upper + margin
        if not sound:
            yield (
                f"Domain {domain} has a mean return of {mean:.0f}, against references of "
                f"{reference.random:.0f} (random) and {reference.expert:.0f} (expert)."
            )
