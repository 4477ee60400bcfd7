"""Collecting a dataset's episodes, a shard at a time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from dadp_bench.datasets.catalog import Plan
from dadp_bench.datasets.driver import Driver
from dadp_bench.experts.policy import expert_of
from dadp_bench.experts.weights import Expert
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.agent import Agent
from dadp_bench.protocol.episodes import Episode, run_episodes
from dadp_bench.protocol.starts import Start, derive_seed, starts_for

SHARD_EPISODES = 250
MAX_ATTEMPTS = 30
MEDIUM_OF_TEN = 7
"""Episodes of `mixed` data. The expert drives the others."""


def shards_of(plan: Plan) -> list[list[Start]]:
    """The plan's episodes, domain by domain. Each dataset id has start states of its own."""
    starts = starts_for(plan.domains, plan.episodes, f"data-{plan.id}-{plan.seed}")
    return [starts[at : at + SHARD_EPISODES] for at in range(0, len(starts), SHARD_EPISODES)]


def collect_shard(
    plan: Plan,
    agent: Agent,
    starts: Sequence[Start],
    threads: int | None,
    on_steps: Callable[[int], object],
) -> dict[str, np.ndarray]:
    """The episodes of `starts` in order, as arrays named `<position>/<column>`."""
    drivers = [agent] * len(starts)
    if plan.mistakes and isinstance(agent, Expert):
        drivers = [Driver(plan.task, agent, plan.mistakes)] * len(starts)
    if plan.kind == "mixed":
        expert = expert_of(plan.task, training_only=True)
        drivers = [agent if one.episode % 10 < MEDIUM_OF_TEN else expert for one in starts]
    done: dict[int, Episode] = {}
    for driver in {id(one): one for one in drivers}.values():
        own = {at: start for at, start in enumerate(starts) if drivers[at] is driver}
        done |= _play(plan, driver, own, threads, on_steps)
    return {
        f"{position}/{column}": array
        for position, episode in done.items()
        for column, array in _columns(plan, agent, episode).items()
    }


def _play(
    plan: Plan,
    driver: Agent,
    starts: Mapping[int, Start],
    threads: int | None,
    on_steps: Callable[[int], object],
) -> dict[int, Episode]:
    """By position. A fall that the plan discards is played again, from another start."""
    done: dict[int, Episode] = {}
    for attempt in range(MAX_ATTEMPTS):
        wanted = {
            replace(start, stream=f"{start.stream}-{attempt}"): position
            for position, start in starts.items()
            if position not in done
        }
        for episode in run_episodes(
            driver,
            list(wanted),
            seed=derive_seed("collect", next(iter(wanted)).seed) % 2**31,
            threads=threads,
            action_noise=plan.noise,
            on_steps=(lambda steps: None) if attempt else on_steps,
        ):
            if not (plan.whole_episodes and episode.terminated):
                done[wanted[episode.start]] = episode
        if len(done) == len(starts):
            return done
    domain = next(start.domain for at, start in starts.items() if at not in done)
    raise InputError(
        f"The expert of {domain.name} fell {MAX_ATTEMPTS} times in a row. Reinstall dadp-bench: "
        "its weights or the simulator are not the shipped ones."
    )


def _columns(plan: Plan, agent: Agent, episode: Episode) -> dict[str, np.ndarray]:
    """Minari's columns, the seed, and the infos."""
    steps, body = len(episode.rewards), episode.body
    last = np.arange(steps) == steps - 1
    columns = {
        "observations": episode.observations,
        "actions": episode.actions,
        "rewards": episode.rewards.astype(np.float32),
        "terminations": last & episode.terminated,
        "truncations": last & (steps == plan.task.horizon),
        "seed": np.array([episode.start.seed]),
        "domain": np.full(steps + 1, body.index, np.int32),
    }
    cuts = sorted({0, *(at for at, _ in body.changes if at <= steps), steps + 1})
    stretches = [
        (body.after(first), episode.observations[first:end]) for first, end in pairwise(cuts)
    ]
    if plan.labels_state:
        columns["state"] = episode.states.astype(np.float32)
    if plan.labels_parameters:
        kept = np.isin(list(plan.task.known), plan.parameter_columns)
        columns["parameters"] = np.vstack(
            [np.tile(now.parameter_vector[kept], (len(seen), 1)) for now, seen in stretches]
        )
    if plan.labels_expert_action:
        assert isinstance(agent, Expert)
        columns["expert_action"] = np.vstack(
            [agent.actions_for(now.parameters, seen) for now, seen in stretches]
        )
    return columns
