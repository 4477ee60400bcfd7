"""One part of a re-run: one policy, played on every split that its entry claims, and on `Fresh`."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from dadp_bench.core.registry import get_task
from dadp_bench.leaderboard.policies import MINUTES, checked_agent, fetch
from dadp_bench.leaderboard.rerun_record import (
    Cause,
    Episodes,
    Fingerprint,
    claimed_episodes,
)
from dadp_bench.leaderboard.rules import check_declarations
from dadp_bench.players.installed import alias_for, is_ours
from dadp_bench.players.resolve import Player, make_agent
from dadp_bench.plumbing.errors import AgentError, DivergenceError, VerificationError
from dadp_bench.portable.audit import audited, fingerprint
from dadp_bench.portable.file import is_file_agent, policy_name, release
from dadp_bench.protocol.agent import Agent, information_of
from dadp_bench.protocol.evaluation import Conditions, run_record
from dadp_bench.protocol.fresh import FRESH, is_fresh
from dadp_bench.protocol.policy import PolicyAgent, policy_agent
from dadp_bench.protocol.records import (
    Checksum,
    DomainEpisodes,
    Index,
    Label,
    Record,
    ShippedPolicies,
)
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.starts import derive_seed
from dadp_bench.runs.jobs import jobs_for
from dadp_bench.scores.training import Training

SEED_BITS = 52
"""JSON's numbers are exact up to here, whatever reads them."""


class Assignment(Record):
    entry: Annotated[str, Field(pattern=r"^[^/\\]+$")]
    """The name of its file."""
    claims: Checksum
    task: Label
    train_seed: Index
    seed: Index
    """Of the whole re-run."""
    only_fresh: bool = False


class Part(Record):
    assignment: Assignment
    refused: Cause | None = None
    fingerprint: Fingerprint | None = None
    episodes: Episodes = []


def play_part(
    board: Path,
    result: Result,
    assignment: Assignment,
    minutes: float = MINUTES,
    stop: Event | None = None,
) -> Part:
    """A policy that fails is refused. One that cannot be fetched is an error."""
    task = get_task(assignment.task)
    with tempfile.TemporaryDirectory() as scratch:
        agent: Any = _agent(board, result, assignment, Path(scratch))
        try:
            _check_training(agent, result, assignment)
            mark = fingerprint(agent.policy, task) if isinstance(agent, PolicyAgent) else None
            player = _guarded(agent, minutes) if is_file_agent(agent) else agent
            episodes = _play(player, result, assignment, stop)
        except (AgentError, DivergenceError, VerificationError) as error:
            return Part(assignment=assignment, refused=str(error)[:2000])
        finally:
            release(agent)
    return Part(assignment=assignment, fingerprint=mark, episodes=episodes)


def _agent(board: Path, result: Result, assignment: Assignment, scratch: Path) -> Agent:
    assert result.submission and result.submission.policies
    task, policies = assignment.task, result.submission.policies
    if not isinstance(policies, ShippedPolicies):
        file = fetch(policies, policy_name(task, assignment.train_seed), board, scratch)
        return checked_agent(file, task, result)
    return shipped_agent(result, task, assignment.entry)


def shipped_agent(result: Result, task: str, entry: str) -> Agent:
    if not is_ours(result.agent):
        raise VerificationError(f"{entry}: its agent does not ship with dadp-bench.")
    agent = make_agent(alias_for(result.agent, Training.of(result).variant(result).data), task)
    if information_of(agent) != result.information:
        raise VerificationError(
            f"{entry}: {result.agent} is {information_of(agent)}, not {result.information}."
        )
    return agent


def _check_training(agent: Agent, result: Result, assignment: Assignment) -> None:
    """What the policy says of itself must agree with the entry too."""
    run = run_record(agent, assignment.task, assignment.train_seed, slots=1)
    try:
        check_declarations(result.model_copy(update={"runs": [run]}))
    except VerificationError as error:
        raise VerificationError(f"Its {run.task} policy contradicts the entry. {error}") from None


def _play(
    agent: Agent, result: Result, assignment: Assignment, stop: Event | None
) -> list[DomainEpisodes]:
    """Each training seed gets starts of its own, and all get the same fresh bodies."""
    task, train_seed = assignment.task, assignment.train_seed
    claimed = dict.fromkeys(row.split for row in claimed_episodes(result) if row.task == task)
    rounds = {}
    if not assignment.only_fresh:
        rounds[derive_seed(assignment.seed, train_seed)] = list(claimed)
    if is_fresh(get_task(task), FRESH):
        rounds[assignment.seed] = [FRESH]
    suite = f"{result.suite}@{result.versions.suite}"
    episodes: list[DomainEpisodes] = []
    for seed, splits in rounds.items():
        conditions = Conditions(splits=splits, protocol=result.protocol, seed=seed)
        (job,) = jobs_for("re-run", [Player(task, train_seed, agent)], conditions, suite)
        episodes += map(_rounded, job.play(stop).episodes)
    return episodes


def _rounded(row: DomainEpisodes) -> DomainEpisodes:
    columns = {name: getattr(row, name) for name in ("returns", "unchanged_returns")}
    short = {name: [float(f"{x:.6g}") for x in own] for name, own in columns.items() if own}
    return row.model_copy(update=short)


def _guarded(agent: PolicyAgent, minutes: float) -> PolicyAgent:
    policy = audited(agent.policy, np.random.default_rng())
    deadline = time.monotonic() + 60 * minutes

    def step(*inputs: np.ndarray) -> Any:
        if time.monotonic() > deadline:
            raise AgentError(f"A policy passed the limit of {minutes:g} minutes.")
        return policy.step(*inputs)

    return policy_agent(replace(policy, step=step, settings={}), "re-run")
