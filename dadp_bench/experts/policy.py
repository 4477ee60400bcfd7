"""A task's experts as an agent."""

import functools
from collections.abc import Mapping

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.folders import EXPERTS
from dadp_bench.core.parameter import features
from dadp_bench.core.registry import get_task
from dadp_bench.core.task import Task
from dadp_bench.core.variant import CONTROL
from dadp_bench.experts.family import Family
from dadp_bench.experts.teacher import Teacher, is_teacher
from dadp_bench.experts.weights import (
    LAYERS,
    Expert,
    Weights,
    digest_of,
    expert_actions,
    read_stack,
    stack,
)
from dadp_bench.protocol.agent import TaskInfo


@functools.cache
def shipped_weights(task: Task) -> Weights:
    """Every scored body's specialist, stacked in the order of `task.scored`, or the teacher."""
    if lender := task.lender():
        lent = training_specialist(lender.task, lender.index)
        signs = (task.expert_signs(domain.parameters) for domain in task.scored)
        last = f"weight{LAYERS - 1}", f"bias{LAYERS - 1}"  # tanh is odd, so this is exact.
        return stack([{**lent, **{name: lent[name] * own for name in last}} for own in signs])
    task.require_experts()
    return read_stack(task.folder / EXPERTS)


def training_specialist(task: Task, index: int, weights: Weights | None = None) -> Weights:
    weights, body = weights or shipped_weights(task), task.training.domains[index]
    if is_teacher(weights):
        return Teacher(task, weights).specialist(body.parameters)
    place = task.scored.index(body)
    return {name: stacked[place] for name, stacked in weights.items()}


class ExpertAgent(Expert):
    """Plays the body's own specialist, or else its family's, or else the nearest body's."""

    def __init__(
        self, task: Task, weights: Weights | None = None, *, training_only: bool = False
    ) -> None:
        """`weights` replaces the shipped stack: by another stack, or by a single specialist.

        With `training_only`, no specialist of a tuning or test body ever acts.
        """
        stacked = shipped_weights(task) if weights is None else weights
        self._stack = {name: value.astype(np.float32) for name, value in stacked.items()}
        self._single, self._parameters = self._stack["mean"].ndim == 1, task.parameters
        self._bodies = features(task.parameters, [domain.parameters for domain in task.scored])
        self._task, self._training_only = task, training_only
        self._told: list[Weights] = []
        if training_only:
            self._bodies[[task.splits[one.split].role != "train" for one in task.scored]] = np.inf

    @functools.cached_property
    def family(self) -> Family | None:
        if self._single or self._training_only:
            return None
        return Family.behind(self._stack, self._bodies)

    def reset(self, batch_size: int, seed: int) -> None:
        self._chosen, self._told = np.zeros(batch_size, np.int64), []
        self._groups: list[tuple[Weights, np.ndarray]] = []

    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        self._chosen[slot] = self._nearest(parameters)
        place = features(self._parameters, [parameters])[0]
        is_listed = self._single or (self._bodies[self._chosen[slot]] == place).all()
        if not is_listed and self._task.has_in_range(parameters) and self.family:
            self._told.append(self.family.specialist(place))
            self._chosen[slot] = -len(self._told)
        self._groups = []

    def keep_slots(self, kept: np.ndarray) -> None:
        self._chosen, self._groups = self._chosen[kept], []

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        self._groups = self._groups or [
            (self._specialist(index), np.flatnonzero(self._chosen == index))
            for index in np.unique(self._chosen).tolist()
        ]
        actions = np.empty((len(obs), self._stack["bias2"].shape[-1]), np.float32)
        for weights, slots in self._groups:
            actions[slots] = expert_actions(weights, obs[slots])
        return actions

    def describe(self) -> dict[str, str]:
        name = "nearest" if self._training_only else "expert"
        return {CONTROL: name, "sha256": digest_of(self._stack)}

    def actions_for(self, parameters: Mapping[str, float], observations: np.ndarray) -> np.ndarray:
        return expert_actions(self._specialist(self._nearest(parameters)), observations)

    def _nearest(self, parameters: Mapping[str, float]) -> int:
        if self._single:
            return 0
        gaps = self._bodies - features(self._parameters, [parameters])
        return int(np.square(gaps).sum(axis=1).argmin())

    def _specialist(self, index: int) -> Weights:
        """Those that the family gave count from -1 down."""
        if index < 0:
            return self._told[-index - 1]
        return self._stack if self._single else {k: v[index] for k, v in self._stack.items()}


class BorrowedExpert(ExpertAgent):
    """The specialist of a task's `lender`, which is right on any body, listed or not."""

    def __init__(self, task: Task, lender: Domain) -> None:
        super().__init__(task, training_specialist(lender.task, lender.index))

    def reset(self, batch_size: int, seed: int) -> None:
        super().reset(batch_size, seed)
        self._signs = np.ones((batch_size, self._task.action_size), np.float32)

    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        self._signs[slot] = self._task.expert_signs(parameters)

    def keep_slots(self, kept: np.ndarray) -> None:
        super().keep_slots(kept)
        self._signs = self._signs[kept]

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        return super().act(obs, reward, first) * self._signs

    def actions_for(self, parameters: Mapping[str, float], observations: np.ndarray) -> np.ndarray:
        return super().actions_for(parameters, observations) * self._task.expert_signs(parameters)


def expert_of(task: Task, weights: Weights | None = None, *, training_only: bool = False) -> Expert:
    """With `training_only`, nothing that was trained on a tuning or test body ever acts."""
    if lender := task.lender():
        return BorrowedExpert(task, lender)
    if is_teacher(weights := weights or shipped_weights(task)):
        return Teacher(task, weights)
    return ExpertAgent(task, weights, training_only=training_only)


def expert(task: TaskInfo) -> Expert:
    """The agent `expert`."""
    return expert_of(get_task(task.name))
