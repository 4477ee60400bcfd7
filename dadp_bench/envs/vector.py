"""The vector environment behind `gym.make_vec`: a body a slot, threaded inside MuJoCo."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import mujoco
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from mujoco.batch import Batch

from dadp_bench.cores import usable_cores
from dadp_bench.envs.domains import Domain, DomainChoice, get_suite, shared_model, split_name
from dadp_bench.envs.guards import INSTABILITIES, checked_actions, checked_options, divergence
from dadp_bench.envs.single import DomainEnv
from dadp_bench.errors import InputError

MAX_SLOTS = 65_536


class DomainVectorEnv(VectorEnv):
    """Many robots. Slot `i` after `reset(seed=s)` equals a `DomainEnv` after `reset(seed=s + i)`.

    Args:
        num_envs: The number of slots.
        task, split, render_mode, width, height: As for `DomainEnv`.
        domain: As for `DomainEnv`, or a list with one entry a slot.
        max_episode_steps: Episodes are truncated here; by default, at the task's horizon.
        autoreset_mode: Gymnasium's three modes. With `DISABLED`, a slot whose episode has ended
            is not simulated and earns 0 until `reset(options={"reset_mask": ...})` restarts it.
        num_threads: Physics threads; by default, the cores that this process may use.
    """

    metadata = {"render_modes": ["rgb_array", "depth_array"], "render_fps": 125}

    def __init__(
        self,
        num_envs: int,
        task: str,
        split: str = "IID",
        domain: DomainChoice | Domain | Sequence[DomainChoice | Domain] = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        num_threads: int | None = None,
        render_mode: str | None = None,
        width: int = 480,
        height: int = 480,
    ) -> None:
        if not 1 <= num_envs <= MAX_SLOTS:
            raise InputError(f"Ask for 1 to {MAX_SLOTS} slots, not {num_envs}.")
        self._suite, self.split = get_suite(task), split_name(split)
        self.task, self.num_envs = self._suite.task, num_envs
        self._horizon = max_episode_steps or self._suite.horizon
        self._autoreset = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self._autoreset}
        self.single_observation_space = self.task.observation_space()
        self.single_action_space = self.task.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode = render_mode
        self._frame_size = width, height
        self._cameras: list[DomainEnv] = []

        self._fixed = self._per_slot(domain)
        self._domains = [self._suite.custom({})] * num_envs
        self._rngs: list[np.random.Generator | None] = [None] * num_envs
        self._indices = np.full(num_envs, -1)
        self._steps = np.zeros(num_envs, np.int64)
        self._running, self._every_slot = np.zeros(num_envs, bool), np.ones(num_envs, bool)
        self._threads = min(usable_cores(num_threads), num_envs)
        self._open_batch()

    @property
    def domains(self) -> list[dict[str, float]]:
        """The parameters of each slot's current body."""
        return [domain.parameters for domain in self._domains]

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[np.ndarray, dict[str, Any]]:
        options = checked_options(options, ("domain", "reset_mask"))
        chosen = self._per_slot(options.get("domain"))
        mask = np.asarray(options.get("reset_mask", self._every_slot))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InputError(f"reset_mask must be a boolean array of shape ({self.num_envs},).")
        if seed is None:
            seed = [None] * self.num_envs
        elif isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        if len(seed) != self.num_envs:
            raise InputError(f"Give one seed, or one for each of the {self.num_envs} slots.")
        for slot in np.flatnonzero(mask).tolist():
            self._start(slot, seed[slot], chosen[slot])
        self._refresh(mask)
        return self.task.observe(self._sim), self._info(self._every_slot)

    def step(
        self, actions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        task, sim, running = self.task, self._sim, self._running
        actions = checked_actions(actions, (self.num_envs, task.action_size))
        if not any(self._rngs):
            raise InputError("Call reset() before step().")
        before = sim.qpos.copy()
        sim.ctrl[:] = task.controls(actions)
        self._batch.step(None if running.all() else np.flatnonzero(running), task.frame_skip)
        if self._instabilities.any():
            slot = int(np.argwhere(self._instabilities)[0, 0])
            self._instabilities[:] = 0
            raise divergence(self._domains[slot])

        rewards, terminated = task.outcome(sim, before, actions)
        rewards = np.where(running, rewards, 0.0)
        terminated &= running
        self._steps += running
        truncated = running & (self._steps >= self._horizon)
        ended = terminated | truncated
        self._running = running & ~ended

        final: dict[str, Any] = {}
        if self._autoreset is AutoresetMode.NEXT_STEP:
            self._restart(~running)
        elif self._autoreset is AutoresetMode.SAME_STEP and ended.any():
            final = self._final_info(ended)
            self._restart(ended)
        return (
            task.observe(sim),
            rewards,
            terminated,
            truncated,
            self._info(self._every_slot) | final,
        )

    def get_state(self) -> np.ndarray:
        """Each slot's `DomainEnv.get_state()`, stacked."""
        return self.task.read_state(self._sim)

    def set_state(self, states: np.ndarray) -> None:
        """Continue from what `get_state` returned."""
        shape = self.get_state().shape
        if np.shape(states) != shape or not np.isfinite(states).all():
            raise InputError(f"States must be finite and have shape {shape}: see get_state().")
        self.task.write_state(self._sim, np.asarray(states))
        self._refresh(self._every_slot)

    def render(self) -> tuple[Any, ...]:
        if self.render_mode is None:
            raise InputError('To render, pass render_mode="rgb_array" to gym.make_vec.')
        if not self._cameras:
            self._cameras = [
                DomainEnv(self.task.name, self.split, None, self.render_mode, *self._frame_size)
            ]
        camera, frames = self._cameras[0], []
        for domain, state in zip(self._domains, self.get_state(), strict=True):
            camera.reset(options={"domain": domain})
            camera.set_state(state)
            frames.append(camera.render())
        return tuple(frames)

    def close_extras(self, **kwargs: Any) -> None:
        for camera in self._cameras:
            camera.close()

    def _model(self, domain: Domain) -> mujoco.MjModel:
        return shared_model(domain)

    def _open_batch(self) -> None:
        self._models: list[mujoco.MjModel] = [self._model(domain) for domain in self._domains]
        self._batch = Batch(self._models[0], self.num_envs, self._threads)
        self._batch.set_models(self._models)
        self._bodies_changed = False
        fields = "ctrl", *self.task.state_fields, *self.task.derived_fields
        self._sim = SimpleNamespace(**{field: self._batch.bind(field) for field in fields})
        self._instabilities = self._batch.warning[:, INSTABILITIES, 1]  # The counts.

    def _per_slot(self, choice: Any) -> list[Domain | None]:
        if isinstance(choice, list | tuple | range | np.ndarray):
            if len(choice) != self.num_envs:
                raise InputError(f"Give one domain, or one for each of the {self.num_envs} slots.")
        else:
            choice = [choice] * self.num_envs
        return [None if one is None else self._suite.resolve(self.split, one) for one in choice]

    def _start(self, slot: int, seed: int | None = None, domain: Domain | None = None) -> None:
        rng = self._rngs[slot]
        if seed is not None or rng is None:
            rng = self._rngs[slot] = seeding.np_random(seed)[0]
        domain = domain or self._fixed[slot] or self._suite.draw(self.split, rng)
        if domain is not self._domains[slot]:
            self._domains[slot], self._models[slot] = domain, self._model(domain)
            self._bodies_changed = True
        self.task.write_state(self._sim, self.task.start(self._models[slot], rng), slot)
        self._indices[slot], self._steps[slot], self._running[slot] = domain.index, 0, True

    def _restart(self, mask: np.ndarray) -> None:
        for slot in np.flatnonzero(mask).tolist():
            self._start(slot)
        self._refresh(mask)

    def _refresh(self, mask: np.ndarray) -> None:
        """Bring the batch up to date with slots whose body or state was just set."""
        if self._bodies_changed:
            self._batch.set_models(self._models)
            self._bodies_changed = False
        if self.task.derived_fields and mask.any():
            self._batch.forward(np.flatnonzero(mask))

    def _info(self, present: np.ndarray) -> dict[str, Any]:
        info = {"domain": self._indices.copy(), **self.task.report(self._sim)}
        return info | {f"_{key}": present.copy() for key in info}

    def _final_info(self, ended: np.ndarray) -> dict[str, Any]:
        observations = self.task.observe(self._sim)
        final_obs = np.full(self.num_envs, None, object)
        for slot in np.flatnonzero(ended):
            final_obs[slot] = observations[slot]
        return {
            "final_obs": final_obs,
            "_final_obs": ended.copy(),
            "final_info": self._info(ended),
            "_final_info": ended.copy(),
        }

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = ("_suite", "task", "_models", "_batch", "_sim", "_instabilities", "_cameras")
        kept = {name: value for name, value in vars(self).items() if name not in rebuilt}
        return kept | {"physics": self.get_state()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        physics = saved.pop("physics")
        vars(self).update(saved, _cameras=[])
        self._suite = get_suite(self._domains[0].task)
        self.task = self._suite.task
        self._open_batch()
        self.set_state(physics)
