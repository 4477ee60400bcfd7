"""The environments beside Gymnasium's, envpool's, and MuJoCo with nothing around it."""

import importlib.util
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, islice
from typing import Any

import gymnasium
import mujoco
import numpy as np
from mujoco.rollout import Rollout

from dadp_bench.envs.domains import get_suite, shared_model
from dadp_bench.envs.registry import env_id
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.plugins import make_agent
from dadp_bench.protocol.episodes import Episode, Start, run_episodes
from dadp_bench.speed.timing import Comparison, interleave, per_second

SLOTS = 64
STEPS = 100
"""Vector steps in one timed run."""
SINGLE_STEPS = 2000
RESETS = 2000


def random_actions(task: str, *shape: int) -> np.ndarray:
    size = (*shape, get_suite(task).task.action_size)
    return np.random.default_rng(0).uniform(-1, 1, size).astype(np.float32)


def step_through(env: Any, actions: np.ndarray) -> None:
    for action in actions:
        env.step(action)


def bare_physics(pieces: Sequence[tuple[Episode, int]], threads: int) -> Callable[[], object]:
    """One `mujoco.rollout` call that retraces `STEPS` steps of each episode, from the given step."""
    models = [shared_model(episode.start.domain) for episode, _ in pieces]
    skip = get_suite(pieces[0][0].start.domain.task).task.frame_skip
    states = np.array([[0.0, *episode.states[at]] for episode, at in pieces])  # Time comes first.
    actions = np.array([episode.actions[at : at + STEPS] for episode, at in pieces], np.float64)
    controls = actions.repeat(skip, axis=1)
    output = np.empty((*controls.shape[:2], states.shape[1]))
    pool = Rollout(nthread=threads if threads > 1 else 0)
    data = [mujoco.MjData(models[0]) for _ in range(threads)]
    return partial(
        pool.rollout,
        models,
        data,
        states,
        controls,
        skip_checks=True,
        nstep=STEPS * skip,
        state=output,
    )


def against_peers(task: str, threads: int, rounds: int) -> Iterator[Comparison]:
    """Random actions and automatic resets, for all alike. The peers run the stock body."""
    stock = get_suite(task).task.stock_id
    with ExitStack() as stack:
        envs = {
            "ours": gymnasium.make_vec(env_id(task, "IID"), SLOTS, num_threads=threads),
            "SyncVectorEnv": gymnasium.make_vec(stock, SLOTS, "sync"),
            "AsyncVectorEnv": gymnasium.make_vec(stock, SLOTS, "async"),
        }
        if importlib.util.find_spec("envpool"):
            import envpool

            envs["envpool"] = envpool.make_gymnasium(stock, num_envs=SLOTS, num_threads=threads)
        for env in envs.values():
            stack.enter_context(closing(env)).reset()
        actions = random_actions(task, STEPS, SLOTS)
        seconds = interleave([partial(step_through, env, actions) for env in envs.values()], rounds)
    rates = {name: per_second(STEPS * SLOTS, own) for name, own in zip(envs, seconds, strict=True)}
    ours, targets = rates.pop("ours"), {"SyncVectorEnv": 2.5, "AsyncVectorEnv": 1, "envpool": 1.15}
    for name, theirs in rates.items():
        yield Comparison(
            "vector steps/s, random actions", ours, name, theirs, at_least=targets[name]
        )


def against_limit(task: str, threads: int, rounds: int) -> Iterator[Comparison]:
    """Both sides retrace the same expert episodes, so they simulate the very same states."""
    domains = islice(cycle(get_suite(task).splits["IID"]), SLOTS)
    starts = [Start(domain, index, "speed") for index, domain in enumerate(domains)]
    played = run_episodes(make_agent("expert", task), starts, threads=threads)
    episodes = list(islice(cycle(one for one in played if len(one.actions) >= STEPS), SLOTS))
    pieces = [(episode, (len(episode.actions) - STEPS) // 2) for episode in episodes]
    env = DomainVectorEnv(
        SLOTS, task, domain=[one.start.domain for one in episodes], num_threads=threads
    )
    states = np.array([episode.states[at] for episode, at in pieces])
    actions = np.stack([episode.actions[at : at + STEPS] for episode, at in pieces], axis=1)

    def retrace() -> None:
        env.reset()
        env.set_state(states)
        step_through(env, actions)

    seconds = interleave([retrace, bare_physics(pieces, threads)], rounds)
    ours, limit = (per_second(STEPS * SLOTS, own) for own in seconds)
    yield Comparison(
        "vector steps/s, expert gaits", ours, "one mujoco.rollout", limit, at_least=0.85
    )


def single_environment(task: str, threads: int, rounds: int) -> Iterator[Comparison]:
    suite, actions = get_suite(task), random_actions(task, SINGLE_STEPS)
    ours, stock = gymnasium.make(env_id(task, "IID")), gymnasium.make(suite.task.stock_id)

    def play(env: gymnasium.Env[Any, Any]) -> None:
        env.reset(seed=0)
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()

    def reset_among(count: int) -> None:
        for index in range(RESETS):
            ours.reset(options={"domain": index % count})

    domains = len(suite.splits["IID"])
    reset_among(domains)  # A body is compiled on its first use.
    contenders = [partial(play, ours), partial(play, stock)]
    seconds = interleave(
        [*contenders, partial(reset_among, domains), partial(reset_among, 1)], rounds
    )
    rates = [per_second(SINGLE_STEPS, own) for own in seconds[:2]]
    changing, plain = ([1e6 * one / RESETS for one in own] for own in seconds[2:])
    yield Comparison("gym.make steps/s", rates[0], suite.task.stock_id, rates[1], at_least=1)
    yield Comparison(
        "microseconds a reset to another body", changing, "a plain reset", plain, at_most=2
    )
