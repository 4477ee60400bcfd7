"""Whether an agent is the one that played a result, as far as the result's evidence shows."""

import numpy as np
from gymnasium.utils import seeding

from dadp_bench.core.bodies import custom_domains
from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.registry import get_task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.protocol.agent import Agent, PrivilegedAgent
from dadp_bench.protocol.evidence import SEGMENT, recorded_actions
from dadp_bench.protocol.fresh import scored_bodies, scored_names
from dadp_bench.protocol.records import Evidence, RunRecord
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.starts import Start, scoring_stream

TOLERANCE = 2e-3
"""Above the rounding between a model and its export, on any processor."""


def acts_as_recorded(agent: Agent, result: Result, run: RunRecord) -> bool | None:
    """At the start of the run's sampled episodes. None if there are none that could tell.

    An agent that draws random numbers, or remembers earlier episodes, cannot repeat its actions.
    """
    sampled = [
        evidence
        for evidence in result.evidence
        if (evidence.task, evidence.train_seed) == (run.task, run.train_seed)
        and evidence.split in (CUSTOM, *scored_names(get_task(run.task)))
    ]
    if not sampled or result.information not in ("zero-shot", "privileged"):
        return None
    gaps = [_gaps(agent, result, evidence, seed=0) for evidence in sampled]
    if np.median(np.concatenate(gaps)) > TOLERANCE:  # Rounding may tip a few steps of any policy.
        is_random = (_gaps(agent, result, sampled[0], seed=1) != gaps[0]).any()
        return None if is_random else False
    return True


def _gaps(agent: Agent, result: Result, evidence: Evidence, seed: int) -> np.ndarray:
    task = get_task(evidence.task)
    if evidence.split == CUSTOM:
        body = custom_domains(task, result.custom_domains[task.name])[evidence.domain]
    else:
        body = scored_bodies(task, evidence.split, result.seed)[evidence.domain]
    start, stepper = Start(body, evidence.episode, scoring_stream(result.seed)), Stepper(task, 1)
    stepper.start(0, body, seeding.np_random(start.seed)[0])
    stepper.simulator.settle(np.arange(1))
    agent.reset(1, seed)
    reward, gaps = np.zeros(1), []
    for step, action in enumerate(recorded_actions(evidence, task.action_size)[:SEGMENT]):
        if isinstance(agent, PrivilegedAgent) and (step == 0 or stepper.just_changed):
            agent.reveal_body(0, stepper.bodies[0].parameters)
        found = agent.act(stepper.observe(), reward, np.array([step == 0]))
        gaps.append(abs(np.clip(np.asarray(found, np.float64), -1, 1) - action).max())
        reward = np.array(stepper.step(action[None])[0])
    return np.array(gaps)
