"""Measuring experts: the suite's references, and how each expert fares on other bodies."""

from collections.abc import Callable, Sequence

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.references import Reference
from dadp_bench.core.task import Task
from dadp_bench.experts.policy import ExpertAgent, Weights, training_specialist
from dadp_bench.progress import progress_bar
from dadp_bench.protocol.agent import Agent, task_info
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.random_agent import RandomAgent
from dadp_bench.protocol.starts import starts_for


def outcomes(
    agent: Agent,
    domains: Sequence[Domain],
    episodes: int,
    stream: str,
    threads: int | None = None,
    on_steps: Callable[[int], object] = lambda steps: None,
) -> tuple[np.ndarray, np.ndarray]:
    """Returns, and whether the horizon was reached: each (domains, episodes)."""
    rows = {domain: row for row, domain in enumerate(domains)}
    returns = np.zeros((len(domains), episodes))
    survived = np.zeros_like(returns, bool)
    starts = starts_for(domains, episodes, stream)
    for episode in run_episodes(agent, starts, threads=threads, on_steps=on_steps):
        cell = rows[episode.start.domain], episode.start.episode
        returns[cell], survived[cell] = episode.total, not episode.terminated
    return returns, survived


def measure_references(
    task: Task, weights: Weights, episodes: int, threads: int | None = None
) -> dict[str, list[Reference]]:
    """Run the random policy and `weights` on starts that no selection or score uses."""
    with progress_bar(2 * len(task.scored) * episodes * task.horizon, "references", "step") as bar:
        (random, _), (expert, survived) = (
            outcomes(agent, task.scored, episodes, "reference", threads, bar.update)
            for agent in (RandomAgent(task_info(task)), ExpertAgent(task, weights))
        )
    columns = random.mean(1), expert.mean(1), expert.std(1), 100 * survived.mean(1)
    references: dict[str, list[Reference]] = {}
    for domain, row in zip(task.scored, np.round(columns, 2).T.tolist(), strict=True):
        references.setdefault(domain.split, []).append(Reference(*row))
    return references


def transfer_matrix(task: Task, episodes: int, threads: int | None = None) -> np.ndarray:
    """The normalised score of each training body's expert (rows) on each such body (columns)."""
    domains, references = task.training.domains, task.references[task.training.name]
    matrix = np.zeros((len(domains), len(domains)))
    with progress_bar(matrix.size * episodes * task.horizon, "transfer", "step") as bar:
        for row in range(len(domains)):
            agent = ExpertAgent(task, training_specialist(task, row))
            returns, _ = outcomes(agent, domains, episodes, "transfer", threads, bar.update)
            matrix[row] = list(map(Reference.normalized, references, returns.mean(axis=1)))
    return matrix
