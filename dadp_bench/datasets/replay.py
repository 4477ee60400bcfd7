"""Whether a stored episode is one that the task gives today."""

import hashlib

import minari
import numpy as np
from gymnasium.utils import seeding

from dadp_bench.core.bodies import custom_domains
from dadp_bench.core.task import Task
from dadp_bench.datasets.catalog import EXPERT
from dadp_bench.datasets.provenance import Provenance
from dadp_bench.envs.stepper import Stepper
from dadp_bench.experts.policy import expert_of

REPLAYED_STEPS = 8
"""Of every episode."""
ALLOWED_MISSES = 2
"""Among those. Rounding the state to float32 can move a touchdown by one physics step."""
TOLERANCE = 1e-3
"""Relative to 1 + the value's size. Float32 rounding gives about 1e-5 on any processor."""


def _close(found: np.ndarray, stored: np.ndarray) -> np.ndarray:
    return np.isclose(found, stored, rtol=TOLERANCE, atol=TOLERANCE)


class EpisodeChecker:
    def __init__(self, provenance: Provenance, task: Task) -> None:
        self._provenance, self._task = provenance, task
        self._bodies = custom_domains(task, provenance.domains)
        self._stepper, self._expert = Stepper(task, REPLAYED_STEPS), None
        if provenance.policy == EXPERT:
            self._expert = expert_of(task, training_only=provenance.training_specialists_only)
        self._seen: set[bytes] = set()

    def fault(self, episode: minari.EpisodeData, domain: int, seed: int | None) -> str | None:
        """The first thing wrong with an episode."""
        task, length, horizon = self._task, len(episode), self._task.horizon
        observations, actions = episode.observations, episode.actions
        if not 0 <= domain < len(self._bodies):
            return "the domain label is not in the domain table"
        shapes = (
            observations.shape,
            actions.shape,
            episode.terminations.shape,
            episode.truncations.shape,
        )
        fitting = (
            (length + 1, task.observation_size),
            (length, task.action_size),
            (length,),
            (length,),
        )
        if shapes != fitting or not 1 <= length <= horizon:
            return "the arrays do not fit the spaces, the horizon or each other"
        if not ((abs(observations) < 1e6).all() and (abs(actions) <= 1).all()):
            return "observations or actions are NaN or out of bounds"
        fell, cut_off = episode.terminations[-1], episode.truncations[-1]
        early = episode.terminations[:-1].any() or episode.truncations[:-1].any()
        if early or cut_off != (length == horizon) or not (fell or cut_off):
            return "the termination and truncation flags are wrong"
        if fell and self._provenance.whole_episodes:
            return "the robot falls, though this dataset keeps whole episodes only"
        fingerprint = hashlib.sha256(observations.tobytes()).digest()
        if fingerprint in self._seen:
            return "an earlier episode is repeated"
        self._seen.add(fingerprint)
        return self._replay_fault(episode, domain, seed)

    def _replay_fault(
        self, episode: minari.EpisodeData, domain: int, seed: int | None
    ) -> str | None:
        stepper = self._stepper
        for slot in range(REPLAYED_STEPS):  # The seed decides what was drawn from any range.
            stepper.start(slot, self._bodies[domain], seeding.np_random(seed or 0)[0])
        stepper.simulator.settle(np.arange(REPLAYED_STEPS))
        if seed is not None and not _close(stepper.observe()[0], episode.observations[0]).all():
            return "the stored seed and actions do not replay on the labelled body"
        if not self._task.restores_states:
            return None
        steps = np.random.default_rng(episode.id).integers(len(episode), size=REPLAYED_STEPS)
        before, size = episode.observations[steps], stepper.get_state().shape[1]
        states = self._task.state_from(before)
        if states is None or states.shape[1] != size:
            states = np.asarray(episode.infos.get("state", ()))
            if states.shape != (len(episode) + 1, size) or not (abs(states) < 1e6).all():
                return "infos['state'] is missing or damaged"
            states = states[steps]
        stepper.set_state(states)
        bodies = [body.parameters for body in stepper.bodies]
        rewards, fell, diverged = stepper.step(episode.actions[steps])
        if diverged:
            return "the replay diverges"
        agrees = _close(stepper.observe(), episode.observations[steps + 1]).all(axis=1)
        agrees &= _close(rewards, episode.rewards[steps]) & (fell == episode.terminations[steps])
        if (~agrees).sum() > ALLOWED_MISSES:
            return "the stored actions do not replay on the labelled body"
        if self._expert is not None:
            disturbed = self._provenance.noise or self._provenance.mistakes
            clean = episode.infos.get("expert_action") if disturbed else episode.actions
            found = np.vstack(
                list(map(self._expert.actions_for, bodies, before[:, None], strict=True))
            )
            if clean is None or len(clean) < len(episode) or not _close(found, clean[steps]).all():
                return "the expert's actions are not the shipped expert's"
        return None
