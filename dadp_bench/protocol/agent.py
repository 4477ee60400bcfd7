"""What an agent is, and what it may know."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from gymnasium.spaces import Box

from dadp_bench.core.parameter import Parameter, features
from dadp_bench.core.registry import get_task
from dadp_bench.core.task import Task
from dadp_bench.core.variant import Information

PRACTICE_EPISODES = 4


@dataclass(frozen=True)
class TaskInfo:
    """All that an agent's factory is told."""

    name: str
    observation_space: Box
    action_space: Box
    horizon: int
    parameters: tuple[str, ...] = ()
    """The names of the quantities in which the task's bodies differ."""
    definitions: tuple[Parameter, ...] = field(default=(), repr=False)
    """Of those, and of the shifts that any body may be given, such as gravity."""

    def features(self, bodies: Sequence[Mapping[str, float]]) -> np.ndarray:
        """(bodies, parameters): each on its own scale, logarithmic or linear, for a network."""
        by_name = {one.name: one for one in self.definitions}
        return features([by_name[name] for name in self.parameters], bodies)

    def with_shifts(self, names: Sequence[str] | None) -> TaskInfo:
        """Listing these among its `parameters` too."""
        return replace(self, parameters=tuple(dict.fromkeys([*self.parameters, *(names or ())])))


def task_info(task: str | Task | TaskInfo) -> TaskInfo:
    """What an agent's factory is told about the task with this name."""
    if isinstance(task, TaskInfo):
        return task
    task = get_task(task)
    spaces = task.observation_space(), task.action_space()
    names = tuple(parameter.name for parameter in task.parameters)
    return TaskInfo(task.name, *spaces, task.horizon, names, tuple(task.known.values()))


@runtime_checkable
class Agent(Protocol):
    """A zero-shot policy for a batch of slots.

    Two more methods are optional. `keep_slots(kept)` gets a boolean mask when slots run out of
    episodes; later batches hold only the kept slots. Without it, idle slots stay in the batch and
    their actions are ignored. `describe()` returns JSON settings for the result file.
    """

    def reset(self, batch_size: int, seed: int) -> None:
        """Forget everything. `seed` is for the agent's own randomness."""

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        """Actions (B, A) from observations (B, S) and the previous step's rewards (B,).

        Where `first` (B,) is true, a new episode starts on an unknown body: forget that slot.
        """


class ContextAgent(ABC):
    """An agent that may remember earlier episodes on the same body. Tables label it `context`."""

    few_shot = False
    """If true, it first plays 4 unscored episodes on each body, and tables label it `few-shot`."""

    @abstractmethod
    def change_body(self, slot: int) -> None:
        """Called before `slot` starts on another body, whose episodes then all run in that slot."""

    def episode_ended(self, slot: int, obs: np.ndarray, reward: float, terminated: bool) -> None:
        """Called with what `act` never sees: the last observation and reward, and any fall."""


class Demonstration(NamedTuple):
    """One episode of the data's policy on a body."""

    observations: np.ndarray  # (T + 1, S)
    actions: np.ndarray  # (T, A)
    rewards: np.ndarray  # (T,)

    @property
    def episode_return(self) -> float:
        return float(self.rewards.sum())


class DemonstrationAgent(ABC):
    """An agent that is shown an episode on the test body. Tables label it `demonstration`."""

    @abstractmethod
    def demonstrate(self, slot: int, demonstration: Demonstration) -> None:
        """Called before each episode of `slot`. All episodes on one body get the same one."""


class PrivilegedAgent(ABC):
    """An agent that is told the true body. Tables label it `privileged`."""

    @abstractmethod
    def reveal_body(self, slot: int, parameters: dict[str, float]) -> None:
        """Called before each episode of `slot`, and after each change within one."""


def information_of(agent: object) -> Information:
    if isinstance(agent, PrivilegedAgent):
        return "privileged"
    if isinstance(agent, DemonstrationAgent):
        return "demonstration"
    if isinstance(agent, ContextAgent):
        return "few-shot" if agent.few_shot else "context"
    return "zero-shot"
