"""The quantities in which bodies differ."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from dadp_bench.plumbing.errors import InputError

Range = tuple[float, float]
Value = float | Range
"""A number, or a range that each episode draws a number from."""


@dataclass(frozen=True)
class Parameter:
    """One physical quantity. Values from `low` to `high` describe a body; others are refused."""

    name: str
    meaning: str
    unit: str
    nominal: float
    low: float
    high: float
    _: KW_ONLY
    encoding: Literal["log", "linear"] = "log"
    """The scale of its feature and of draws from a range. A `log` parameter must be positive."""
    whole: bool = False
    length: bool = False
    """Whether it sets the body's shape, which cannot change within an episode."""
    levels: tuple[float, ...] = ()
    """The only values that it takes, if it has few."""
    loose: bool = False
    """Whether a body may still be given a value between the `levels`, which no draw gives."""
    family: str = ""
    """Of a shift that each motor has, such as `motors`."""
    sound: Range | None = None
    """Where the simulation was measured to hold up. The task's `task.yaml` supplies it."""

    def feature(self, value: Any) -> Any:
        """The value as a network's input, or for a distance between bodies."""
        return np.log(value) if self.encoding == "log" else value

    def between(self, bounds: Range, level: float) -> float:
        """The value at `level`, from 0 to 1, of a range."""
        low, high = bounds
        if inside := [one for one in self.levels if low <= one <= high]:
            return inside[min(int(level * len(inside)), len(inside) - 1)]
        if self.whole:
            return min(int(high), int(low + level * (high - low + 1)))
        if self.encoding == "log":
            return min(high, low * (high / low) ** level)
        return low + level * (high - low)

    def checked(self, value: object) -> Value:
        if not isinstance(value, list | tuple):
            return self._number(value)
        if len(value) != 2:
            raise InputError(f"A range of {self.name} is two numbers, [low, high].")
        low, high = map(self._number, value)
        if low > high:
            raise InputError(f"The range of {self.name} is reversed. Write [{high:g}, {low:g}].")
        return low, high

    def unsound(self, value: Value) -> str:
        """Why `value` cannot be simulated faithfully, or nothing."""
        low, high = self.sound or (self.low, self.high)
        for number in value if isinstance(value, tuple) else (value,):
            if not low <= number <= high:
                limits = f"{low:g} to {high:g} {self.unit}".strip()
                return f"{self.name} is {number:g}, outside its sound range of {limits}"
        return ""

    def _number(self, value: Any) -> float:
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except TypeError, ValueError, OverflowError:
            number = math.nan
        positive = self.encoding == "log" and self.low <= 0
        inside = self.low <= number <= self.high and not (positive and number <= 0)
        shown = repr(value)[:40] if isinstance(value, str | int | float | None) else "that"
        if self.levels and number not in self.levels and not self.loose:
            allowed = " or ".join(f"{one:g}" for one in self.levels)
            raise InputError(f"{self.name} ({self.meaning}) must be {allowed}, not {shown}.")
        if not inside or (self.whole and not number.is_integer()):
            kind = "whole number" if self.whole else "number"
            start = "above 0 and at most" if positive else f"from {self.low:g} to"
            limits = f"{start} {self.high:g} {self.unit}".strip()
            raise InputError(
                f"{self.name} ({self.meaning}) must be a {kind} {limits}, not {shown}."
            )
        return int(number) if self.whole or (self.loose and number in self.levels) else number


ACTION_DELAY = Parameter(
    "action_delay",
    "before an action takes effect",
    "steps",
    0,
    0,
    50,
    encoding="linear",
    whole=True,
)


SENSOR_NOISE = Parameter(
    "sensor_noise", "spread, in each observation's own units", "", 0.0, 0, 100, encoding="linear"
)
PUSH = Parameter("push", "a kick about every 2 seconds", "m/s", 0.0, 0, 100, encoding="linear")
RANDOM_SHIFTS = SENSOR_NOISE.name, PUSH.name
MOTORS, CABLES = "motors", "cables"
"""The families of `motor1`, `motor2` and so on, and of `cable1`, `cable2` and so on."""


def summarised(parameters: Iterable[Parameter]) -> dict[str, Parameter]:
    """By name. The first of a family stands for all of it, as `motor1 to motor6`."""
    groups: dict[str, list[Parameter]] = {}
    for one in parameters:
        groups.setdefault(one.family or one.name, []).append(one)
    ends = ((own[0], own[-1]) for own in groups.values())
    return {" to ".join({first.name: 0, last.name: 0}): first for first, last in ends}


def features(parameters: Sequence[Parameter], bodies: Sequence[Mapping[str, Any]]) -> np.ndarray:
    """(bodies, parameters). A parameter that a body leaves out is nominal."""
    columns = [
        one.feature(np.array([body.get(one.name, one.nominal) for body in bodies], np.float64))
        for one in parameters
    ]
    return np.stack(columns, axis=1)
