"""One network that is told the body, and so is the expert on any.

It knows only plainly wired bodies. Reversed motors and crossed cables are undone after it, exactly.
"""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from dadp_bench.core.parameter import features
from dadp_bench.core.task import Task
from dadp_bench.core.variant import CONTROL
from dadp_bench.core.wiring import SlotWirings, Wiring, plainly_wired
from dadp_bench.experts.weights import LAYERS, Expert, Weights, digest_of, expert_actions

BODY = "body"
"""(parameters, width): what each of the body's features adds to the first layer's bias."""
Body = Mapping[str, float]


def is_teacher(weights: Weights) -> bool:
    return BODY in weights


class Teacher(Expert):
    control = "expert"

    def __init__(
        self, task: Task, weights: Weights, settings: dict[str, Any] | None = None
    ) -> None:
        self._task, self._weights, self._settings = task, weights, settings
        self._network = {name: value for name, value in weights.items() if name != BODY}

    def as_teacher(self) -> Weights:
        """For `experts adopt`."""
        return self._weights

    def describe(self) -> dict[str, Any]:
        return self._settings or {CONTROL: self.control, "sha256": digest_of(self._weights)}

    def reset(self, batch_size: int = 1, seed: int = 0) -> None:
        self._biases = np.tile(self._network["bias0"], (batch_size, 1))
        self._undoing = SlotWirings(batch_size, self._task.action_size)

    def reveal_body(self, slot: int, parameters: Body) -> None:
        self._biases[slot] = self._bias(parameters)
        self._undoing.set(slot, self._undoing_of(parameters))

    def keep_slots(self, kept: np.ndarray) -> None:
        self._biases = self._biases[kept]
        self._undoing.keep(kept)

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        return self._undoing.applied(expert_actions(self._network | {"bias0": self._biases}, obs))

    def actions_for(self, parameters: Body, observations: np.ndarray) -> np.ndarray:
        return expert_actions(self.specialist(parameters), observations)

    def specialist(self, parameters: Body) -> Weights:
        """A network for this body alone."""
        own = self._network | {"bias0": self._bias(parameters)}
        if undoing := self._undoing_of(parameters):  # tanh is odd, so this is exact.
            last = f"weight{LAYERS - 1}", f"bias{LAYERS - 1}"
            own |= {name: undoing.applied(own[name]) for name in last}
        return own

    def _bias(self, parameters: Body) -> np.ndarray:
        """A value beyond its training range counts as that range's end."""
        task, told = self._task, []
        plain = plainly_wired(task.shifts, parameters)
        for one in task.parameters:
            low, high = task.ranges.get(one.name, (one.nominal, one.nominal))
            told.append(one.feature(min(max(plain.get(one.name, one.nominal), low), high)))
        return (self._network["bias0"] + np.array(told) @ self._weights[BODY]).astype(np.float32)

    def _undoing_of(self, parameters: Body) -> Wiring | None:
        wiring = Wiring.of(self._task.shifts, self._task.action_size, parameters)
        return wiring and wiring.inverse()


class NearestTeacher(Teacher):
    """The control `nearest`: it is told the nearest training body, before or after any change."""

    control = "nearest"

    @functools.cached_property
    def _known(self) -> tuple[list[Any], np.ndarray]:
        bodies: list[Any] = [dict(end) for body in self._task.training.domains for end in body.ends]
        return bodies, features(self._task.parameters, bodies)

    def reveal_body(self, slot: int, parameters: Body) -> None:
        bodies, places = self._known
        gaps = places - features(self._task.parameters, [parameters])
        super().reveal_body(slot, bodies[np.square(gaps).sum(axis=1).argmin()])
