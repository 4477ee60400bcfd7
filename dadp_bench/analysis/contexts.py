"""Stretches of fresh episodes, and what an encoder makes of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.parameter import features
from dadp_bench.core.task import Task
from dadp_bench.experts.policy import ExpertAgent, training_specialist
from dadp_bench.players.resolve import make_agent
from dadp_bench.plumbing.errors import AgentError, InputError
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.agent import Agent
from dadp_bench.protocol.episodes import Episode, run_episodes
from dadp_bench.protocol.policy import as_agent
from dadp_bench.protocol.starts import starts_for

DEFAULT_LENGTH = 16
SHARED = "shared"
"""As a policy: the one training specialist whose body is nearest to the mean of them all."""
BATCH = 256


class Contexts(NamedTuple):
    observations: np.ndarray  # (N, H, S)
    actions: np.ndarray  # (N, H, A)
    rewards: np.ndarray  # (N, H)
    domains: np.ndarray  # (N,)
    episodes: np.ndarray  # (N,)
    steps: np.ndarray  # (N,) of the episode, at the context's first row


def varied_parameters(task: Task) -> np.ndarray:
    """(training bodies, parameters that vary), as standardised features."""
    bodies = [domain.parameters for domain in task.training.domains]
    values = features([task.known[name] for name in task.ranges], bodies)
    return (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-12)


def make_policy(name: str, task: Task) -> Agent:
    if name.strip().lower() != SHARED:
        return make_agent(name, task)
    central = int(np.square(varied_parameters(task)).sum(axis=1).argmin())
    return ExpertAgent(task, training_specialist(task, central))


def play(
    policy: Agent, domains: Sequence[Domain], episodes: int, seed: int, threads: int | None = None
) -> list[Episode]:
    """From starts that no dataset or score uses, domain by domain."""
    starts, task = starts_for(domains, episodes, f"analysis-{seed}"), domains[0].task
    with progress_bar(len(starts) * task.horizon, task.name, "step") as bar:
        played = run_episodes(
            as_agent(policy), starts, seed=seed, threads=threads, on_steps=bar.update
        )
        by_start = {episode.start: episode for episode in played}
    return [by_start[start] for start in starts]


def context_length(encoder: Any, method: str = "encode") -> int:
    if not callable(getattr(encoder, method, None)):
        raise InputError(
            f"{type(encoder).__name__} has no method {method}(observations, actions, rewards). "
            "Add one, as docs/analysis.md describes, or choose --agent dadp."
        )
    return getattr(encoder, "context_length", DEFAULT_LENGTH)


def cut_contexts(episodes: Sequence[Episode], length: int, each: int) -> Contexts:
    """`each` contexts, evenly spaced, of every episode: a body that falls early weighs the same."""
    parts = []
    for episode in episodes:
        if len(episode.actions) < length:
            continue
        firsts = np.linspace(0, len(episode.actions) - length, each).astype(int)
        rows, start = firsts[:, None] + np.arange(length), episode.start
        arrays = episode.observations[rows], episode.actions[rows], episode.rewards[rows]
        labels = np.full(each, start.domain.index), np.full(each, start.episode), firsts
        parts.append((*arrays, *labels))
    if not parts:
        raise InputError(f"No episode lasts the {length} steps of a context. Use another policy.")
    return Contexts(*map(np.concatenate, zip(*parts, strict=True)))


def apply_to(encoder: Any, contexts: Contexts, method: str = "encode", axes: int = 2) -> np.ndarray:
    """The encoder's answer for every context: (N, Z), or for a denoising path (N, steps, U)."""
    answers = []
    for at in range(0, len(contexts.domains), BATCH):
        batch = [array[at : at + BATCH].copy() for array in contexts[:3]]
        answer = np.asarray(getattr(encoder, method)(*batch), np.float64)
        if answer.ndim != axes or len(answer) != len(batch[0]) or not np.isfinite(answer).all():
            raise AgentError(
                f"{method}() must return a finite array of {axes} axes with a row for each of the "
                f"{len(batch[0])} contexts. It returned the shape {answer.shape}."
            )
        answers.append(answer)
    return np.concatenate(answers)
