"""The environments beside Gymnasium's, envpool's, and MuJoCo with nothing around it."""

import importlib.util
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, islice
from statistics import median_low
from typing import Any

import gymnasium
import mujoco
import numpy as np
from mujoco.rollout import Rollout

from dadp_bench.core.registry import env_id
from dadp_bench.core.task import Task
from dadp_bench.envs.mujoco.task import MujocoTask
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.plugins import make_agent
from dadp_bench.protocol.agent import Agent
from dadp_bench.protocol.episodes import Episode, run_episodes
from dadp_bench.protocol.starts import Start
from dadp_bench.speed.timing import Comparison, interleave, per_second

SLOTS = 64
STEPS = 100
"""Vector steps in one timed run."""
SINGLE_STEPS = 2000
RESETS = 2000


def random_actions(task: Task, *shape: int) -> np.ndarray:
    size = (*shape, task.action_size)
    return np.random.default_rng(0).uniform(-1, 1, size).astype(np.float32)


def _training_id(task: Task) -> str:
    return env_id(task.name, task.training.name, task.card.version)


def step_through(env: Any, actions: np.ndarray) -> None:
    for action in actions:
        env.step(action)


def best_player(task: Task) -> Agent:
    return make_agent("expert" if task.has_experts else "random", task)


def bare_physics(
    pieces: Sequence[tuple[Episode, int]], steps: int, threads: int
) -> Callable[[], object]:
    """One `mujoco.rollout` call that retraces `steps` steps of each episode from a given step."""
    task = pieces[0][0].body.task
    assert isinstance(task, MujocoTask)
    models = [task.model(episode.body) for episode, _ in pieces]
    states = np.array([[0.0, *episode.states[at]] for episode, at in pieces])  # Time comes first.
    states, scenes = np.split(states, [1 + models[0].nq + models[0].nv], axis=1)
    actions = np.array([episode.actions[at : at + steps] for episode, at in pieces], np.float64)
    inputs = task.controls(actions), scenes[:, None].repeat(steps, axis=1)
    controls = np.concatenate(inputs, axis=2).repeat(task.frame_skip, axis=1)
    return partial(
        Rollout(nthread=threads if threads > 1 else 0).rollout,
        models,
        [mujoco.MjData(models[0]) for _ in range(threads)],
        np.ascontiguousarray(states),
        controls,
        control_spec=int(mujoco.mjtState.mjSTATE_CTRL) | int(mujoco.mjtState.mjSTATE_MOCAP_POS),
        skip_checks=True,
        nstep=controls.shape[1],
        state=np.empty((*controls.shape[:2], states.shape[1])),
    )


def against_peers(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    """Random actions and automatic resets, for all alike. The peers run the stock body."""
    if not (stock := task.stock_id):
        return
    runs = ":" not in stock  # It is one of Gymnasium's own, which envpool has too.
    with ExitStack() as stack:
        envs = {
            "ours": gymnasium.make_vec(_training_id(task), SLOTS, num_threads=threads),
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


def against_limit(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    """Both sides retrace the same episodes, so they simulate the very same states."""
    if not isinstance(task, MujocoTask):
        return
    domains = islice(cycle(task.training.domains), SLOTS)
    starts = [Start(domain, index, "speed") for index, domain in enumerate(domains)]
    played = list(run_episodes(best_player(task), starts, threads=threads))
    steps = min(STEPS, median_low(len(episode.actions) for episode in played) - 1)
    episodes = list(islice(cycle(one for one in played if len(one.actions) > steps), SLOTS))
    pieces = [(episode, (len(episode.actions) - steps) // 2) for episode in episodes]
    bodies = [episode.start.domain for episode in episodes]
    env = DomainVectorEnv(SLOTS, task, domain=bodies, max_episode_steps=-1, num_threads=threads)
    env.reset()
    states = np.array([episode.states[at] for episode, at in pieces])
    actions = np.stack([episode.actions[at : at + steps] for episode, at in pieces], axis=1)

    def retrace() -> None:
        env.set_state(states)
        step_through(env, actions)

    seconds = interleave([retrace, bare_physics(pieces, steps, threads)], rounds)
    ours, limit = (per_second(steps * SLOTS, own) for own in seconds)
    yield Comparison("vector steps/s, retraced", ours, "one mujoco.rollout", limit, at_least=0.85)


def single_environment(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    if not task.stock_id:
        return
    actions = random_actions(task, SINGLE_STEPS)
    ours, stock = gymnasium.make(_training_id(task)), gymnasium.make(task.stock_id)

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
