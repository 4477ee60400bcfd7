"""Playing an entry's policies again, from starts that nobody could know beforehand."""

import secrets
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from dadp_bench.core.registry import get_task
from dadp_bench.core.variant import CHAINED
from dadp_bench.experts.freshness import check_references
from dadp_bench.leaderboard.claims import Scores, judge
from dadp_bench.leaderboard.folder import entry_paths, find_entry, read_verified
from dadp_bench.leaderboard.policies import checked_agent, fetch
from dadp_bench.leaderboard.rerun_record import Rerun, RerunScore, claims_checksum, read_rerun
from dadp_bench.leaderboard.rules import is_control
from dadp_bench.players.installed import alias_for, is_ours
from dadp_bench.players.resolve import make_agent
from dadp_bench.plumbing.errors import AgentError, BenchError, DivergenceError, VerificationError
from dadp_bench.plumbing.user_files import read_yaml
from dadp_bench.portable.audit import audited, fingerprint, same_policy
from dadp_bench.portable.file import policy_name, release
from dadp_bench.protocol.agent import Agent, information_of
from dadp_bench.protocol.evaluation import Conditions, current_versions, evaluate_task
from dadp_bench.protocol.policy import PolicyAgent, policy_agent
from dadp_bench.protocol.records import RunRecord, ShippedPolicies
from dadp_bench.protocol.result import Result, load_result
from dadp_bench.protocol.scoring import by_split, normalized_array
from dadp_bench.protocol.verify import is_checkable, verify_result
from dadp_bench.scores.training import Training

MINUTES = 120
"""That one policy file may take for one split."""
OWN_ENTRIES = Path(__file__).with_name("own_entries.yaml")


def rerun_entries(
    folder: Path,
    names: Sequence[str] = (),
    only_new: bool = False,
    threads: int | None = None,
    minutes: float = MINUTES,
) -> Iterator[tuple[Path, Rerun | BenchError]]:
    """Each entry, with its record or why it has none. An installed package is never written to."""
    for path in [find_entry(name, folder) for name in names] or entry_paths(folder):
        try:
            if only_new and not _is_new(path):
                continue
            record = rerun_entry(path, threads, minutes)
            if not path.resolve().is_relative_to(Path(__file__).parent.resolve()):
                record.save(path)
        except BenchError as error:
            yield path, error
        else:
            yield path, record


def _is_new(path: Path) -> bool:
    result = read_verified(path, entry=True, replay_evidence=False)
    if not (result.submission and result.submission.policies and is_checkable(result)):
        return False
    record = read_rerun(path, result)
    return record is None or record.refused is not None


def rerun_entry(path: Path, threads: int | None = None, minutes: float = MINUTES) -> Rerun:
    """The record, which the caller may save. An entry that cannot be played at all is an error."""
    result = read_verified(path, entry=True, replay_evidence=False)
    verify_result(result, replay_evidence=False)
    suite, seed = result.installed_suite(), secrets.randbits(62)
    assert suite is not None
    for task in {run.task for run in result.runs}:
        check_references(get_task(task))
    with tempfile.TemporaryDirectory() as scratch:
        agents = dict(_agents(result, path, Path(scratch)))
        player = _Player(agents, seed, threads, minutes, _is_shipped(result))
        fingerprints, scores, refused = {}, [], None
        try:
            fingerprints = _fingerprints(agents)
            refused = _copied(fingerprints, path, result)
            for split, claimed in () if refused else _claims(result, agents).items():
                play = partial(player.play, split, list(claimed))
                found, gap = judge(claimed, play, result.information in CHAINED)
                scores += _scores(split, claimed, found)
                if gap:
                    refused = (
                        f"Its {split} {gap.what} is {gap.found:z.1f}, not the claimed "
                        f"{gap.claimed:z.1f}. Chance explains a gap of {gap.limit:.1f} at most."
                    )
                    break
        except (AgentError, DivergenceError) as error:
            refused = str(error)[:2000]
        finally:
            for agent in agents.values():
                release(agent)
    return Rerun(
        claims=claims_checksum(result),
        refused=refused,
        seed=seed,
        train_seeds=min(Counter(task for task, _ in agents).values()),
        versions=current_versions(suite),
        scores=scores,
        fingerprints=fingerprints,
    )


Agents = dict[tuple[str, int], Agent]
"""By task and training seed."""


def _is_shipped(result: Result) -> bool:
    return isinstance(result.submission and result.submission.policies, ShippedPolicies)


def _agents(result: Result, path: Path, scratch: Path) -> Iterator[tuple[tuple[str, int], Agent]]:
    policies = result.submission and result.submission.policies
    if not policies:
        raise VerificationError(
            f"{path} carries no policies, so it stays self-reported. Submit it with --policies."
        )
    in_part = claims_checksum(result) in read_yaml(OWN_ENTRIES).values()
    for run in sorted(result.runs, key=lambda run: (run.task, run.train_seed)):
        name = policy_name(run.task, run.train_seed)
        if isinstance(policies, ShippedPolicies) and run.train_seed == 0:
            yield (run.task, 0), _shipped_agent(result, run, path)
        elif not isinstance(policies, ShippedPolicies) and name in policies.files:
            file = fetch(policies, name, path.parent, scratch)
            yield (run.task, run.train_seed), checked_agent(file, run, result)
        elif not in_part:
            raise VerificationError(
                f"{path} has no policy for {run.task}, training seed {run.train_seed}. Every seed "
                "is re-run: submit it with --policies."
            )


def _shipped_agent(result: Result, run: RunRecord, path: Path) -> Agent:
    if not is_ours(result.agent):
        raise VerificationError(f"{path}: its agent does not ship with dadp-bench.")
    agent = make_agent(alias_for(result.agent, Training.of(result).variant(result).data), run.task)
    if information_of(agent) != result.information:
        raise VerificationError(
            f"{path}: {result.agent} is {information_of(agent)}, not {result.information}."
        )
    return agent


def _claims(result: Result, agents: Agents) -> dict[str, dict[str, np.ndarray]]:
    """By split and task. Test splits come first, since a forger gains most there."""
    claims: dict[str, dict[str, np.ndarray]] = {}
    groups = by_split(row for row in result.episodes if (row.task, row.train_seed) in agents)
    for task, split in sorted(
        groups, key=lambda key: get_task(key[0]).splits[key[1]].role != "test"
    ):
        claims.setdefault(split, {})[task] = normalized_array(groups[task, split])
    return claims


class _Player:
    def __init__(
        self, agents: Agents, seed: int, threads: int | None, minutes: float, trusted: bool
    ) -> None:
        self._agents, self._rng = agents, np.random.default_rng(seed)
        self._threads, self._minutes, self._trusted = threads, minutes, trusted

    def play(self, split: str, tasks: Sequence[str]) -> Scores:
        """One round of the standard protocol. Each training seed gets starts of its own."""
        seeds: dict[str, list[np.ndarray]] = {task: [] for task in tasks}
        for (task, _), agent in self._agents.items():
            if task in seeds:
                seed = int(self._rng.integers(2**62))
                conditions = Conditions(
                    splits=split, protocol="standard", seed=seed, threads=self._threads
                )
                player = agent if self._trusted else self._guarded(agent)
                found = evaluate_task(player, task, conditions, "re-run", train_seed=0)
                seeds[task].append(normalized_array(found.episodes))
                release(agent)
        return {task: np.concatenate(own) for task, own in seeds.items()}

    def _guarded(self, agent: Any) -> PolicyAgent:
        policy, deadline = audited(agent.policy, self._rng), time.monotonic() + 60 * self._minutes

        def step(*inputs: np.ndarray) -> Any:
            if time.monotonic() > deadline:
                raise AgentError(f"A policy passed the limit of {self._minutes:g} minutes.")
            return policy.step(*inputs)

        return policy_agent(replace(policy, step=step, settings={}), "re-run")


def _scores(split: str, claimed: Scores, found: Scores) -> list[RerunScore]:
    return [
        RerunScore(
            task=task,
            split=split,
            claimed=round(float(claimed[task].mean()), 3),
            found=round(float(own.mean()), 3),
            episodes=own.size,
        )
        for task, own in found.items()
    ]


def _fingerprints(agents: Agents) -> dict[str, list[float]]:
    found = {}
    for (task, seed), agent in agents.items():
        if isinstance(agent, PolicyAgent):
            found[policy_name(task, seed)] = fingerprint(agent.policy, get_task(task))
            release(agent)
    return found


def _copied(fingerprints: dict[str, list[float]], path: Path, result: Result) -> str | None:
    """Whether a policy is another of this entry's, or one of an entry that passed before.

    One network may enter both with practice and without it.
    """

    def alike(one: tuple[str, list[float]], other: tuple[str, list[float]]) -> bool:
        same_task = one[0].partition("-")[0] == other[0].partition("-")[0]
        return same_task and same_policy(one[1], other[1])

    for one, other in combinations(fingerprints.items(), 2):
        if alike(one, other):
            return f"{one[0]} and {other[0]} are one policy. Train each seed anew."
    for entry in () if is_control(result) else entry_paths(path.parent):
        if entry.name == path.name:
            continue
        earlier = None
        with suppress(BenchError):
            rival = load_result(entry)
            apart = (rival.information == "few-shot") != (result.information == "few-shot")
            earlier = None if apart else read_rerun(entry, rival)
        for theirs in earlier.fingerprints.items() if earlier and not earlier.refused else ():
            for ours in fingerprints.items():
                if alike(ours, theirs):
                    return f"Its {ours[0]} is a copy of a policy of {entry.name}."
    return None
