"""The levels at which `profile` tries each shift."""

from collections.abc import Sequence
from typing import NamedTuple

from dadp_bench.core.domain import CUSTOM, Domain
from dadp_bench.core.parameter import MOTORS
from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import InputError

VALUES = {
    "sensor_noise": (0.01, 0.02, 0.05, 0.1),
    "action_delay": (1, 2, 4),
    "slope": (-5, 5, 10),
    "push": (0.5, 1, 2),
    "motors": (0.5, 0, -1),
    "locks": (1,),
}
FACTORS = 0.7, 1.4
"""On each body's own value of any other parameter."""
SCALED = "gravity", "motor_strength", "mass_scale", "friction", "damping"
FEW_PARAMETERS = 3
"""A task with no more has all of its own tried by default."""
LABELS = {"motors": "one motor", "locks": "one joint locked"}


class Setting(NamedTuple):
    name: str
    parameters: tuple[str, ...] = ()
    """Episodes take these in turn."""
    value: float = 0
    is_factor: bool = False

    @property
    def level(self) -> str:
        return f"{'x' * self.is_factor}{self.value:g}"

    def on(self, body: Domain, episode: int) -> Domain:
        values = body.parameters
        if self.parameters:
            name = self.parameters[episode % len(self.parameters)]
            usual = values.get(name, body.task.known[name].nominal)
            is_factor = self.is_factor or body.task.known[name].family == MOTORS  # Keeps its sign.
            values[name] = self.value * usual if is_factor else self.value
        ordered = ((name, values[name]) for name in body.task.known if name in values)
        return Domain(body.task, CUSTOM, episode, tuple(ordered), body.changes)


def settings_for(task: Task, asked: Sequence[str] | None) -> list[Setting]:
    return [setting for typed in asked or _usual(task) for setting in _levels(task, typed)]


def _usual(task: Task) -> list[str]:
    offered = {*task.shifts, *(one.family for one in task.shifts.values())}
    own = [one for one in task.parameters if one.name not in task.shifts]
    few = [one.name for one in own if len(own) <= FEW_PARAMETERS and one.encoding == "log"]
    scaled = (name for name in SCALED if name in task.known and task.known[name].nominal)
    return list(dict.fromkeys([*(name for name in VALUES if name in offered), *scaled, *few]))


def _levels(task: Task, typed: str) -> list[Setting]:
    key, has_level, level = typed.partition("=")
    members = tuple(task.family(key))
    first = task.known[members[0]]
    name = first.family if key.strip().lower() == first.family else first.name
    if has_level:
        values: Sequence[float] = [first.checked(level)]  # type: ignore[list-item]
    elif first.name in task.shifts and (first.family or name) in VALUES:
        values = VALUES[first.family or name]
    elif first.nominal and not (first.levels or first.whole):
        return [Setting(name, members, factor, True) for factor in FACTORS]
    else:
        raise InputError(f"{name} has no usual levels. Give one, as in --shift {name}=0.5.")
    return [Setting(LABELS.get(name, name), members, value) for value in values]
