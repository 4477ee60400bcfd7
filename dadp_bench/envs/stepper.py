"""The stepping core of both environments and of the protocol: bodies, and what befalls them."""

import functools
import math
from typing import Any

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.parameter import ACTION_DELAY, PUSH, SENSOR_NOISE
from dadp_bench.core.task import Task
from dadp_bench.core.wiring import SlotWirings
from dadp_bench.envs.disturbances import Disturbances
from dadp_bench.plumbing.errors import DivergenceError, InputError

NEVER = np.iinfo(np.int64).max


class Stepper:
    """`slots` episodes side by side or, with None, one episode in arrays with no batch axis."""

    def __init__(
        self, task: Task, slots: int | None, threads: int = 1, draft: bool = False
    ) -> None:
        self.task, self._opening = task, (slots, threads, draft)
        self.simulator = task.simulator(*self._opening)
        size, self._shape = slots or 1, () if slots is None else (slots,)
        self.starting_bodies = [task.training.domains[0]] * size
        """Each slot's body at the start, and its changes."""
        self.bodies = self.starting_bodies.copy()
        """Each slot's body now."""
        self.just_changed: list[int] = []
        """The slots whose body changed at the end of the last step."""
        self.steps = np.zeros(size, np.int64)
        self._next_change = np.full(size, NEVER)
        self._next_event = self._next_change.copy()  # That, or a push, or noise to draw.
        self._disturbances: Disturbances | None = None
        self._wirings: SlotWirings | None = None  # Once a body has one.
        self._longest_delays = np.zeros(size, np.int64)
        self._queue = np.zeros((size, 0, task.action_size))  # The latest action comes first.
        self._eventful: set[int] = set()  # The slots whose steps depend on their count.
        self._values = np.array([[one.nominal] * size for one in task.known.values()], np.float64)
        self._connect()

    def _connect(self) -> None:
        rows = dict(zip(self.task.known, self._values, strict=True))
        self._body = {name: row.reshape(self._shape) for name, row in rows.items()}
        self._delays = rows[ACTION_DELAY.name]
        for slot, body in enumerate(self.bodies):
            self._wear(slot, body)

    def start(self, slot: int, domain: Domain, rng: np.random.Generator) -> None:
        """Begin an episode. Call `simulator.settle` once all slots that need it have begun."""
        self.steps[slot] = 0
        if slot in self._eventful:
            self._eventful.remove(slot)
            self._queue[slot] = self._longest_delays[slot] = 0
            self._next_change[slot] = self._next_event[slot] = NEVER
            if self._disturbances:
                self._disturbances.end(slot)
        if domain.has_ranges or domain.switch:
            domain = domain.drawn(rng)
        self.starting_bodies[slot] = domain
        if domain.is_eventful:
            self._eventful.add(slot)
            self._longest_delays[slot] = domain.longest_delay
            more = max(0, domain.longest_delay - self._queue.shape[1])
            self._queue = np.pad(self._queue, ((0, 0), (0, more), (0, 0))) if more else self._queue
            self._catch_up(slot)
        elif domain is not self.bodies[slot]:
            self._wear(slot, domain)
        self.simulator.start(slot, rng)
        if domain.is_disturbed:  # Drawn last, so that the start state is the undisturbed one.
            self._disturbances = self._disturbances or Disturbances(self.task, len(self.steps))
            self._disturbances.begin(slot, rng)
            self._catch_up(slot)

    def observe(self) -> np.ndarray:
        observations = self.simulator.observe()
        if self._disturbances is None:
            return observations
        return self._disturbances.blurred(observations, self.steps)

    def step(self, actions: Any, running: np.ndarray | None = None) -> tuple[Any, Any, list[int]]:
        """Rewards, terminations and the slots that diverged. Only `running` slots move."""
        actions = _checked(actions, (*self._shape, self.task.action_size))
        slots = None if running is None or running.all() else np.flatnonzero(running)
        if self._eventful and self._queue.size:
            actions = self._delayed(actions, slice(None) if slots is None else slots)
        if self._wirings is not None:
            actions = self._wirings.applied(actions)
        outcome = self.simulator.advance(actions, self._body, slots)
        if self._shape:
            self.steps += 1 if running is None else running
        else:
            self.steps[0] += 1  # Cheaper than an operation on the whole array.
        if self._eventful or self.just_changed:
            self._pass_events()
        return outcome

    def _pass_events(self) -> None:
        self.just_changed = []
        if not self._shape and self.steps.item() < self._next_event.item():
            return
        for slot in np.flatnonzero(self.steps >= self._next_event).tolist():
            if self.steps[slot] >= self._next_change[slot]:
                self.just_changed.append(slot)
            self._catch_up(slot)
            if self._disturbances and (speed := self._shift(PUSH.name, slot)):
                normals = self._disturbances.push_at(slot, int(self.steps[slot]))
                if normals is not None:
                    self.simulator.push(slot, speed, normals)

    def state_size(self, domain: Domain) -> int:
        """Of `domain`'s states. An eventful one adds the step count, and any queue of actions."""
        queue = domain.longest_delay * self.task.action_size
        return self._physical_size + domain.is_eventful + queue

    @functools.cached_property
    def _physical_size(self) -> int:
        return self.simulator.read().shape[-1]

    def get_state(self) -> np.ndarray:
        """Slots with shorter states than others are padded with zeros."""
        physical = self.simulator.read()
        if not self._eventful:
            return physical
        tail = np.column_stack((self.steps, self._queue.reshape(len(self.steps), -1)))
        sizes = np.zeros(len(self.steps), np.int64)
        own = list(self._eventful)
        sizes[own] = 1 + self._longest_delays[own] * self.task.action_size
        tail = np.where(np.arange(tail.shape[1]) < sizes[:, None], tail, 0)[:, : sizes.max()]
        return np.concatenate((physical, tail.reshape(*self._shape, -1)), axis=-1)

    def set_state(self, states: Any) -> None:
        shape = self.get_state().shape
        states = np.asarray(states)
        fits = states.ndim == len(shape) and states.shape[:-1] == shape[:-1]
        if not (fits and states.dtype.kind in "fiu" and states.shape[-1] >= shape[-1]) or not (
            np.isfinite(states).all() and not states[..., shape[-1] :].any()
        ):
            raise InputError(
                f"States of this {self.task.name} are finite numbers of shape {shape}, as "
                "get_state() returns. Reset to the same body first."
            )
        tails = states.reshape(len(self.steps), -1)[:, self._physical_size :]
        for slot in self._eventful:
            delay = self._longest_delays[slot]
            self.steps[slot] = tails[slot, 0]
            queue = self._queue[slot, :delay]
            queue[:] = tails[slot, 1 : 1 + queue.size].reshape(queue.shape)
            self._catch_up(slot)
        self.simulator.write(states[..., : self._physical_size])

    def divergence(self, slot: int) -> DivergenceError:
        return DivergenceError(
            f"The {self.task.name} simulation diverged on the body {self.bodies[slot].parameters}, "
            "so the episode has no meaningful return. Use less extreme parameters."
        )

    def _delayed(self, actions: np.ndarray, slots: Any) -> np.ndarray:
        line = np.concatenate((actions.reshape(len(self.steps), 1, -1), self._queue), axis=1)
        self._queue[slots] = line[slots, :-1]
        return line[np.arange(len(line)), self._delays.astype(int)].reshape(actions.shape)

    def _catch_up(self, slot: int) -> None:
        """Give the slot the body and the draws of its present step."""
        episode, steps = self.starting_bodies[slot], int(self.steps[slot])
        self._next_change[slot] = next((at for at, _ in episode.changes if at > steps), NEVER)
        if (body := episode.after(steps)) != self.bodies[slot]:
            self._wear(slot, body)
        self._next_event[slot] = self._next_change[slot]
        if self._disturbances and slot in self._disturbances:
            due = self._disturbances.prepare(slot, steps, self._shift(SENSOR_NOISE.name, slot))
            self._next_event[slot] = min(due, self._next_change[slot])

    def _shift(self, name: str, slot: int) -> float:
        return self._body[name].item(slot) if name in self.task.shifts else 0

    def _wear(self, slot: int, body: Domain) -> None:
        if body.wiring and self._wirings is None:
            self._wirings = SlotWirings(len(self.steps), self.task.action_size)
        if self._wirings is not None:
            self._wirings.set(slot, body.wiring)
        self.simulator.wear(slot, body)
        self.bodies[slot], self._values[:, slot] = body, body.parameter_vector

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = "simulator", "_body", "_delays"
        kept = {name: value for name, value in vars(self).items() if name not in rebuilt}
        return kept | {"physics": self.simulator.read()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        physics = saved.pop("physics")
        vars(self).update(saved)
        self.simulator = self.task.simulator(*self._opening)
        self._connect()
        self.simulator.write(physics)


def _checked(actions: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A float64 copy of `actions`, clipped to [-1, 1]."""
    array = np.array(actions, np.float64)
    if array.shape != shape:
        raise InputError(f"Actions must have shape {shape}, not {array.shape}.")
    if array.ndim == 1:  # For one action, Python's own arithmetic is faster than NumPy's.
        for value in array.tolist():
            if not -1.0 <= value <= 1.0:
                break
        else:
            return array
    if not math.isfinite(np.add.reduce(array, axis=None)):
        raise InputError("Actions must be finite, but one is NaN or infinite.")
    return np.minimum(np.maximum(array, -1.0, out=array), 1.0, out=array)
