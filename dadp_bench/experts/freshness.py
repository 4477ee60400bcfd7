"""Whether a task is still the one that its references were measured on."""

import functools

import numpy as np

from dadp_bench.core.references import Stamp
from dadp_bench.core.task import Task
from dadp_bench.envs.contract import working_task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.experts.measure import outcomes
from dadp_bench.experts.policy import expert_of

TRIAL_STEPS = 20
"""Rounding differences between processors stay tiny for this long."""
TRIAL_TOLERANCE = 1e-3
EPISODES = 4
DEVIATIONS, SHARE = 4, 0.1
"""An expert's return may be off by so many of its deviations, plus this share of the scale."""
CONTROLS_HINT = (
    ". Actions now span each actuator's ctrlrange: to keep them as they were, define "
    "`def controls(self, action): return action`"
)


def stamp_of(task: Task) -> Stamp:
    stepper, rng = Stepper(working_task(task), None), np.random.default_rng(0)
    stepper.start(0, task.training.domains[0], rng)
    stepper.simulator.settle(np.arange(1))
    total = 0.0
    for action in rng.uniform(-1, 1, (TRIAL_STEPS, task.action_size)):
        total += float(stepper.step(action)[0])
    observation = stepper.observe().astype(np.float64)
    trial = [total, observation.mean(), observation.std()]
    return Stamp(definition=task.definition(), trial=[float(f"{value:.7g}") for value in trial])


def same_trial(stored: Stamp, found: Stamp) -> bool:
    return np.allclose(stored.trial, found.trial, rtol=TRIAL_TOLERANCE, atol=TRIAL_TOLERANCE)


@functools.cache
def check_references(task: Task) -> None:
    """Before any scoring or collecting. Reading them has tested what `task.yaml` says."""
    if stamp := task.reference_stamp:
        if not same_trial(stamp, stamp_of(task)):
            raise task.outdated_references("its physics, observations or rewards")
        return
    # The file does not say what it was measured on, so its experts play again.
    returns, _ = outcomes(expert_of(task), task.scored, EPISODES, "reference")
    for domain, found in zip(task.scored, returns, strict=True):
        reference = task.reference(domain)
        slack = DEVIATIONS * reference.expert_std + SHARE * (reference.expert - reference.random)
        if abs(found - reference.expert).min() > slack:
            what = f"the expert of {domain.name} earns {found.mean():.4g}, not {reference.expert:g}"
            spans = hasattr(task, "control_span") and task.control_span(task.model(domain))  # type: ignore[attr-defined]
            raise task.outdated_references(what + (CONTROLS_HINT if spans else ""))
