"""The simulator for a training loop: on training bodies alone, with its steps counted."""

from typing import NamedTuple

import numpy as np
from gymnasium.vector import AutoresetMode

from dadp_bench.core.parameter import SENSOR_NOISE
from dadp_bench.core.registry import get_task
from dadp_bench.core.wiring import SlotWirings, plainly_wired
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.protocol.agent import TaskInfo, task_info


class Outcome(NamedTuple):
    reached: np.ndarray  # (B, S), before any reset
    rewards: np.ndarray  # (B,)
    fell: np.ndarray  # (B,)
    ended: np.ndarray  # (B,), by a fall or by time


class Arena:
    """Slots of the native vector environment. One whose episode ends starts on another body.

    Args:
        task: Whose training splits the bodies come from.
        slots: Episodes at once.
        seed: Of the bodies and the start states.
        drawn: The share of slots with bodies from `Random`. The others have those of `IID`.
        longest: Steps at which an episode is cut, if before the horizon.
        sensor_noise: The most that an episode gets, unless the task's own ranges say.
        plain_wiring: Whether to undo reversed motors and crossed cables, as is done for a teacher.
    """

    observations: np.ndarray  # (B, S)
    first: np.ndarray  # (B,): where these begin an episode
    bodies: list[dict[str, float]]
    renewed: list[int]  # The slots whose body is new: they begin an episode, or it has changed.

    def __init__(
        self,
        task: str | TaskInfo,
        slots: int,
        seed: int,
        drawn: float = 0,
        longest: int | None = None,
        sensor_noise: float = 0,
        plain_wiring: bool = False,
    ) -> None:
        own = get_task(task_info(task).name)
        training = (split for split in own.splits.values() if split.role == "train")
        open_splits = [split.name for split in training if not split.domains]
        self._drawn, self._listed = round(drawn * slots) if open_splits else 0, own.training.domains
        split = open_splits[0] if self._drawn else own.training.name
        self.splits = {split}
        if self._drawn < slots:
            self.splits.add(own.training.name)
        self.steps, self._rng = 0, np.random.default_rng(seed)
        name, mode = SENSOR_NOISE.name, AutoresetMode.DISABLED
        adds_noise = sensor_noise and name in own.shifts and name not in own.ranges
        noise = {0: {name: (0, sensor_noise)}} if adds_noise else None
        self._envs = DomainVectorEnv(slots, own, split, autoreset_mode=mode, changes=noise)
        self._longest = min(longest or own.horizon, own.horizon)
        self._steps_left, self.bodies = np.zeros(slots, np.int64), [{}] * slots
        self._undoing = SlotWirings(slots, own.action_size) if plain_wiring else None
        self._wirings = SlotWirings(slots, own.action_size)
        self._restart(np.ones(slots, bool), int(self._rng.integers(2**31)))
        self._renew(list(range(slots)))
        # Or else all slots would be at the same point of their episodes.
        self._steps_left = self._rng.integers(1, self._longest + 1, slots)

    def step(self, actions: np.ndarray) -> Outcome:
        if self._undoing:
            actions = self._undoing.applied(actions)
        reached, rewards, fell, _, _ = self._envs.step(actions)
        self.steps += len(actions)
        self._steps_left -= 1
        ended = fell | (self._steps_left == 0)
        self.observations, self.first = reached, ended
        if ended.any():
            self._restart(ended)
        self._renew(sorted({*np.flatnonzero(ended).tolist(), *self._envs.changed_slots}))
        return Outcome(reached, rewards, fell, ended)

    def wired(self, actions: np.ndarray) -> np.ndarray:
        """What the motors would receive of `actions` (B, A), but for `plain_wiring`."""
        return self._wirings.applied(actions) if self._undoing else actions

    def _renew(self, slots: list[int]) -> None:
        self.renewed, self.bodies = slots, self.bodies.copy()
        for slot in slots:
            body = self._envs.body_in(slot)
            self.bodies[slot] = body.parameters
            if self._undoing:
                self._wirings.set(slot, body.wiring)
                self._undoing.set(slot, body.wiring and body.wiring.inverse())
                self.bodies[slot] = plainly_wired(body.task.shifts, body.parameters)

    def _restart(self, mask: np.ndarray, seed: int | None = None) -> None:
        listed: list[object] = [None] * len(mask)
        for slot in np.flatnonzero(mask[self._drawn :]) + self._drawn:
            listed[slot] = self._listed[self._rng.integers(len(self._listed))]
        options = {"reset_mask": mask, "domain": listed}
        self.observations = self._envs.reset(seed=seed, options=options)[0]
        self.first, self._steps_left[mask] = mask, self._longest
