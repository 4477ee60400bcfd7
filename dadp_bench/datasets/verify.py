"""Checking a dataset against its own metadata, the suite and the simulator."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

import minari
import numpy as np
from gymnasium.utils import seeding

from dadp_bench.core.bodies import custom_domains
from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.registry import get_task
from dadp_bench.core.task import Task
from dadp_bench.datasets.catalog import EXPERT, checked_id
from dadp_bench.datasets.load import domain_of, read_episodes
from dadp_bench.datasets.provenance import Provenance, provenance_of, record_problems
from dadp_bench.datasets.store import open_dataset
from dadp_bench.envs.stepper import Stepper
from dadp_bench.experts.policy import expert_of
from dadp_bench.plumbing.errors import InputError

REPLAYED_STEPS = 8
"""Of every episode."""
ALLOWED_MISSES = 2
"""Among those. Rounding the state to float32 can move a touchdown by one physics step."""
TOLERANCE = 1e-3
"""Relative to 1 + the value's size. Float32 rounding gives about 1e-5 on any processor."""
SHOWN_EPISODES = 3


def dataset_problems(name: str, progress: bool = True) -> list[str]:
    """What is wrong with a dataset that dadp-bench built. Empty if nothing is."""
    name = checked_id(name)
    dataset = open_dataset(name)
    provenance = provenance_of(name, dataset.storage.metadata)
    task, problems = get_task(provenance.task), list(record_problems(name, provenance))
    if (dataset.observation_space, dataset.action_space) != (
        task.observation_space(),
        task.action_space(),
    ):
        problems.append(f"Its spaces are not {task.name}'s.")

    checker = _EpisodeChecker(provenance, task)
    faults: dict[str, list[int]] = defaultdict(list)
    returns: dict[int, list[float]] = defaultdict(list)
    steps = 0
    try:
        details = dataset.storage.get_episode_metadata(range(dataset.total_episodes))
        for episode in read_episodes(name, dataset, progress):
            domain = domain_of(name, episode)
            returns[domain].append(float(np.sum(episode.rewards, dtype=np.float64)))
            steps += len(episode)
            if fault := checker.fault(episode, domain, next(details).get("seed")):
                faults[fault].append(episode.id)
    except InputError as error:
        return [*problems, str(error)]

    for fault, episodes in faults.items():
        shown = ", ".join(map(str, episodes[:SHOWN_EPISODES]))
        problems.append(f"In {len(episodes)} episodes (first: {shown}), {fault}.")
    counts = Counter({domain: len(totals) for domain, totals in returns.items()})
    if counts != dict.fromkeys(range(len(provenance.domains)), provenance.episodes):
        problems.append(f"Not every domain has its {provenance.episodes} episodes.")
    elif provenance.split != CUSTOM and provenance.policy == EXPERT:
        problems += _return_problems(provenance, returns)
    if steps != dataset.total_steps:
        problems.append(f"It has {steps} steps, but its metadata says {dataset.total_steps}.")
    return problems


def _return_problems(provenance: Provenance, returns: dict[int, list[float]]) -> Iterator[str]:
    for domain, reference in enumerate(get_task(provenance.task).references[provenance.split]):
        mean = fmean(returns[domain])
        if provenance.mistakes:  # A robot that falls at once earns less than random actions.
            continue
        if provenance.noise:  # Noise costs an unknown amount, but no more than everything.
            sound = provenance.noise > 0.3 or mean > reference.random
        else:
            # The reference counts the expert's falls, which the data leaves out.
            upper = reference.expert
            if provenance.whole_episodes:
                upper += abs(upper) * (100 / reference.expert_survival - 1)
            margin = 0.05 * abs(reference.expert) + 4 * reference.expert_std / math.sqrt(
                provenance.episodes
            )
            sound = reference.expert - margin <= mean <= upper + margin
        if not sound:
            yield (
                f"Domain {domain} has a mean return of {mean:.0f}, against references of "
                f"{reference.random:.0f} (random) and {reference.expert:.0f} (expert)."
            )


def _close(found: np.ndarray, stored: np.ndarray) -> np.ndarray:
    return np.isclose(found, stored, rtol=TOLERANCE, atol=TOLERANCE)


class _EpisodeChecker:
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
        if (
            seed is not None
            and not _close(stepper.simulator.observe()[0], episode.observations[0]).all()
        ):
            return "the stored seed and actions do not replay on the labelled body"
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
        agrees = _close(stepper.simulator.observe(), episode.observations[steps + 1]).all(axis=1)
        agrees &= _close(rewards, episode.rewards[steps]) & (fell == episode.terminations[steps])
        if (~agrees).sum() > ALLOWED_MISSES:
            return "the stored actions do not replay on the labelled body"
        if self._expert is not None:
            disturbed = self._provenance.noise or self._provenance.mistakes
            clean = episode.infos.get("expert_action") if disturbed else episode.actions
            found = np.vstack(list(map(self._expert.actions_for, bodies, before[:, None])))
            if clean is None or len(clean) < len(episode) or not _close(found, clean[steps]).all():
                return "the expert's actions are not the shipped expert's"
        return None
