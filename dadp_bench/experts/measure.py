"""Measuring experts: the suite's references, and how each expert fares on other bodies."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.references import Bounds, Reference, reference_key
from dadp_bench.core.task import Task
from dadp_bench.experts.policy import ExpertAgent, expert_of, training_specialist
from dadp_bench.experts.weights import Weights
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.agent import Agent, task_info
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.random_agent import RandomAgent
from dadp_bench.protocol.starts import starts_for
from dadp_bench.protocol.switch import levelled

FINALISTS = 4
MOST_PAIRS = 2500
"""Of a specialist and a body, in the first round of the choice of `fixed`."""
POOLED = 4
"""Times the usual episodes, for a reference that many bodies share."""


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
        returns[cell] = levelled(episode.total, episode.start.domain, episode.body.switched_at)
        survived[cell] = not episode.terminated
    return returns, survived


def measure_references(
    task: Task, weights: Weights | None, episodes: int, threads: int | None = None
) -> dict[str, list[Reference]]:
    """Run the random policy and `weights` on starts that no selection or score uses.

    Without `weights`, the task's own experts. A `lender` gives its references too.
    """
    if lender := task.lender():
        lent = [lender.task.reference(lender)] * len(task.scored)
        steady = _by_key(task.scored, lent)
    else:
        agent = expert_of(task, weights)
        steady = _by_key(task.scored, _measured(agent, task.scored, episodes, threads))
    return steady | switch_references(task, weights, episodes, threads)


def switch_references(
    task: Task, weights: Weights | None, episodes: int, threads: int | None = None
) -> dict[str, list[Reference]]:
    """Of the expert that is told of a switch at once, and of the same one with no change."""
    domains = [*task.switching, *(one.unchanged for one in task.switching)]
    if not domains:
        return {}
    if not task.lender():
        return _by_key(domains, _measured(expert_of(task, weights), domains, episodes, threads))
    # All bodies are one to a borrowed expert, so each split's first stands for the others.
    firsts = [one for one in task.switching if one.index == 0]
    measured = _measured(expert_of(task), firsts, POOLED * episodes, threads)
    by_split = dict(zip((one.split for one in firsts), measured, strict=True))
    return _by_key(domains, [by_split[one.split] for one in domains])


def _measured(
    agent: Agent, domains: Sequence[Domain], episodes: int, threads: int | None
) -> list[Reference]:
    task = domains[0].task
    with progress_bar(2 * len(domains) * episodes * task.horizon, "references", "step") as bar:
        (random, _), (expert, survived) = (
            outcomes(one, domains, episodes, "reference", threads, bar.update)
            for one in (RandomAgent(task_info(task)), agent)
        )
    columns = random.mean(1), expert.mean(1), expert.std(1), 100 * survived.mean(1)
    return [Reference(*row) for row in np.round(columns, 2).T.tolist()]


def _by_key(domains: Sequence[Domain], rows: Sequence[Reference]) -> dict[str, list[Reference]]:
    references: dict[str, list[Reference]] = {}
    for domain, row in zip(domains, rows, strict=True):
        references.setdefault(reference_key(domain), []).append(row)
    return references


def transfer_matrix(
    task: Task,
    episodes: int,
    threads: int | None = None,
    experts: Sequence[int] | None = None,
    weights: Weights | None = None,
    references: Mapping[str, list[Reference]] | None = None,
    stream: str = "transfer",
) -> np.ndarray:
    """The normalised score of training bodies' `experts` (rows) on each such body (columns)."""
    domains, own = task.training.domains, (references or task.references)[task.training.name]
    scales = [Bounds(*task.card.bounds) if task.card.bounds else row.bounds for row in own]
    experts = range(len(domains)) if experts is None else experts
    matrix = np.zeros((len(experts), len(domains)))
    with progress_bar(matrix.size * episodes * task.horizon, stream, "step") as bar:
        for row, expert in enumerate(experts):
            agent = ExpertAgent(task, training_specialist(task, expert, weights))
            returns, _ = outcomes(agent, domains, episodes, stream, threads, bar.update)
            matrix[row] = list(map(Bounds.normalized, scales, returns.mean(axis=1), strict=True))
    return matrix


def best_single_experts(
    task: Task,
    threads: int | None = None,
    weights: Weights | None = None,
    references: Mapping[str, list[Reference]] | None = None,
) -> dict[int, float]:
    """The finalists for the control `fixed`, best first, with their scores on the training bodies.

    The specialists play the quick protocol's episodes, and the best play the standard one's anew.
    With over 50 training bodies, only the first few specialists take part.
    """
    count, name = len(task.training.domains), task.training.name
    entrants = range(min(count, max(FINALISTS, MOST_PAIRS // count)))
    first = transfer_matrix(task, task.quota("quick", name), threads, entrants, weights, references)
    best = np.argsort(-first.mean(axis=1), kind="stable")[:FINALISTS].tolist()
    final = transfer_matrix(
        task, task.quota("standard", name), threads, best, weights, references, "finalists"
    )
    scores = zip(best, final.mean(axis=1).tolist(), strict=True)
    return dict(sorted(scores, key=lambda pair: -pair[1]))
