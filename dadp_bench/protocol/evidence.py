"""Choosing, recording and replaying the episodes that back a result."""

import base64
import binascii
import hashlib
import json
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from gymnasium.utils import seeding

from dadp_bench.core.domain import Domain
from dadp_bench.envs.stepper import Stepper
from dadp_bench.plumbing.errors import VerificationError
from dadp_bench.protocol.episodes import Episode
from dadp_bench.protocol.records import DomainEpisodes, Evidence
from dadp_bench.protocol.starts import Start, derive_seed
from dadp_bench.protocol.switch import RECOVERED, steps_to_recover

SAMPLED_EPISODES = 2
"""For each task, split and training seed."""
SEGMENT = 20
"""Steps between stored states. Rounding differences between processors stay tiny for this long."""
STATE_TOLERANCE = 1e-4
RETURN_TOLERANCE = 0.05


class Trace(NamedTuple):
    """What a result keeps of an episode."""

    actions: np.ndarray
    states: np.ndarray
    total: float
    success: bool | None
    switched_at: int
    recovery: int | None

    @classmethod
    def of(cls, episode: Episode) -> Trace:
        kept = [*range(0, len(episode.actions), SEGMENT), len(episode.actions)]
        domain, step = episode.start.domain, episode.body.switched_at
        recovery = steps_to_recover(episode.rewards[step:], domain) if step else None
        outcome = episode.total, episode.success, step, recovery
        return cls(episode.actions, episode.states[kept], *outcome)


def claims_digest(rows: Sequence[DomainEpisodes]) -> str:
    """A hash of all that is claimed for one task, split and training seed, in domain order."""
    claims = [
        [row.task, row.split, row.domain, row.train_seed, row.returns, row.lengths]
        + ([row.successes] if row.successes else [])
        + ([row.recoveries] if row.recoveries else [])
        for row in rows
    ]
    return hashlib.sha256(json.dumps(claims).encode()).hexdigest()


def sampled_episodes(rows: Sequence[DomainEpisodes]) -> list[tuple[DomainEpisodes, int]]:
    """The episodes that the claims themselves pick: a row, and a position in it."""
    digest = claims_digest(rows)
    episodes = [(row, position) for row in rows for position in range(len(row.returns))]
    draws = range(min(SAMPLED_EPISODES, len(episodes)))
    return [episodes.pop(derive_seed(digest, draw) % len(episodes)) for draw in draws]


def evidence_groups(rows: Sequence[DomainEpisodes]) -> list[Sequence[DomainEpisodes]]:
    """Of one task, split and training seed: the rows, and those with no change if there are any."""
    return [rows, *([[row.unchanged() for row in rows]] if rows[0].switch_steps else [])]


def make_evidence(row: DomainEpisodes, episode: int, claims: str, trace: Trace) -> Evidence:
    return Evidence(
        task=row.task,
        split=row.split,
        domain=row.domain,
        train_seed=row.train_seed,
        episode=episode,
        claims=claims,
        actions=base64.b64encode(trace.actions.astype("<f4").tobytes()).decode(),
        states=base64.b64encode(trace.states.astype("<f8").tobytes()).decode(),
    )


def recorded_actions(evidence: Evidence, action_size: int) -> np.ndarray:
    return _decode(evidence.actions, "<f4", (-1, action_size), "actions")


def _decode(text: str, dtype: str, shape: tuple[int, int], what: str) -> np.ndarray:
    try:
        array = np.frombuffer(base64.b64decode(text, validate=True), dtype).reshape(shape)
    except binascii.Error, ValueError:
        raise VerificationError(f"its {what} do not fit the claimed length") from None
    if not (abs(array) < 1e9).all():
        raise VerificationError(f"its {what} are huge or not numbers")
    return array


def replay(evidence: Evidence, start: Start, row: DomainEpisodes) -> None:
    """Simulate all segments side by side, and raise unless they chain up to the row's claims."""
    claimed_return, length = row.returns[start.episode], row.lengths[start.episode]
    success = row.successes[start.episode] if row.successes else None
    task, count = start.domain.task, math.ceil(length / SEGMENT)
    stepper = Stepper(task, count)
    for slot in range(count):
        stepper.start(slot, start.domain, seeding.np_random(start.seed)[0])
    true_start = stepper.get_state()[0]
    actions = _decode(evidence.actions, "<f4", (length, task.action_size), "actions")
    states = _decode(evidence.states, "<f8", (count + 1, len(true_start)), "states")
    if not np.allclose(states[0], true_start, rtol=0, atol=1e-9):
        raise VerificationError("it does not begin at the protocol's start state")

    stepper.set_state(states[:-1])
    earned, goal_steps, reached = np.zeros(length), 0, np.empty_like(states[1:])
    for offset in range(min(SEGMENT, length)):
        steps = SEGMENT * np.arange(count) + offset
        real = steps < length  # The last segment may be short.
        rewards, fell, diverged = stepper.step(actions[np.minimum(steps, length - 1)], real)
        if diverged:
            raise VerificationError("its replay diverges")
        earned[steps[real]] = rewards[real]
        goal_steps += (real & stepper.simulator.report().get("at_goal", False)).sum()
        reached[real] = stepper.get_state()[real]
        if (fell & (steps < length - 1)).any():
            raise VerificationError(f"the robot falls at step {steps[fell][0] + 1} of {length}")
        if steps[-1] == length - 1 and length < task.horizon and not fell[-1]:
            raise VerificationError(
                f"it stops after {length} steps though the robot has not fallen"
            )

    gaps = abs(reached - states[1:]).max(axis=1)
    if gaps.max() > STATE_TOLERANCE:
        segment = int((gaps > STATE_TOLERANCE).argmax())
        raise VerificationError(
            f"from step {segment * SEGMENT} its actions do not lead to its next state on this body "
            f"(off by {gaps[segment]:.2g})"
        )
    scored = earned[stepper.starting_bodies[0].switched_at :]
    total = scored.sum()
    if abs(total - claimed_return) > RETURN_TOLERANCE:
        raise VerificationError(f"it claims a return of {claimed_return:.2f} but earns {total:.2f}")
    if success not in (None, goal_steps > (task.success_steps or 0)):
        claim = "success" if success else "failure"
        raise VerificationError(f"it claims {claim} but spends {goal_steps} steps at the goal")
    if row.recoveries:
        _check_recovery(row.recoveries[start.episode], scored, start.domain)


def _check_recovery(claimed: int | None, rewards: np.ndarray, domain: Domain) -> None:
    """Rounding may decide a pace that lies on the threshold."""
    found = [steps_to_recover(rewards, domain, RECOVERED + by) for by in (-0.01, 0.01)]
    soonest, said, latest = (
        math.inf if one is None else one for one in (found[0], claimed, found[1])
    )
    if not soonest <= said <= latest:
        raise VerificationError(f"it claims {claimed} steps to recover but takes {found[0]}")
