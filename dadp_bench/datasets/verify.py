"""Checking a dataset against its own metadata, the suite and the simulator."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean

import minari
import mujoco
import numpy as np
from gymnasium.vector import AutoresetMode

from dadp_bench.datasets.catalog import (
    DATA_FILE,
    Provenance,
    catalog,
    dataset_folder,
    file_digest,
    iid_references,
    open_dataset,
    provenance_of,
)
from dadp_bench.datasets.load import domain_of, read_episodes
from dadp_bench.envs.domains import Suite, get_suite
from dadp_bench.envs.references import SUITE_VERSION
from dadp_bench.envs.registry import ADROIT_TASKS
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.errors import DivergenceError, InputError
from dadp_bench.experts.policy import ExpertAgent
from dadp_bench.protocol.agent import task_info

REPLAYED_STEPS = 8
"""Of every episode."""
ALLOWED_MISSES = 2
"""Among those. Rounding the state to float32 can move a touchdown by one physics step."""
TOLERANCE = 1e-3
"""Relative to 1 + the value's size. Float32 rounding gives about 1e-5 on any processor."""
SHOWN_EPISODES = 3


def dataset_problems(name: str, progress: bool = True) -> list[str]:
    """What is wrong with a dataset that dadp-bench built. Empty if nothing is."""
    dataset = open_dataset(name)
    provenance = provenance_of(dataset.id, dataset.storage.metadata)
    suite = get_suite(provenance.task)
    problems = list(_metadata_problems(dataset, provenance, suite))
    if file_digest(dataset_folder(name) / DATA_FILE) != provenance.sha256:
        problems.append("The data file is cut or altered: its checksum is not the recorded one.")

    checker = _EpisodeChecker(provenance, suite)
    faults: dict[str, list[int]] = defaultdict(list)
    returns: dict[int, list[float]] = defaultdict(list)
    steps = 0
    try:
        for episode in read_episodes(dataset, progress):
            domain = domain_of(dataset.id, episode)
            returns[domain].append(float(np.sum(episode.rewards, dtype=np.float64)))
            steps += len(episode)
            if fault := checker.fault(episode, domain):
                faults[fault].append(episode.id)
    except InputError as error:
        return [*problems, str(error)]

    for fault, episodes in faults.items():
        shown = ", ".join(map(str, episodes[:SHOWN_EPISODES]))
        problems.append(f"In {len(episodes)} episodes (first: {shown}), {fault}.")
    counts = Counter({domain: len(totals) for domain, totals in returns.items()})
    if counts != dict.fromkeys(range(len(provenance.domains)), provenance.episodes):
        problems.append(f"Not every domain has its {provenance.episodes} episodes.")
    elif provenance.split == "IID" and provenance.policy == "expert":
        problems += _return_problems(provenance, returns)
    if steps != dataset.total_steps:
        problems.append(f"It has {steps} steps, but its metadata says {dataset.total_steps}.")
    return problems


def _metadata_problems(
    dataset: minari.MinariDataset, provenance: Provenance, suite: Suite
) -> Iterator[str]:
    if (provenance.suite, provenance.mujoco) != (SUITE_VERSION, mujoco.__version__):
        yield (
            f"It was built with suite {provenance.suite} and MuJoCo {provenance.mujoco}, not "
            f"{SUITE_VERSION} and {mujoco.__version__}. Install those, or build it again."
        )
    spaces = suite.task.observation_space(), suite.task.action_space()
    if (dataset.observation_space, dataset.action_space) != spaces:
        yield f"Its spaces are not {suite.task.name}'s."
    training = [domain.parameters for domain in suite.splits["IID"]]
    if provenance.split == "IID" and provenance.domains != training:
        yield "Its domain table is not the suite's IID split."
    if plan := catalog().get(dataset.id):
        defined = plan.task, "IID", plan.episodes, plan.noise, plan.policy, plan.whole_episodes
        fields = "task", "split", "episodes", "noise", "policy", "whole_episodes"
        if tuple(getattr(provenance, field) for field in fields) != defined:
            yield f"It was not collected as {dataset.id} is defined."


def _return_problems(provenance: Provenance, returns: dict[int, list[float]]) -> Iterator[str]:
    for domain, reference in enumerate(iid_references(provenance.task)):
        mean = fmean(returns[domain])
        if provenance.noise:  # Noise costs an unknown amount, but no more than everything.
            sound = provenance.noise > 0.3 or mean > reference.random
        else:
            # The reference counts the expert's falls, which the data leaves out.
            upper = reference.expert / (reference.expert_survival / 100)
            margin = 0.05 * reference.expert + 4 * reference.expert_std / math.sqrt(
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
    def __init__(self, provenance: Provenance, suite: Suite) -> None:
        self._provenance, self._suite = provenance, suite
        self._bodies = [suite.custom(parameters) for parameters in provenance.domains]
        self._env = DomainVectorEnv(
            REPLAYED_STEPS, suite.task.name, autoreset_mode=AutoresetMode.DISABLED, num_threads=1
        )
        self._expert = ExpertAgent(task_info(suite.task.name))
        self._seen: set[bytes] = set()

    def fault(self, episode: minari.EpisodeData, domain: int) -> str | None:
        """The first thing wrong with an episode."""
        task, length, horizon = self._suite.task, len(episode), self._suite.horizon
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
        return self._replay_fault(episode, domain)

    def _replay_fault(self, episode: minari.EpisodeData, domain: int) -> str | None:
        body, env = self._bodies[domain], self._env
        steps = np.random.default_rng(episode.id).integers(len(episode), size=REPLAYED_STEPS)
        before = episode.observations[steps]
        env.reset(options={"domain": body})
        if env.task.name in ADROIT_TASKS:
            states = np.asarray(episode.infos.get("state", ()))
            fitting = len(episode) + 1, env.get_state().shape[1]
            if states.shape != fitting or not (abs(states) < 1e6).all():
                return "infos['state'] is missing or damaged"
            env.set_state(states[steps])
        else:
            env.set_state(env.task.state_from(before))
        try:
            after, rewards, fell, _, _ = env.step(episode.actions[steps])
        except DivergenceError:
            return "the replay diverges"
        agrees = _close(after, episode.observations[steps + 1]).all(axis=1)
        agrees &= _close(rewards, episode.rewards[steps]) & (fell == episode.terminations[steps])
        if (~agrees).sum() > ALLOWED_MISSES:
            return "the stored actions do not replay on the labelled body"
        if self._provenance.policy == "expert":
            clean = (
                episode.infos.get("expert_action") if self._provenance.noise else episode.actions
            )
            found = self._expert.actions_for(body.parameters, before)
            if clean is None or len(clean) < len(episode) or not _close(found, clean[steps]).all():
                return "the expert's actions are not the shipped expert's"
        return None
