"""Whether a switch of body asks for adaptation and can be survived, and its references."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dadp_bench.core.domain import Domain, Switch
from dadp_bench.core.folders import REFERENCES
from dadp_bench.core.parameter import features
from dadp_bench.core.references import read_references, references_yaml, weak_experts
from dadp_bench.core.task import Task
from dadp_bench.experts.freshness import stamp_of
from dadp_bench.experts.measure import outcomes, switch_references
from dadp_bench.experts.policy import expert_of
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import check_writable, write_text
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.agent import PrivilegedAgent

HANDED_OVER, KEPT = 85, 60
"""The gate: the least and the most percent of the undisturbed return that the two may earn."""


class Gate(NamedTuple):
    switches: int
    handed_over: float
    kept: float

    @property
    def passed(self) -> bool:
        return self.handed_over >= HANDED_OVER and self.kept <= KEPT


class _Unaware(PrivilegedAgent):
    """The expert of an episode's first body, to its end."""

    def __init__(self, task: Task) -> None:
        self._expert = expert_of(task)

    def reset(self, batch_size: int, seed: int) -> None:
        self._expert.reset(batch_size, seed)
        self._bodies: dict[int, dict[str, float]] = {}

    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        self._bodies[slot] = parameters

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        for slot in np.flatnonzero(first).tolist():
            self._expert.reveal_body(slot, self._bodies[slot])
        return self._expert.act(obs, reward, first)


def widest_switches(task: Task) -> list[Domain]:
    """From each training body to the farthest one of the same shape, if it has one."""
    bodies = task.training.domains
    values = features(task.parameters, [body.parameters for body in bodies])
    shapes = values[:, [one.length for one in task.parameters]]
    steps, switches = (3 * task.horizon // 10, task.horizon // 2), []
    for body, own, shape in zip(bodies, values, shapes, strict=True):
        gaps = np.square(values - own).sum(axis=1) * (shapes == shape).all(axis=1)
        if gaps.any():
            switches.append(replace(body, switch=Switch(*steps, bodies[gaps.argmax()].values)))
    return switches


def measure_gate(task: Task, episodes: int, threads: int | None = None) -> Gate | None:
    """On the task's switches, or else the widest possible. None if only its lengths vary."""
    domains = task.switching or widest_switches(task)
    if not domains:
        return None
    trials = (
        (expert_of(task), [one.unchanged for one in domains]),
        (expert_of(task), domains),
        (_Unaware(task), domains),
    )
    with progress_bar(3 * len(domains) * episodes * task.horizon, task.name, "step") as bar:
        undisturbed, *others = (
            outcomes(agent, own, episodes, "gate", threads, bar.update)[0].mean()
            for agent, own in trials
        )
    return Gate(len(domains), *(float(100 * one / undisturbed) for one in others))


def install_switch_references(task: Task, threads: int | None = None) -> list[str]:
    """Add those that the task lacks, and return their keys. No other is touched."""
    task.require_experts()
    check_writable(path := task.folder / REFERENCES)
    stored = read_references(path)
    if all(one.split in stored.splits for one in task.switching):
        return []
    if stored.measured_on and stored.measured_on.definition != task.definition(stored.splits):
        raise task.outdated_references("more than a new split")
    found = switch_references(task, None, stored.episodes, threads)
    added = {key: rows for key, rows in found.items() if key not in stored.splits}
    if weak := weak_experts(added):
        raise InputError(f"The expert of {weak[0]} does not beat random actions. Leave it out.")
    write_text(
        path, references_yaml(stored.splits | added, stored.episodes, stored.fixed, stamp_of(task))
    )
    return list(added)
