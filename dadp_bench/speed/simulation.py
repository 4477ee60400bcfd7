"""The environments beside Gymnasium's and envpool's."""

import importlib.util
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import gymnasium
import numpy as np

from dadp_bench.core.registry import env_id
from dadp_bench.core.task import Task
from dadp_bench.players.resolve import make_agent
from dadp_bench.protocol.agent import Agent
from dadp_bench.speed.timing import Comparison, interleave, per_second

SLOTS = 64
STEPS = 100
"""Vector steps in one timed run."""
SINGLE_STEPS = 2000
RESETS = 2000


def random_actions(task: Task, *shape: int) -> np.ndarray:
    size = (*shape, task.action_size)
    return np.random.default_rng(0).uniform(-1, 1, size).astype(np.float32)


def training_id(task: Task) -> str:
    return env_id(task.name, task.training.name, task.card.version)


def step_through(env: Any, actions: np.ndarray) -> None:
    for action in actions:
        env.step(action)


def best_player(task: Task) -> Agent:
    return make_agent("expert" if task.has_experts else "random", task)


def against_peers(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    """Random actions and automatic resets, for all alike. The peers run the stock body."""
    if not (stock := task.stock_id):
        return
    runs = ":" not in stock  # It is one of Gymnasium's own, which envpool has too.
    with ExitStack() as stack:
        envs = {
            "ours": gymnasium.make_vec(training_id(task), SLOTS, num_threads=threads),
            "SyncVectorEnv": gymnasium.make_vec(stock, SLOTS, "sync"),
            "AsyncVectorEnv": gymnasium.make_vec(stock, SLOTS, "async"),
        }
        if runs and importlib.util.find_spec("envpool"):
            import envpool

            envs["envpool"] = envpool.make_gymnasium(stock, num_envs=SLOTS, num_threads=threads)
        for env in envs.values():
            stack.enter_context(closing(env)).reset()
        actions = random_actions(task, STEPS, SLOTS)
        seconds = interleave([partial(step_through, env, actions) for env in envs.values()], rounds)
    rates = {name: per_second(STEPS * SLOTS, own) for name, own in zip(envs, seconds, strict=True)}
    ours = rates.pop("ours")
    targets = {"SyncVectorEnv": 2.5 if runs else 1, "AsyncVectorEnv": 1, "envpool": 1.15}
    for name, theirs in rates.items():
        yield Comparison(
            "vector steps/s, random actions", ours, name, theirs, at_least=targets[name]
        )


def single_environment(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    if not task.stock_id:
        return
    actions = random_actions(task, SINGLE_STEPS)
    ours, stock = gymnasium.make(training_id(task)), gymnasium.make(task.stock_id)

    def play(env: gymnasium.Env[Any, Any]) -> None:
        env.reset(seed=0)
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()

    def reset_among(count: int) -> None:
        for index in range(RESETS):
            ours.reset(options={"domain": index % count})

    domains = len(task.training.domains)
    reset_among(domains)  # A body is compiled on its first use.
    contenders = [partial(play, ours), partial(play, stock)]
    seconds = interleave(
        [*contenders, partial(reset_among, domains), partial(reset_among, 1)], rounds
    )
    rates = [per_second(SINGLE_STEPS, own) for own in seconds[:2]]
    changing, plain = ([1e6 * one / RESETS for one in own] for own in seconds[2:])
    yield Comparison("gym.make steps/s", rates[0], task.stock_id, rates[1], at_least=1)
    yield Comparison(
        "microseconds a reset to another body", changing, "a plain reset", plain, at_most=2
    )
