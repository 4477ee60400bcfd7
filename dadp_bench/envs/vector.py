"""The vector environment behind `gym.make_vec`: a body in each slot, stepped all at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from dadp_bench.core.domain import Domain
from dadp_bench.core.task import Task
from dadp_bench.envs.choice import SEQUENCES, Choice, check_one_source, checked_options
from dadp_bench.envs.contract import working_task
from dadp_bench.envs.single import checked_render_mode
from dadp_bench.envs.stepper import NEVER, Stepper
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.threads import usable_cores

MAX_SLOTS = 65_536
USE_SYNC = 'Pass vectorization_mode="sync" to gym.make_vec, which makes one environment per slot.'


class DomainVectorEnv(VectorEnv):
    """Many robots. Slot `i` after `reset(seed=s)` equals a `DomainEnv` after `reset(seed=s + i)`.

    Args:
        num_envs: The number of slots.
        task, split, domains, render_mode, width, height: As for `DomainEnv`.
        domain, changes: As for `DomainEnv`, or a list with one entry per slot.
        max_episode_steps: Episodes are truncated here: by default at the horizon, with -1 never.
        autoreset_mode: Gymnasium's three modes. With `DISABLED`, a slot whose episode has ended
            is not simulated and earns 0 until `reset(options={"reset_mask": ...})` restarts it.
        num_threads: Physics threads; by default, the cores that this process may use.
        disable_env_checker: Has no effect, since Gymnasium's checker wraps single environments.
    """

    metadata = {"render_modes": ["rgb_array", "depth_array"], "render_fps": 125}
    _draft = False

    def __init__(
        self,
        num_envs: int,
        task: str | Task,
        split: str | None = None,
        domain: Any = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        num_threads: int | None = None,
        render_mode: str | None = None,
        width: int = 480,
        height: int = 480,
        *,
        domains: Any = None,
        changes: Any = None,
        disable_env_checker: bool | None = None,
    ) -> None:
        if not 1 <= num_envs <= MAX_SLOTS:
            raise InputError(f"Ask for 1 to {MAX_SLOTS} slots, not {num_envs}.")
        check_one_source(domain, domains)
        self.task = task = working_task(task)
        self.num_envs, self.dt = num_envs, task.step_seconds
        self._horizon = _time_limit(task, max_episode_steps)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        modes = [mode for mode in task.render_modes if mode != "human"]
        self.metadata = {
            "render_modes": modes,
            "render_fps": round(1 / self.dt),
            "autoreset_mode": self.autoreset_mode,
        }
        if render_mode == "human":
            raise InputError(f"This vector environment opens no windows. {USE_SYNC}")
        self.render_mode = checked_render_mode(task, render_mode, modes)
        self._frame_size = width, height
        self.single_observation_space = task.observation_space()
        self.single_action_space = task.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

        choice = Choice.among(task, split or task.training.name, domains)
        self.split = choice.split.name
        self._choices = self._narrowed([choice] * num_envs, domain, changes)
        self._generators: list[Any] = [None] * num_envs  # Each with its seed.
        self._indices = np.full(num_envs, -1)
        self._running, self._every_slot = np.zeros(num_envs, bool), np.ones(num_envs, bool)
        self._was_reset = False
        threads = min(usable_cores(num_threads), num_envs)
        self._stepper = Stepper(task, num_envs, threads, self._draft)

    @property
    def domains(self) -> list[dict[str, float]]:
        """The parameters of each slot's body as it is now."""
        return [body.parameters for body in self._stepper.bodies]

    @property
    def changed_slots(self) -> list[int]:
        """Those whose body changed at the end of the last step."""
        return self._stepper.just_changed

    def body_in(self, slot: int) -> Domain:
        return self._stepper.bodies[slot]

    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        return tuple(self._generator(slot)[0] for slot in range(self.num_envs))

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        return tuple(self._generator(slot)[1] for slot in range(self.num_envs))

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[np.ndarray, dict[str, Any]]:
        options = checked_options(options, "domain", "changes", "reset_mask")
        choices = self._narrowed(self._choices, options.get("domain"), options.get("changes"))
        mask = np.asarray(options.get("reset_mask", self._every_slot))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InputError(f"reset_mask must be a boolean array of shape ({self.num_envs},).")
        if seed is None:
            seed = [None] * self.num_envs
        elif isinstance(seed, int | np.integer):
            seed = range(seed, seed + self.num_envs)
        if len(seed) != self.num_envs:
            raise InputError(f"Give one seed, or one for each of the {self.num_envs} slots.")
        for slot in np.flatnonzero(mask).tolist():
            if (own := seed[slot]) is not None:
                self._generators[slot] = seeding.np_random(int(own))
        self._restart(mask, choices)
        self._was_reset = True
        return self._stepper.observe(), self._info(mask)

    def step(
        self, actions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        stepper, running = self._stepper, self._running
        if not self._was_reset:
            raise InputError("Call reset() before step().")
        rewards, terminated, diverged = stepper.step(actions, running)
        if diverged:
            raise stepper.divergence(diverged[0])
        rewards, terminated = np.where(running, rewards, 0.0), terminated & running
        truncated = running & (stepper.steps >= self._horizon)
        ended = terminated | truncated
        self._running = running & ~ended

        final: dict[str, Any] = {}
        if self.autoreset_mode is AutoresetMode.NEXT_STEP:
            self._restart(~running, self._choices)
        elif self.autoreset_mode is AutoresetMode.SAME_STEP and ended.any():
            final = self._final_info(ended)
            self._restart(ended, self._choices)
        info = self._info(self._every_slot) | final
        return stepper.observe(), rewards, terminated, truncated, info

    def get_state(self) -> np.ndarray:
        """Each slot's `DomainEnv.get_state()`, stacked. Shorter ones are padded with zeros."""
        return self._stepper.get_state()

    def set_state(self, states: np.ndarray) -> None:
        """Continue from what `get_state` returned."""
        self._stepper.set_state(states)

    def render(self) -> tuple[Any, ...]:
        if self.render_mode is None:
            raise InputError('To render, pass render_mode="rgb_array" to gym.make_vec.')
        draw = self._stepper.simulator.draw
        return tuple(
            draw(slot, self.render_mode, *self._frame_size) for slot in range(self.num_envs)
        )

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """What each slot's `DomainEnv` gives for an attribute, or a method without arguments."""
        per_slot: dict[str, Any] = {
            "domain": lambda: self.domains,
            "get_state": self.get_state,
            "render": self.render,
            "np_random": lambda: self.np_random,
            "np_random_seed": lambda: self.np_random_seed,
            "observation_space": lambda: [self.single_observation_space] * self.num_envs,
            "action_space": lambda: [self.single_action_space] * self.num_envs,
        }
        if name in per_slot and not arguments and not keywords:
            return tuple(per_slot[name]())
        if name in ("dt", "metadata", "render_mode", "spec", "split", "task"):
            return (getattr(self, name),) * self.num_envs
        raise InputError(f"The slots of this vector environment do not offer {name}. {USE_SYNC}")

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        raise InputError(
            f"The slots of this vector environment have no {name} to set. To change their bodies, "
            f'use reset(options={{"domain": [...]}}). For anything else: {USE_SYNC}'
        )

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_stepper"):  # Gymnasium also closes one that failed to open.
            self._stepper.simulator.close()

    def _generator(self, slot: int) -> tuple[np.random.Generator, int]:
        self._generators[slot] = self._generators[slot] or seeding.np_random()
        return self._generators[slot]

    def _narrowed(self, choices: list[Choice], domain: Any, changes: Any) -> list[Choice]:
        if domain is None and changes is None:
            return choices
        columns = [
            one if isinstance(one, SEQUENCES) else [one] * self.num_envs
            for one in (domain, changes)
        ]
        if any(len(column) != self.num_envs for column in columns):
            raise InputError(
                f"Give one `domain` or `changes`, or one for each of the {self.num_envs} slots. "
                "To draw among several bodies, use `domains`."
            )
        return list(map(Choice.narrowed, choices, *columns, strict=True))

    def _restart(self, mask: np.ndarray, choices: list[Choice]) -> None:
        slots = np.flatnonzero(mask)
        if not len(slots):
            return
        for slot in slots.tolist():
            rng = self._generator(slot)[0]
            domain = choices[slot].pick(rng)
            self._stepper.start(slot, domain, rng)
            self._indices[slot], self._running[slot] = domain.index, True
        self._stepper.simulator.settle(slots)

    def _info(self, present: np.ndarray) -> dict[str, Any]:
        info = {"domain": self._indices.copy(), **self._stepper.simulator.report()}
        if present is not self._every_slot:  # As in Gymnasium, absent slots hold zeros.
            info = {key: (values.T * present).T for key, values in info.items()}
        return info | {f"_{key}": present.copy() for key in info}

    def _final_info(self, ended: np.ndarray) -> dict[str, Any]:
        observations = self._stepper.observe()
        final_obs = np.full(self.num_envs, None, object)
        for slot in np.flatnonzero(ended):
            final_obs[slot] = observations[slot]
        return {
            "final_obs": final_obs,
            "_final_obs": ended.copy(),
            "final_info": self._info(ended),
            "_final_info": ended.copy(),
        }


class DraftVectorEnv(DomainVectorEnv):
    """Cheaper physics, for stages of training. Nothing is selected or measured on it."""

    _draft = True


def _time_limit(task: Task, steps: int | None) -> int:
    if (
        steps is not None
        and steps != -1
        and not (isinstance(steps, int | np.integer) and steps > 0)
    ):
        raise InputError(f"max_episode_steps is a positive whole number or -1, not {steps!r}.")
    return NEVER if steps == -1 else steps or task.horizon


def _autoreset_mode(typed: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(typed)
    except ValueError:
        modes = ", ".join(mode.value for mode in AutoresetMode)
        raise InputError(f"Unknown autoreset_mode {typed!r}. Choose from: {modes}.") from None
