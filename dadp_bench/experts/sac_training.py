"""One resumable SAC run on a set of bodies, from scratch or from a parent run."""

import time
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from gymnasium.vector import AutoresetMode

from dadp_bench.core.bodies import draw_for_training
from dadp_bench.core.domain import Domain
from dadp_bench.core.parameter import features
from dadp_bench.core.task import Task
from dadp_bench.envs.vector import DomainVectorEnv, DraftVectorEnv
from dadp_bench.experts.recipe import Stage
from dadp_bench.experts.replay import NStepWindow, Replay
from dadp_bench.experts.sac import Sac
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import read_arrays, write_arrays

if TYPE_CHECKING:
    from dadp_bench.experts.trainer import ExpertTrainer

BATCH = 256
N_STEP = 3
REWARD_SCALE = 0.1
RANDOM_STEPS = 200
"""Vector steps of uniform actions at the start of a run without a parent."""
WARM_ROWS = 10_000
SAVE_SECONDS = 60
BLIND = 6e4
"""The scale of an input that is to be ignored: about the most that float16 holds."""


def known_bodies(task: Task, draws: int = 0) -> list[Domain]:
    """The scored bodies, then draws from the training ranges. A replay's rows hold their places."""
    rng = np.random.default_rng(0)
    return task.scored + [draw_for_training(task, rng) for _ in range(draws)]


def body_features(task: Task, domains: list[Domain]) -> np.ndarray:
    """Each body's varied parameters, on a scale where the training ranges span [-1, 1]."""
    varied = [task.known[name] for name in task.ranges]
    ends = [{name: bounds[end] for name, bounds in task.ranges.items()} for end in (0, 1)]
    low, high = features(varied, ends)
    values = features(varied, [domain.parameters for domain in domains])
    return (2 * values - low - high) / np.where(high > low, high - low, 1)


def saved_arrays(path: Path) -> dict[str, np.ndarray]:
    """Of a run that has finished."""
    if (saved := read_arrays(path)) is None:
        raise InputError(
            f"{path} is missing or damaged. Delete its body's .json file, and run again."
        )
    return saved[0]


def make_sac(
    trainer: ExpertTrainer,
    saved: dict[str, np.ndarray] | None,
    known: list[Domain],
    seed: int = 0,
) -> Sac:
    """The learner that was saved, or a fresh one."""
    task, hints = trainer.task, len(trainer.hints)
    sizes = hints + task.observation_size, task.action_size
    sac = Sac(*sizes, body_features(task, known), np.random.default_rng(seed), hints)
    for name, array in sac.arrays().items() if saved else ():
        array[:] = saved[name]  # type: ignore[index]
    return sac


class SacTraining:
    """SAC on `bodies` (positions in `task.scored`) and on `draws` more, saved to `path`."""

    def __init__(
        self,
        trainer: ExpertTrainer,
        bodies: list[int],
        stage: Stage,
        path: Path,
        parent: Path | None,
        draws: int = 0,
    ) -> None:
        self._known, self._draws = known_bodies(trainer.task, draws), draws
        bodies = [*bodies, *range(len(trainer.task.scored), len(self._known))]
        self.trainer, self.bodies, self.stage, self.path = trainer, bodies, stage, path
        self._from_scratch = parent is None
        self._seed = zlib.crc32(path.stem.encode())
        own = read_arrays(path)
        saved = own[0] if own else saved_arrays(parent) if parent else None
        self.sac = make_sac(trainer, saved, self._known, self._seed)
        self.replay = Replay(stage.capacity, len(self.sac.mean), trainer.task.action_size)
        self.step = int(own[0]["step"][0]) if own else 0
        self.recent: list[tuple[float, bool]] = []
        """Return and fall of each training episode that ended since the caller last cleared it."""
        if saved:
            self.replay.add(saved["replay"][np.isin(saved["replay"][:, -1], bodies)])

    def save(self) -> None:
        progress = {"replay": self.replay.oldest_first(), "step": np.array([self.step])}
        write_arrays(self.path, self.sac.arrays() | progress)

    def steps(self) -> Iterator[int]:
        """Train to the stage's end, yielding after each vector step. Resuming restarts episodes."""
        if self.step < self.stage.steps:
            with ThreadPoolExecutor(1) as physics:
                yield from self._steps(physics)

    def _steps(self, physics: ThreadPoolExecutor) -> Iterator[int]:
        stage, task = self.stage, self.trainer.task
        rng = self.sac.rng = np.random.default_rng([self._seed, self.step])
        bodies = np.resize(self.bodies, stage.slots)
        env = (DraftVectorEnv if stage.draft else DomainVectorEnv)(
            stage.slots,
            task,
            domain=[self._known[body] for body in bodies],
            autoreset_mode=AutoresetMode.DISABLED,
            num_threads=1,
        )
        observation, _ = env.reset(seed=int(rng.integers(2**31)))
        window = NStepWindow(N_STEP, stage.discount, bodies)
        disturbances = (
            stage.disturbance * (np.arange(stage.slots) >= stage.calm * stage.slots)[:, None]
        )
        returns, saved_at = np.zeros(stage.slots), time.monotonic()
        while self.step < stage.steps:
            hinted = self._with_hints(env, observation)
            if self._from_scratch and self.step < RANDOM_STEPS:
                action = rng.uniform(-1, 1, (stage.slots, task.action_size))
            else:
                action = self.sac.sample(self.sac.features(hinted, window.bodies)).action
            executed = action + rng.normal(0, disturbances, action.shape)
            simulating = physics.submit(env.step, executed)  # On a spare core, if there is one.
            if len(self.replay) >= min(WARM_ROWS, stage.capacity):
                self._learn(rng)
            reached, reward, terminated, truncated, _ = simulating.result()
            if stage.ends_at_fall:
                terminated = terminated | self.trainer.fallen(reached)
            ended = terminated | truncated
            if stage.restart_every:
                ended |= (self.step + 1) % stage.restart_every == 0
            shaped = REWARD_SCALE * self.trainer.reward(stage, observation, reached, reward)
            rows = window.push(
                hinted, action, shaped, self._with_hints(env, reached), terminated, ended
            )
            if rows is not None:
                self.replay.add(rows)
            returns += reward
            observation = reached
            if ended.any():
                self.recent += zip(returns[ended].tolist(), terminated[ended].tolist(), strict=True)
                returns[ended] = 0
                if self._draws:
                    others = rng.choice(self.bodies, stage.slots)
                    window.bodies = np.where(ended, others, window.bodies)
                worn = [self._known[body] for body in window.bodies] if self._draws else None
                observation, _ = env.reset(options={"reset_mask": ended, "domain": worn})
            self.step += 1
            yield self.step
            if time.monotonic() - saved_at > SAVE_SECONDS:
                self.save()
                saved_at = time.monotonic()
        self.save()

    def _with_hints(self, env: DomainVectorEnv, observation: np.ndarray) -> np.ndarray:
        if columns := list(self.trainer.hints):
            return np.hstack((env.get_state()[:, columns], observation), dtype=np.float32)
        return observation

    def _learn(self, rng: np.random.Generator) -> None:
        stage, sac = self.stage, self.sac
        if self._from_scratch and self.step % 10 == 0:
            # Quick at first, then too slow to disturb the networks.
            observations = self.replay.sample(1024, rng)[:, : self.replay.widths[0]]
            pace = min(1.0, (150 / (self.step + 1)) ** 1.5)
            sac.track_observations(observations, pace, stage.least_scale)
            sac.scale[[len(self.trainer.hints) + at for at in self.trainer.unseen]] = BLIND
        fall = stage.learning_rate - stage.final_learning_rate
        rate = stage.learning_rate - fall * self.step / stage.steps
        cuts = np.cumsum(self.replay.widths[:-1])
        for update in range(stage.updates):
            batch = np.split(self.replay.sample(BATCH, rng), cuts, axis=1)
            with_actor = (self.step * stage.updates + update) % 2 == 0
            sac.update(batch, rate, with_actor, stage.smoothness)
