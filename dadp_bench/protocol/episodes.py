"""Running an agent through a fixed list of episodes."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium.utils import seeding

from dadp_bench.core.domain import CUSTOM, Domain
from dadp_bench.envs.contract import working_task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.plumbing.errors import AgentError, DivergenceError, InputError
from dadp_bench.plumbing.threads import usable_cores
from dadp_bench.protocol.agent import (
    Agent,
    ContextAgent,
    Demonstration,
    DemonstrationAgent,
    PrivilegedAgent,
)
from dadp_bench.protocol.starts import Start, derive_seed

DEFAULT_SLOTS = 256
MAX_SLOTS = 4096


@dataclass(frozen=True)
class Episode:
    start: Start
    body: Domain
    """The start's, with what was drawn in place of any range."""
    states: np.ndarray  # (T + 1, state size)
    observations: np.ndarray  # (T + 1, S)
    actions: np.ndarray  # (T, A), as given to the environment
    rewards: np.ndarray  # (T,)
    terminated: bool
    goal_steps: int = 0
    fault: str = ""
    """Why the simulation cannot be trusted, if it cannot."""

    @property
    def success(self) -> bool | None:
        needed = self.body.task.success_steps
        return None if needed is None else self.goal_steps > needed

    @property
    def demonstration(self) -> Demonstration:
        """What an agent may be shown of it."""
        return Demonstration(self.observations, self.actions, self.rewards)

    @property
    def total(self) -> float:
        """Of the rewards or, if the body switches, of those after that."""
        return float(self.rewards[self.body.switched_at :].sum())


def run_episodes(
    agent: Agent,
    starts: Sequence[Start],
    *,
    seed: int = 0,
    slots: int = DEFAULT_SLOTS,
    threads: int | None = None,
    action_noise: float = 0.0,
    on_steps: Callable[[int], object] = lambda steps: None,
    keep_faults: bool = False,
    demonstrations: Mapping[Domain, Demonstration] | None = None,
) -> Iterator[Episode]:
    """Yield every episode of `starts` as it ends. A slot that finishes takes the next one.

    `on_steps` is told of progress, in which an episode that ends early counts as a whole horizon.
    An episode with a fault is an error, unless it is on a custom body and `keep_faults` is set.
    An agent that takes a demonstration needs `demonstrations`, with one for each body.
    """
    if not 1 <= slots <= MAX_SLOTS:
        raise InputError(f"Ask for 1 to {MAX_SLOTS} slots, not {slots}.")
    task, jobs = working_task(starts[0].domain.task), _jobs(agent, starts)
    size = math.ceil(len(jobs) / math.ceil(len(jobs) / slots))  # Equal rounds idle least.
    stepper = Stepper(task, size, min(usable_cores(threads), size))
    tape = _Tape(stepper, max(stepper.state_size(start.domain) for start in starts))
    batch, ended = _Batch(agent, stepper, jobs, seed, demonstrations), np.ones(size, bool)
    reward, noise = np.zeros(size), np.random.default_rng(derive_seed("noise", seed))
    while True:
        first = np.zeros(size, bool)
        if ended.any():
            first = batch.refill(ended)
            if not batch.busy.any():
                return
            reward[ended], tape.goal_steps[ended] = 0.0, 0
            observation = tape.write_arrival(np.flatnonzero(first))
            running = np.flatnonzero(batch.busy)
        action = batch.act(observation, reward, first)
        if action_noise:
            np.clip(action + noise.normal(0, action_noise, action.shape), -1, 1, out=action)
        reward, terminated, diverged = stepper.step(action, batch.busy)
        reward = np.where(batch.busy, reward, 0.0)
        tape.write_step(running, action, reward)
        observation = tape.write_arrival(running)
        batch.reveal(stepper.just_changed)
        ended = batch.busy & (terminated | (stepper.steps >= task.horizon))
        ended[diverged] = True
        on_steps(len(running) + int((task.horizon - stepper.steps[ended]).sum()))
        for slot in np.flatnonzero(ended).tolist():
            episode = tape.cut(slot, batch.start_of(slot), bool(terminated[slot]), slot in diverged)
            if episode.fault and not (keep_faults and episode.body.split == CUSTOM):
                raise DivergenceError(
                    f"The {task.name} simulation is unsound on the body {episode.body.parameters}: "
                    f"{episode.fault}. Use less extreme parameters."
                )
            batch.tell_end(slot, episode)
            yield episode


class _Batch:
    """The agent's side of the slots: what each one plays, and which of them the agent is shown."""

    def __init__(
        self,
        agent: Agent,
        stepper: Stepper,
        jobs: deque[list[Start]],
        seed: int,
        demonstrations: Mapping[Domain, Demonstration] | None,
    ) -> None:
        check_demonstrated(agent, demonstrations is not None)
        self._demonstrations = demonstrations or {}
        self._agent, self._stepper, self._jobs, size = agent, stepper, jobs, len(stepper.steps)
        self._queues: list[deque[Start]] = [deque() for _ in range(size)]
        """Each slot's present episode, then the others of its job."""
        self._shown = np.arange(size)
        self._actions = np.zeros((size, stepper.task.action_size), np.float32)
        self.busy = np.zeros(size, bool)
        agent.reset(size, seed)

    def start_of(self, slot: int) -> Start:
        return self._queues[slot][0]

    def refill(self, ended: np.ndarray) -> np.ndarray:
        """Start the next episode in each slot that has ended, if any is left. Returns where."""
        for slot in np.flatnonzero(ended).tolist():
            self.busy[slot] = self._take_next(slot)
            if self.busy[slot]:
                start = self.start_of(slot)
                self._stepper.start(slot, start.domain, seeding.np_random(start.seed)[0])
                self.reveal([slot])
                if isinstance(self._agent, DemonstrationAgent):
                    self._agent.demonstrate(self._row_of(slot), self._demonstrations[start.domain])
        first, kept = ended & self.busy, self.busy[self._shown]
        self._stepper.simulator.settle(np.flatnonzero(first))
        if hasattr(self._agent, "keep_slots") and kept.any() and not kept.all():
            self._agent.keep_slots(kept)
            self._shown = self._shown[kept]
        return first

    def act(self, observation: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        shown, width = self._shown, self._actions.shape[1]
        answer = self._agent.act(observation[shown], reward[shown], first[shown])
        steps = self._stepper.steps[shown]
        self._actions[shown] = checked_actions(answer, width, self.busy[shown], steps)
        return self._actions

    def reveal(self, slots: Sequence[int]) -> None:
        if isinstance(self._agent, PrivilegedAgent):
            for slot in slots:
                self._agent.reveal_body(self._row_of(slot), self._stepper.bodies[slot].parameters)

    def tell_end(self, slot: int, episode: Episode) -> None:
        if isinstance(self._agent, ContextAgent):
            last = episode.observations[-1].copy(), float(episode.rewards[-1])
            self._agent.episode_ended(self._row_of(slot), *last, episode.terminated)

    def _take_next(self, slot: int) -> bool:
        queue = self._queues[slot]
        if queue:
            queue.popleft()
        if not queue and self._jobs:
            queue.extend(self._jobs.popleft())
            if isinstance(self._agent, ContextAgent):
                self._agent.change_body(self._row_of(slot))
        return bool(queue)

    def _row_of(self, slot: int) -> int:
        return int(self._shown.searchsorted(slot))


def check_demonstrated(agent: Agent, is_given: bool) -> None:
    if isinstance(agent, DemonstrationAgent) and isinstance(agent, ContextAgent):
        raise AgentError(
            "An agent with a demonstration may not also remember its own episodes. Subclass either "
            "DemonstrationAgent or ContextAgent."
        )
    if isinstance(agent, DemonstrationAgent) and not is_given:
        raise InputError("This agent needs a demonstration, which only `eval` gives it. Use that.")


def _jobs(agent: Agent, starts: Sequence[Start]) -> deque[list[Start]]:
    """Runs of episodes that share a slot, shuffled by a seed that the agent is never given."""
    grouped: dict[object, list[Start]] = {}
    for position, start in enumerate(starts):
        key = start.domain if isinstance(agent, ContextAgent) else position
        grouped.setdefault(key, []).append(start)
    jobs = list(grouped.values())
    order = np.random.default_rng([start.seed for start in starts]).permutation(len(jobs))
    return deque(jobs[position] for position in order)


def checked_actions(answer: Any, width: int, busy: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The agent's answer as clipped actions, or an error that tells it what was wrong."""
    shape = len(busy), width
    try:
        actions = np.asarray(answer, np.float64)
    except TypeError, ValueError, RuntimeError:
        actions = None
    if actions is None or actions.shape != shape:
        given = f"shape {actions.shape}" if actions is not None and actions.ndim else None
        raise AgentError(
            f"At step {steps.max()}, act() returned {given or type(answer).__name__}. "
            f"It must return a NumPy array of shape {shape}: one action for each row of obs."
        )
    actions = np.where(busy[:, None], actions, 0.0)
    if not np.isfinite(actions).all():
        slot = int(np.argwhere(~np.isfinite(actions))[0, 0])
        raise AgentError(
            f"At step {steps[slot]} of the episode in slot {slot}, act() returned NaN or infinity. "
            "Actions must be finite; they are clipped to [-1, 1]."
        )
    return actions.clip(-1.0, 1.0)


class _Tape:
    """Each slot's current episode, in arrays that are allocated once."""

    def __init__(self, stepper: Stepper, state_size: int) -> None:
        self._stepper, task, size = stepper, stepper.task, len(stepper.steps)
        self.goal_steps = np.zeros(size, np.int64)
        self._states = np.empty((size, task.horizon + 1, state_size))
        self._observations = np.empty((size, task.horizon + 1, task.observation_size), np.float32)
        self._actions = np.empty((size, task.horizon, task.action_size), np.float32)
        self._rewards = np.empty((size, task.horizon))

    def write_arrival(self, slots: np.ndarray) -> np.ndarray:
        """Returns every slot's observation."""
        stepper = self._stepper
        observation, state, steps = (
            stepper.observe(),
            stepper.get_state(),
            stepper.steps[slots],
        )
        self._observations[slots, steps] = observation[slots]
        self._states[slots, steps, : state.shape[1]] = state[slots]
        return observation

    def write_step(self, slots: np.ndarray, action: np.ndarray, reward: np.ndarray) -> None:
        where = slots, self._stepper.steps[slots] - 1
        self._actions[where], self._rewards[where] = action[slots], reward[slots]
        if self._stepper.task.success_steps is not None:
            self.goal_steps += self._stepper.simulator.report()["at_goal"]

    def cut(self, slot: int, start: Start, terminated: bool, diverged: bool) -> Episode:
        length, body = self._stepper.steps[slot], self._stepper.starting_bodies[slot]
        states = self._states[slot, : length + 1, : self._stepper.state_size(body)].copy()
        fault = f"it diverged at step {length}" if diverged else ""
        if body.split == CUSTOM:  # The scored bodies' physics is the task's definition.
            fault = fault or body.task.fault(body, states)
        return Episode(
            start,
            body,
            states,
            self._observations[slot, : length + 1].copy(),
            self._actions[slot, :length].copy(),
            self._rewards[slot, :length].copy(),
            terminated,
            int(self.goal_steps[slot]),
            fault,
        )
