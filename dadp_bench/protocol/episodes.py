"""Running an agent through a fixed list of episodes."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium.utils import seeding

from dadp_bench.core.domain import CUSTOM, Domain
from dadp_bench.envs.contract import working_task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.plumbing.errors import AgentError, DivergenceError, InputError
from dadp_bench.plumbing.threads import usable_cores
from dadp_bench.protocol.agent import Agent, ContextAgent, PrivilegedAgent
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
) -> Iterator[Episode]:
    """Yield every episode of `starts` as it ends. A slot that finishes takes the next one.

    `on_steps` is told of progress, in which an episode that ends early counts as a whole horizon.
    An episode with a fault is an error, unless it is on a custom body and `keep_faults` is set.
    """
    if not 1 <= slots <= MAX_SLOTS:
        raise InputError(f"Ask for 1 to {MAX_SLOTS} slots, not {slots}.")
    task, jobs = working_task(starts[0].domain.task), _jobs(agent, starts)
    size = math.ceil(len(jobs) / math.ceil(len(jobs) / slots))  # Equal rounds idle least.
    stepper = Stepper(task, size, min(usable_cores(threads), size))
    tape = _Tape(stepper, max(stepper.state_size(start.domain) for start in starts))
    queues: list[deque[Start]] = [deque() for _ in range(size)]
    current: list[Any] = [None] * size  # Each slot's Start, or None when it has no more.
    shown = np.arange(size)  # The slots in the agent's batch.
    reward, ended = np.zeros(size), np.ones(size, bool)
    action = np.zeros((size, task.action_size), np.float32)
    noise = np.random.default_rng(derive_seed("noise", seed))
    agent.reset(size, seed)

    def reveal(slots: Sequence[int]) -> None:
        for slot in slots if isinstance(agent, PrivilegedAgent) else ():
            agent.reveal_body(int(shown.searchsorted(slot)), stepper.bodies[slot].parameters)  # type: ignore[attr-defined]

    while True:
        first = np.zeros(size, bool)
        if ended.any():
            for slot in np.flatnonzero(ended).tolist():
                start = _next_start(agent, int(shown.searchsorted(slot)), queues[slot], jobs)
                current[slot], first[slot] = start, start is not None
                if start is not None:
                    stepper.start(slot, start.domain, seeding.np_random(start.seed)[0])
                    reveal([slot])
            busy = np.array([start is not None for start in current])
            if not busy.any():
                return
            stepper.simulator.settle(np.flatnonzero(first))
            reward[ended], tape.goal_steps[ended] = 0.0, 0
            observation = tape.write_arrival(np.flatnonzero(first))
            if hasattr(agent, "keep_slots") and not busy[shown].all():
                agent.keep_slots(busy[shown])
                shown = shown[busy[shown]]
            running = np.flatnonzero(busy)

        answer = agent.act(observation[shown], reward[shown], first[shown])
        action[shown] = checked_actions(answer, task.action_size, busy[shown], stepper.steps[shown])
        if action_noise:
            np.clip(action + noise.normal(0, action_noise, action.shape), -1, 1, out=action)
        reward, terminated, diverged = stepper.step(action, busy)
        reward = np.where(busy, reward, 0.0)
        tape.write_step(running, action, reward)
        observation = tape.write_arrival(running)
        reveal(stepper.just_changed)
        ended = busy & (terminated | (stepper.steps >= task.horizon))
        ended[diverged] = True
        on_steps(len(running) + int((task.horizon - stepper.steps[ended]).sum()))
        for slot in np.flatnonzero(ended).tolist():
            episode = tape.cut(slot, current[slot], bool(terminated[slot]), slot in diverged)
            if episode.fault and not (keep_faults and episode.body.split == CUSTOM):
                raise DivergenceError(
                    f"The {task.name} simulation is unsound on the body {episode.body.parameters}: "
                    f"{episode.fault}. Use less extreme parameters."
                )
            if isinstance(agent, ContextAgent):
                last = observation[slot].copy(), float(reward[slot]), episode.terminated
                agent.episode_ended(int(shown.searchsorted(slot)), *last)
            yield episode


def _jobs(agent: Agent, starts: Sequence[Start]) -> deque[list[Start]]:
    """Runs of episodes that share a slot, shuffled by a seed that the agent is never given."""
    grouped: dict[object, list[Start]] = {}
    for position, start in enumerate(starts):
        key = start.domain if isinstance(agent, ContextAgent) else position
        grouped.setdefault(key, []).append(start)
    jobs = list(grouped.values())
    order = np.random.default_rng([start.seed for start in starts]).permutation(len(jobs))
    return deque(jobs[position] for position in order)


def _next_start(
    agent: Agent, position: int, queue: deque[Start], jobs: deque[list[Start]]
) -> Start | None:
    if not queue:
        if not jobs:
            return None
        queue.extend(jobs.popleft())
        if isinstance(agent, ContextAgent):
            agent.change_body(position)
    return queue.popleft()


def checked_actions(answer: Any, width: int, busy: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """The agent's answer as clipped actions, or an error that tells it what was wrong."""
    shape = len(busy), width
    try:
        actions = np.asarray(answer, np.float64)
    except (TypeError, ValueError, RuntimeError):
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
            stepper.simulator.observe(),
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
