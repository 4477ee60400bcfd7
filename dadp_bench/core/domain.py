"""Bodies, and the splits that group them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from dadp_bench.core.parameter import ACTION_DELAY, RANDOM_SHIFTS, Value
from dadp_bench.core.wiring import Wiring

if TYPE_CHECKING:
    from dadp_bench.core.task import Task

CUSTOM = "Custom"
"""The split of the bodies that a user lists."""
UNLISTED = -1
"""The index of a body that is in no list."""

Role = Literal["train", "tune", "test"]
ParameterValues = tuple[tuple[str, Value], ...]


class Switch(NamedTuple):
    """A change at a step that each episode draws. Only what follows it is scored."""

    earliest: int
    latest: int
    values: ParameterValues


@dataclass(frozen=True)
class Domain:
    """One body of a task, with the changes that it goes through in an episode."""

    task: Task
    split: str
    index: int
    values: ParameterValues
    changes: tuple[tuple[int, ParameterValues], ...] = ()
    """In order: a number of steps, and the values that hold once as many have been taken."""
    switch: Switch | None = None
    switched_at: int = 0
    """Once drawn, the switch is one of `changes`, at this step."""

    @property
    def parameters(self) -> dict[str, Any]:
        """At the episode's start."""
        return dict(self.values)

    @property
    def name(self) -> str:
        return f"{self.split}-{self.index}"

    @property
    def settings(self) -> ParameterValues:
        """Every value that a parameter takes, at the start or in a change."""
        switched = self.switch.values if self.switch else ()
        return sum((values for _, values in self.changes), self.values) + switched

    @property
    def ends(self) -> tuple[ParameterValues, ParameterValues]:
        """At the start, and after every change."""
        return self.values, tuple(dict(self.settings).items())

    @property
    def unchanged(self) -> Domain:
        """With a switch that changes nothing. Under one seed, it starts and is scored alike."""
        return replace(self, switch=self.switch and self.switch._replace(values=()))

    @cached_property
    def parameter_vector(self) -> np.ndarray:
        """The value of every parameter that the task knows, in its order."""
        values = self.parameters
        return np.array([values.get(name, one.nominal) for name, one in self.task.known.items()])

    @cached_property
    def has_ranges(self) -> bool:
        return any(isinstance(value, tuple) for _, value in self.settings)

    @cached_property
    def longest_delay(self) -> int:
        delays = [value for name, value in self.settings if name == ACTION_DELAY.name]
        return int(max(map(np.max, delays), default=0))

    @cached_property
    def is_disturbed(self) -> bool:
        """Whether it ever has sensor noise or pushes."""
        own = (pair for pair in self.settings if pair[0] in RANDOM_SHIFTS)
        return any(np.any(value) for name, value in own if name in self.task.shifts)

    @cached_property
    def is_eventful(self) -> bool:
        """Whether what a step does depends on how many were taken."""
        return bool(self.changes or self.switch or self.longest_delay or self.is_disturbed)

    @cached_property
    def wiring(self) -> Wiring | None:
        """At the start, if shifts reverse its motors or cross their cables."""
        return Wiring.of(self.task.shifts, self.task.action_size, self.parameters)

    @property
    def unsound(self) -> str:
        """Why this body cannot be simulated faithfully, or nothing."""
        causes = (self.task.known[name].unsound(value) for name, value in self.settings)
        return next(filter(None, causes), "")

    def drawn(self, rng: np.random.Generator) -> Domain:
        """With a draw in place of each range, and of the switch's step."""

        def draw(values: ParameterValues) -> ParameterValues:
            return tuple(
                (name, self.task.known[name].between(value, rng.random()))
                if isinstance(value, tuple)
                else (name, value)
                for name, value in values
            )

        values = draw(self.values)
        changes, step = {at: draw(values) for at, values in self.changes}, 0
        if self.switch:
            step = int(rng.integers(self.switch.earliest, self.switch.latest + 1))
            changes[step] = self.switch.values + changes.get(step, ())
        ordered = tuple(sorted(changes.items()))
        return replace(self, values=values, changes=ordered, switch=None, switched_at=step)

    def after(self, steps: int) -> Domain:
        """The body as it is once `steps` steps have been taken, with no change to come."""
        if not self.changes:
            return self
        values = dict(sum((values for at, values in self.changes if at <= steps), self.values))
        return replace(self, values=tuple(values.items()), changes=(), switched_at=0)

    def to_dict(self) -> dict[str, Any]:
        """As a user writes it, in JSON's types."""

        def plain(values: ParameterValues) -> dict[str, Any]:
            return {name: list(one) if isinstance(one, tuple) else one for name, one in values}

        changes = {str(at): plain(values) for at, values in self.changes}
        return plain(self.values) | ({"changes": changes} if changes else {})


@dataclass(frozen=True)
class Split:
    name: str
    role: Role
    domains: tuple[Domain, ...]
    """Without any, each episode draws a body from the training ranges, and none is scored."""
    subsets: tuple[tuple[str, int], ...] = ()
    """Labels for its first so many bodies, which tables also score on their own."""

    @property
    def switches(self) -> bool:
        return any(domain.switch for domain in self.domains)
