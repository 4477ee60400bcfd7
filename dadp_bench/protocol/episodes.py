"""Running an agent through a fixed list of episodes on the vector environment."""

import hashlib
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode

from dadp_bench.envs.domains import Domain, get_suite
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.errors import AgentError, InputError
from dadp_bench.protocol.agent import Agent, ContextAgent, PrivilegedAgent

DEFAULT_SLOTS = 256
MAX_SLOTS = 4096
GOAL_STEPS = 25
"""An Adroit episode succeeds if more of its steps than this end at the goal, as in ODRL."""


def derive_seed(*parts: object) -> int:
    """A 63-bit seed that depends on `parts` alone, in any process and on any machine."""
    digest = hashlib.sha256("/".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> 1


@dataclass(frozen=True)
class Start:
    """One episode to run. Scoring, selection, references and data each use their own `stream`."""

    domain: Domain
    episode: int
    stream: str

    @property
    def seed(self) -> int:
        domain = self.domain
        return derive_seed(self.stream, domain.task, domain.split, domain.index, self.episode)


def starts_for(domains: Iterable[Domain], episodes: int, stream: str) -> list[Start]:
    return [Start(domain, episode, stream) for domain in domains for episode in range(episodes)]


@dataclass(frozen=True)
class Episode:
    start: Start
    states: np.ndarray  # (T + 1, state size)
    observations: np.ndarray  # (T + 1, S)
    actions: np.ndarray  # (T, A), as executed
    rewards: np.ndarray  # (T,)
    terminated: bool
    goal_steps: int = 0

    @property
    def success(self) -> bool:
        return self.goal_steps > GOAL_STEPS

    @property
    def total(self) -> float:
        return float(self.rewards.sum())


def run_episodes(
    agent: Agent,
    starts: Sequence[Start],
    *,
    seed: int = 0,
    slots: int = DEFAULT_SLOTS,
    threads: int | None = None,
    action_noise: float = 0.0,
    on_steps: Callable[[int], object] = lambda steps: None,
) -> Iterator[Episode]:
    """Yield every episode of `starts` as it ends. A slot that finishes takes the next one.

    `on_steps` is told of progress, in which an episode that ends early counts as a whole horizon.
    """
    if not isinstance(agent, Agent):
        raise AgentError(
            f"{type(agent).__name__} is not an agent: it needs the methods "
            "reset(batch_size, seed) and act(obs, reward, first)."
        )
    if not 1 <= slots <= MAX_SLOTS:
        raise InputError(f"Ask for 1 to {MAX_SLOTS} slots, not {slots}.")
    jobs = _jobs(agent, starts, seed)
    size = math.ceil(len(jobs) / math.ceil(len(jobs) / slots))  # Equal rounds idle least.
    suite = get_suite(starts[0].domain.task)
    env = DomainVectorEnv(
        size, suite.task.name, autoreset_mode=AutoresetMode.DISABLED, num_threads=threads
    )
    tape = _Tape(env, suite.horizon)
    queues: list[deque[Start]] = [deque() for _ in range(size)]
    current: list[Any] = [None] * size  # Each slot's Start, or None when it has no more.
    shown = np.arange(size)  # The slots in the agent's batch.
    reward, ended = np.zeros(size), np.ones(size, bool)
    action = np.zeros((size, suite.task.action_size), np.float32)
    noise = np.random.default_rng(derive_seed("noise", seed))
    agent.reset(size, seed)

    while True:
        first = np.zeros(size, bool)
        if ended.any():
            for slot in np.flatnonzero(ended).tolist():
                current[slot] = _next_start(
                    agent, int(shown.searchsorted(slot)), queues[slot], jobs
                )
            busy = np.array([start is not None for start in current])
            if not busy.any():
                return
            first = ended & busy
            observation = _reset(env, current, first)
            reward[ended], tape.lengths[ended], tape.goal_steps[ended] = 0.0, 0, 0
            tape.write_arrival(np.flatnonzero(first), observation, env.get_state())
            if hasattr(agent, "keep_slots") and not busy[shown].all():
                agent.keep_slots(busy[shown])
                shown = shown[busy[shown]]
            running = np.flatnonzero(busy)

        answer = agent.act(observation[shown], reward[shown], first[shown])
        action[shown] = _checked(answer, action.shape[1], busy[shown], tape.lengths[shown])
        if action_noise:
            np.clip(action + noise.normal(0, action_noise, action.shape), -1, 1, out=action)
        observation, reward, terminated, truncated, info = env.step(action)
        tape.goal_steps += info.get("at_goal", 0)
        tape.write_step(running, action, reward)
        tape.write_arrival(running, observation, env.get_state())
        ended = terminated | truncated
        on_steps(len(running) + int((suite.horizon - tape.lengths[ended]).sum()))
        for slot in np.flatnonzero(ended).tolist():
            yield tape.cut(slot, current[slot], bool(terminated[slot]))


def _jobs(agent: Agent, starts: Sequence[Start], seed: int) -> deque[list[Start]]:
    """Runs of episodes that share a slot, shuffled so that a slot's number tells nothing."""
    grouped: dict[object, list[Start]] = {}
    for position, start in enumerate(starts):
        key = start.domain if isinstance(agent, ContextAgent) else position
        grouped.setdefault(key, []).append(start)
    jobs = list(grouped.values())
    order = np.random.default_rng(derive_seed("order", seed)).permutation(len(jobs))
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
    start = queue.popleft()
    if isinstance(agent, PrivilegedAgent):
        agent.reveal_body(position, start.domain.parameters)
    return start


def _reset(env: DomainVectorEnv, current: list[Any], mask: np.ndarray) -> np.ndarray:
    starts = [start if fresh else None for start, fresh in zip(current, mask.tolist(), strict=True)]
    options = {"domain": [start and start.domain for start in starts], "reset_mask": mask}
    return env.reset(seed=[start and start.seed for start in starts], options=options)[0]


def _checked(answer: Any, width: int, busy: np.ndarray, steps: np.ndarray) -> np.ndarray:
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

    def __init__(self, env: DomainVectorEnv, horizon: int) -> None:
        size, task = env.num_envs, env.task
        self.lengths, self.goal_steps = np.zeros((2, size), np.int64)
        self._states = np.empty((size, horizon + 1, env.get_state().shape[1]))
        self._observations = np.empty((size, horizon + 1, task.observation_size), np.float32)
        self._actions = np.empty((size, horizon, task.action_size), np.float32)
        self._rewards = np.empty((size, horizon))

    def write_arrival(self, slots: np.ndarray, observation: np.ndarray, state: np.ndarray) -> None:
        where = slots, self.lengths[slots]
        self._observations[where], self._states[where] = observation[slots], state[slots]

    def write_step(self, slots: np.ndarray, action: np.ndarray, reward: np.ndarray) -> None:
        where = slots, self.lengths[slots]
        self._actions[where], self._rewards[where] = action[slots], reward[slots]
        self.lengths[slots] += 1

    def cut(self, slot: int, start: Start, terminated: bool) -> Episode:
        length = self.lengths[slot]
        return Episode(
            start,
            self._states[slot, : length + 1].copy(),
            self._observations[slot, : length + 1].copy(),
            self._actions[slot, :length].copy(),
            self._rewards[slot, :length].copy(),
            terminated,
            int(self.goal_steps[slot]),
        )
