"""The vector environment beside MuJoCo with nothing around it, over the very same states."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from statistics import median_low

import gymnasium
import mujoco
import numpy as np
from mujoco.rollout import Rollout

from dadp_bench.core.domain import Domain
from dadp_bench.core.parameter import ACTION_DELAY
from dadp_bench.core.task import Task
from dadp_bench.envs.mujoco.task import MOTOR_STRENGTH, MujocoTask
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.protocol.episodes import Episode, run_episodes
from dadp_bench.protocol.starts import Start
from dadp_bench.speed.simulation import SLOTS, STEPS, best_player, step_through, training_id
from dadp_bench.speed.timing import Comparison, interleave, per_second

MOST_EXTRA = 1.05
INPUTS = sum(
    int(getattr(mujoco.mjtState, f"mjSTATE_{part}")) for part in ("CTRL", "MOCAP_POS", "USERDATA")
)
SINGLE_PIECES = 16


def _physical_states(pieces: Sequence[tuple[Episode, int]]) -> np.ndarray:
    """Without the step count that a body with changes adds."""
    size = pieces[0][0].body.task.simulator(None).read().shape[-1]
    return np.array([episode.states[at, :size] for episode, at in pieces])


def _received(episode: Episode, at: int, steps: int) -> np.ndarray:
    """The actions as the motors got them."""
    actions, wiring = episode.actions[at : at + steps], episode.body.after(at).wiring
    return wiring.applied(actions) if wiring else actions


def bare_physics(
    pieces: Sequence[tuple[Episode, int]], steps: int, threads: int
) -> Callable[[], object]:
    """One `mujoco.rollout` call that retraces `steps` steps of each episode from a given step."""
    task = pieces[0][0].body.task
    assert isinstance(task, MujocoTask)
    models = [task.model(episode.body.after(at)) for episode, at in pieces]
    states = np.insert(_physical_states(pieces), 0, 0.0, axis=1)  # Time comes first.
    states, scenes = np.split(states, [1 + models[0].nq + models[0].nv], axis=1)
    actions = np.array([_received(episode, at, steps) for episode, at in pieces], np.float64)
    inputs = task.controls(actions), scenes[:, None].repeat(steps, axis=1)
    controls = np.concatenate(inputs, axis=2).repeat(task.frame_skip, axis=1)
    return partial(
        Rollout(nthread=threads if threads > 1 else 0).rollout,
        models,
        [mujoco.MjData(models[0]) for _ in range(threads)],
        np.ascontiguousarray(states),
        controls,
        control_spec=INPUTS,
        skip_checks=True,
        nstep=controls.shape[1],
        state=np.empty((*controls.shape[:2], states.shape[1])),
    )


def _retracing(
    bodies: Sequence[Domain], states: np.ndarray, actions: np.ndarray, threads: int
) -> Callable[[], np.ndarray]:
    """A call that steps through `actions` (T, N, A), and returns the last states."""
    env = DomainVectorEnv(
        SLOTS, bodies[0].task, domain=bodies, max_episode_steps=-1, num_threads=threads
    )
    env.reset()

    def retrace() -> np.ndarray:
        env.set_state(states)
        step_through(env, actions)
        return env.get_state()

    retrace()  # A body is compiled on its first use.
    return retrace


def retracings(
    pieces: Sequence[tuple[Episode, int]], steps: int, threads: int
) -> dict[str, Callable[[], np.ndarray]]:
    """The same motion as it was played, and with each feature that must cost little."""
    bodies = [episode.body.after(at) for episode, at in pieces]
    task, states = bodies[0].task, _physical_states(pieces)
    actions = np.stack([episode.actions[at : at + steps + 1] for episode, at in pieces], axis=1)
    counted = np.column_stack((states, np.zeros(SLOTS)))  # These states end with a step count.
    delayed = [replace(one, values=(*one.values, (ACTION_DELAY.name, 1))) for one in bodies]
    # One change in an episode, to a value that the body has already.
    change, moments = ((MOTOR_STRENGTH.name, 1.0),), np.linspace(1, task.horizon - 1, SLOTS)
    changing = [
        replace(one, changes=((int(at), change),)) for one, at in zip(bodies, moments, strict=True)
    ]
    variants = {
        "plain": (bodies, states, actions[:-1]),
        "delay": (delayed, np.column_stack((counted, actions[0])), actions[1:]),
        "changes": (changing, counted, actions[:-1]),
    }
    if lender := task.lender():
        signs = np.array([task.expert_signs(one.parameters) for one in bodies])
        variants["original"] = [lender] * SLOTS, states, actions[:-1] * signs
    return {name: _retracing(*variant, threads) for name, variant in variants.items()}


def single_retracing(pieces: Sequence[tuple[Episode, int]], steps: int) -> Callable[[], object]:
    """The same motion in environments from `gym.make`, one after another."""
    name = training_id(pieces[0][0].body.task)
    envs = [gymnasium.make(name, -1, domain=episode.body.after(at)) for episode, at in pieces]
    starts = _physical_states(pieces)

    def retrace() -> None:
        for env, state, (episode, at) in zip(envs, starts, pieces, strict=True):
            env.unwrapped.set_state(state)  # type: ignore[attr-defined]
            step_through(env, episode.actions[at : at + steps])

    for env in envs:
        env.reset(seed=0)
    retrace()  # Gymnasium checks an environment's first step.
    return retrace


def played_pieces(task: Task, threads: int) -> tuple[list[tuple[Episode, int]], int]:
    """For each slot, an episode and the step at which its middle begins; and that part's steps."""
    domains = islice(cycle(task.training.domains), SLOTS)
    starts = [Start(domain, index, "speed") for index, domain in enumerate(domains)]
    played = list(run_episodes(best_player(task), starts, threads=threads))
    steps = min(STEPS, median_low(len(episode.actions) for episode in played) - 1)
    episodes = islice(cycle(one for one in played if len(one.actions) > steps), SLOTS)
    return [(episode, (len(episode.actions) - steps) // 2) for episode in episodes], steps


def against_limit(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    if not isinstance(task, MujocoTask):
        return
    pieces, steps = played_pieces(task, threads)
    runs = retracings(pieces, steps, threads) | {"bare": bare_physics(pieces, steps, threads)}
    seconds = dict(zip(runs, interleave([*runs.values()], rounds), strict=True))
    ours, limit = (per_second(steps * SLOTS, seconds[name]) for name in ("plain", "bare"))
    yield Comparison("vector steps/s, retraced", ours, "one mujoco.rollout", limit, at_least=0.92)
    for measure, own, beside, other in (
        ("seconds with a delay", "delay", "without", "plain"),
        ("seconds with changes", "changes", "without", "plain"),
        ("seconds rewired", "plain", "the original task", "original"),
    ):
        if other in seconds:
            yield Comparison(measure, seconds[own], beside, seconds[other], at_most=MOST_EXTRA)
    if not task.stock_id:  # The others are timed against their stock twins.
        few = pieces[:SINGLE_PIECES]
        both = interleave([single_retracing(few, steps), bare_physics(few, steps, 1)], rounds)
        ours, limit = (per_second(steps * len(few), own) for own in both)
        yield Comparison("gym.make steps/s, retraced", ours, "one thread", limit, at_least=0.9)
