"""Which action reaches each motor, and with which sign."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from dadp_bench.core.parameter import CABLES, MOTORS, Parameter

Shifts = Mapping[str, Parameter]


def cable_shifts(motors: int) -> tuple[Parameter, ...]:
    """For a task's `offered_shifts`, if its motors are alike enough to swap their commands."""
    kind: dict[str, Any] = {"encoding": "linear", "whole": True, "family": CABLES}
    return tuple(
        Parameter(f"cable{at}", "the action that reaches that motor", "", at, 1, motors, **kind)
        for at in range(1, motors + 1)
    )


class Wiring(NamedTuple):
    """Motor i receives `signs[i]` times the action `sources[i]`."""

    sources: np.ndarray
    signs: np.ndarray

    @classmethod
    def of(cls, shifts: Shifts, motors: int, body: Mapping[str, float]) -> Wiring | None:
        """None if the body's shifts leave each action to its own motor, unreversed."""
        sources, signs = list(range(motors)), [1] * motors
        for name, value in body.items():
            family = shifts[name].family if name in shifts else ""
            if family == CABLES:
                sources[int(name.removeprefix("cable")) - 1] = int(value) - 1
            elif family == MOTORS and value < 0:
                signs[int(name.removeprefix("motor")) - 1] = -1
        is_plain = sources == list(range(motors)) and -1 not in signs
        return None if is_plain else cls(np.array(sources), np.array(signs, np.float32))

    def inverse(self) -> Wiring:
        """From what the motors should receive to the actions that give them that."""
        motor_of = np.arange(len(self.sources))
        motor_of[self.sources] = motor_of.copy()
        return Wiring(motor_of, self.signs[motor_of])

    def applied(self, actions: np.ndarray) -> np.ndarray:
        return actions[..., self.sources] * self.signs


def plainly_wired(shifts: Shifts, body: Mapping[str, float]) -> dict[str, float]:
    """The same body, with each action at its own motor and none reversed."""
    plain = dict(body)
    for name in body.keys() & shifts.keys():
        if shifts[name].family == CABLES:
            plain[name] = shifts[name].nominal
        elif shifts[name].family == MOTORS:
            plain[name] = abs(body[name])
    return plain


class SlotWirings:
    """A wiring for each slot, applied to all at once."""

    def __init__(self, slots: int, motors: int) -> None:
        self._plain = Wiring(np.arange(motors), np.ones(motors, np.float32))
        self._signs = np.ones((slots, motors), np.float32)
        self._places = np.arange(slots * motors).reshape(slots, motors)  # In the flat actions.

    def set(self, slot: int, wiring: Wiring | None) -> None:
        sources, self._signs[slot] = wiring or self._plain
        self._places[slot] = slot * len(sources) + sources

    def keep(self, kept: np.ndarray) -> None:
        motors = self._places.shape[1]
        self._signs, sources = self._signs[kept], self._places[kept] % motors
        self._places = motors * np.arange(len(sources))[:, None] + sources

    def applied(self, actions: np.ndarray) -> np.ndarray:
        """`actions` has a row for each slot or, if there is only one, may be that row."""
        if actions.ndim == 1:
            return actions.take(self._places[0]) * self._signs[0]
        return actions.take(self._places) * self._signs
