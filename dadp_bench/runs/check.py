"""`check`: find, in seconds, the mistakes that would make an agent's scores wrong.

The agent is shown recorded observations, so that two trials can differ in exactly one respect.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from dadp_bench.core.registry import select
from dadp_bench.core.task import Task
from dadp_bench.envs.contract import working_task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.players.resolve import find_agent, find_players
from dadp_bench.plumbing.errors import AgentError
from dadp_bench.portable.file import release
from dadp_bench.protocol.agent import (
    Agent,
    ContextAgent,
    Demonstration,
    DemonstrationAgent,
    PrivilegedAgent,
    TaskInfo,
    task_info,
)
from dadp_bench.protocol.episodes import checked_actions, run_episodes
from dadp_bench.protocol.policy import as_agent
from dadp_bench.protocol.random_agent import RandomAgent
from dadp_bench.protocol.starts import starts_for

SLOTS, STEPS = 5, 20
"""A trial is two episodes of this many steps in each slot."""
ROUNDING = 1e-5


@dataclass(frozen=True)
class _Trial:
    observations: np.ndarray  # (2 STEPS, B, S)
    rewards: np.ndarray  # (2 STEPS, B)
    first: np.ndarray  # (2 STEPS, B)
    seed: int = 0

    @classmethod
    def recorded(cls, task: Task, seed: int) -> _Trial:
        """Random actions, on several training bodies."""
        stepper, rng, bodies = (
            Stepper(task, SLOTS),
            np.random.default_rng(seed),
            task.training.domains,
        )
        observations, rewards = [], []
        for step in range(2 * STEPS):
            if step % STEPS == 0:
                for slot in range(SLOTS):
                    stepper.start(slot, bodies[rng.integers(len(bodies))], rng)
                stepper.simulator.settle(np.arange(SLOTS))
                reward = np.zeros(SLOTS)
            observations.append(stepper.observe())
            rewards.append(reward)
            reward = stepper.step(rng.uniform(-1, 1, (SLOTS, task.action_size)))[0].copy()
        first = np.tile(np.arange(2 * STEPS)[:, None] % STEPS == 0, SLOTS)
        return cls(np.array(observations), np.array(rewards), first)

    def with_part(self, other: _Trial, part: Any) -> _Trial:
        observations, rewards = self.observations.copy(), self.rewards.copy()
        observations[part], rewards[part] = other.observations[part], other.rewards[part]
        return replace(self, observations=observations, rewards=rewards)

    def slots(self, chosen: Sequence[int]) -> _Trial:
        return _Trial(self.observations[:, chosen], self.rewards[:, chosen], self.first[:, chosen])


def check(agent: Any, task: str | TaskInfo, checkpoint: str | Path | None = None) -> list[str]:
    """The rules that an agent breaks, each with its remedy. `agent` is as for `evaluate`."""
    info = task_info(task)
    one, twin = (as_agent(find_agent(agent, info, checkpoint)) for _ in range(2))
    return _checked(one, twin, info.name)


def check_all(
    agent: str, tasks: Sequence[str] | None, suite: str | None, checkpoints: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    """What `dadp-bench check` does: each player's task, and its problems."""
    offered = [one.name for one in select(tasks, suite)[1]]
    twice = [
        find_players(agent, offered, named=bool(tasks), checkpoints=checkpoints)[1]
        for _ in range(2)
    ]
    for one, twin in zip(*twice, strict=True):
        yield one.task, _checked(one.agent, twin.agent, one.task)


def _checked(agent: Agent, twin: Agent, task: str) -> list[str]:
    """Only an unused `twin` shows whether `reset` forgets everything."""
    try:
        return list(_problems(agent, twin, working_task(task)))
    except AgentError as error:
        return [str(error)]
    finally:
        release(agent)
        release(twin)


def _problems(agent: Agent, twin: Agent, task: Task) -> Iterator[str]:
    trial, other = _Trial.recorded(task, 0), _Trial.recorded(task, 1)

    def play(trial: _Trial, player: Agent = agent, kept: np.ndarray | None = None) -> np.ndarray:
        return _actions(player, task, trial, kept)

    usual = play(trial)
    play(other)
    if _differ(usual, play(trial)):
        if twin is not agent and not _differ(usual, play(trial, twin)):
            yield "It has memory across episodes and resets. Clear all of it in reset()."
        else:
            yield (
                "It ignores its seed, or reset() leaves some memory: the same seed and "
                "observations gave other actions. Draw every random number from the seed that "
                "reset() is given."
            )
        return  # The other trials compare two runs, which would differ anyway.
    play(trial.slots([0]))

    alike = play(trial.slots([0] * SLOTS))
    reseeded = _differ(usual, play(replace(trial, seed=1)))
    is_random = reseeded or _differ(alike[:1, :1], alike[:1], 1e-3)
    if is_random and not reseeded:
        yield (
            "It ignores its seed: equal observations get different actions, but seeds 0 and 1 "
            "give the same ones. Draw every random number from the seed that reset() is given."
        )

    # One slot alone starts a second episode, and then all do.
    staggered = replace(
        trial, first=trial.first & ((np.arange(SLOTS) == 1) | (np.arange(2 * STEPS)[:, None] == 0))
    )
    alone = play(staggered)
    if any(
        _differ(
            before[STEPS:, slots], play(own.with_part(other, np.s_[:STEPS, slots]))[STEPS:, slots]
        )
        for own, before, slots in ((trial, usual, slice(None)), (staggered, alone, 1))
    ):
        remedy = (
            "Forget the slot's past in change_body(slot)."
            if isinstance(agent, ContextAgent)
            else "Clear the slot's memory where `first` is true, or subclass ContextAgent."
        )
        yield (
            "It has memory across episodes: an earlier one, on another body, changed its "
            f"actions. {remedy}"
        )

    unbroken = replace(trial, first=trial.first & (np.arange(2 * STEPS)[:, None] == 0))
    crossed = any(
        _differ(usual[:, slot], play(other.with_part(trial, np.s_[:, slot]))[:, slot])
        for slot in (0, SLOTS - 1)
    )
    # A random agent may fairly draw more numbers when another slot starts an episode.
    if crossed or (not is_random and _differ(alone[:, 0], play(unbroken)[:, 0])):
        yield (
            "It has cross-talk between slots: what happened in one slot changed another's actions. "
            "Keep each slot's memory apart, and take no statistics over the batch."
        )

    if hasattr(agent, "keep_slots"):
        kept = np.arange(SLOTS) % 2 == 1
        fewer = play(unbroken, kept=kept)[STEPS, kept]
        if not is_random and _differ(fewer, play(unbroken)[STEPS, kept], 1e-3):
            yield "keep_slots() mixes up the slots. Index all per-slot memory with its mask."


def _actions(agent: Agent, task: Task, trial: _Trial, kept: np.ndarray | None) -> np.ndarray:
    """(2 STEPS, B, A). From the second half on, only the `kept` slots are shown."""
    steps, size = trial.first.shape
    actions, shown = np.zeros((steps, size, task.action_size)), np.arange(size)
    agent.reset(size, trial.seed)
    for step in range(steps):
        if step == STEPS and kept is not None:
            agent.keep_slots(kept)  # type: ignore[attr-defined]
            shown = shown[kept]
        first = trial.first[step, shown]
        for slot in np.flatnonzero(first).tolist():
            if isinstance(agent, ContextAgent):
                agent.change_body(slot)
            if isinstance(agent, DemonstrationAgent):
                agent.demonstrate(slot, _some_demonstration(task))
            if isinstance(agent, PrivilegedAgent):
                agent.reveal_body(slot, task.training.domains[0].parameters)
        answer = agent.act(trial.observations[step, shown], trial.rewards[step, shown], first)
        busy, times = np.ones(len(shown), bool), np.full(len(shown), step % STEPS)
        actions[step, shown] = checked_actions(answer, task.action_size, busy, times)
    return actions


@functools.cache
def _some_demonstration(task: Task) -> Demonstration:
    starts = starts_for(task.training.domains[:1], 1, "check")
    (episode,) = run_episodes(RandomAgent(task_info(task)), starts, threads=1)
    return episode.demonstration


def _differ(one: np.ndarray, other: np.ndarray, tolerance: float = ROUNDING) -> bool:
    return bool(abs(one - other).max() > tolerance)
