"""Measuring experts: the suite's references, and how each expert fares on other bodies."""

from collections.abc import Callable, Sequence

import numpy as np
import yaml

from dadp_bench.envs.domains import Domain, get_suite
from dadp_bench.envs.references import Reference, get_references
from dadp_bench.experts.policy import ExpertAgent, Weights, shipped_weights
from dadp_bench.progress import progress_bar
from dadp_bench.protocol.agent import Agent, task_info
from dadp_bench.protocol.episodes import run_episodes, starts_for
from dadp_bench.protocol.random_agent import RandomAgent

REFERENCE_EPISODES = 50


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
    task: str, weights: Weights, episodes: int = REFERENCE_EPISODES, threads: int | None = None
) -> dict[str, list[Reference]]:
    """Run the random policy and `weights` on starts that no selection or score uses."""
    suite, info = get_suite(task), task_info(task)
    with progress_bar(
        2 * len(suite.scored) * episodes * suite.horizon, "references", "step"
    ) as bar:
        (random, _), (expert, survived) = (
            outcomes(agent, suite.scored, episodes, "reference", threads, bar.update)
            for agent in (RandomAgent(info), ExpertAgent(info, weights))
        )
    columns = random.mean(1), expert.mean(1), expert.std(1), 100 * survived.mean(1)
    references: dict[str, list[Reference]] = {}
    for domain, row in zip(suite.scored, np.round(columns, 2).T.tolist(), strict=True):
        references.setdefault(domain.split, []).append(Reference(*row))
    return references


def references_yaml(references: dict[str, list[Reference]], episodes: int) -> str:
    splits = {split: [row._asdict() for row in rows] for split, rows in references.items()}
    content = {"episodes": episodes, "splits": splits}
    header = "# Written by `dadp-bench experts train`. Expert actions are deterministic.\n"
    return header + yaml.safe_dump(content, default_flow_style=None, sort_keys=False, width=100)


def transfer_matrix(task: str, episodes: int, threads: int | None = None) -> np.ndarray:
    """The normalised score of each IID domain's expert (rows) on each IID domain (columns)."""
    suite, info = get_suite(task), task_info(task)
    domains, references = suite.splits["IID"], get_references(suite.task.name)["IID"]
    matrix = np.zeros((len(domains), len(domains)))
    with progress_bar(matrix.size * episodes * suite.horizon, "transfer", "step") as bar:
        for row in range(len(domains)):  # IID comes first in the stack.
            weights = {name: value[row] for name, value in shipped_weights(info.name).items()}
            agent = ExpertAgent(info, weights)
            returns, _ = outcomes(agent, domains, episodes, "transfer", threads, bar.update)
            matrix[row] = list(map(Reference.normalized, references, returns.mean(axis=1)))
    return matrix
