"""What every task defines, whatever simulates it."""

import functools
import hashlib
import inspect
import json
import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from gymnasium.spaces import Box

from dadp_bench.core.card import Card, SplitCard
from dadp_bench.core.domain import CUSTOM, UNLISTED, Domain, ParameterValues, Split, Switch
from dadp_bench.core.folders import CARD, FOLDER_MODULE, REFERENCES
from dadp_bench.core.parameter import ACTION_DELAY, SENSOR_NOISE, Parameter, Range
from dadp_bench.core.references import (
    Bounds,
    Reference,
    ReferenceFile,
    Stamp,
    read_references,
    reference_key,
)
from dadp_bench.core.simulator import Simulator
from dadp_bench.core.task_folder import task_in
from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.settings import parse_settings
from dadp_bench.plumbing.user_files import read_yaml

DRAWS_PER_BODY = 50
REQUIRED = "name", "parameters", "observation_size", "action_size", "step_seconds"


class Task(ABC):
    """A family of bodies that share spaces and a reward. Subclass `MujocoTask` or `ArrayTask`.

    The folder of the subclass's file holds its `task.yaml`, and later its experts and references.
    """

    name: str
    parameters: tuple[Parameter, ...]
    """The task's own. Checkpoints rely on their order."""
    observation_size: int
    action_size: int
    step_seconds: float
    restores_states = True
    """Whether an episode can go on from a saved state, which replays need."""
    reserved: tuple[str, ...] = (ACTION_DELAY.name,)
    """Shifts whose names no parameter may take. It replaces any other shift of its name."""
    success_steps: int | None = None
    """If set, an episode succeeds when `report`'s `at_goal` holds for more steps than this."""
    render_modes: tuple[str, ...] = ()
    film = 0, 1.4
    """The first step and the seconds that a strip of `analyze gaits` shows."""
    stock_id: str | None = None
    """The Gymnasium environment that `speed` compares it with."""
    observation_text = reward_text = fall_text = ""
    """These three describe the task in the generated reference."""

    def __init__(self) -> None:
        if missing := [name for name in REQUIRED if not hasattr(self, name)]:
            raise InputError(f"{type(self).__name__} must set {' and '.join(missing)}.")
        self.folder = Path(inspect.getfile(type(self))).parent
        path = self.folder / CARD
        self.card = parse_settings(Card, read_yaml(path), str(path))
        self.horizon = self.card.horizon
        own = {one.name: one for one in self.parameters}
        if len(own) < len(self.parameters) or own.keys() & {*self.reserved}:
            taken = ", ".join(self.reserved)
            raise InputError(f"Each parameter needs a name of its own, and these exist: {taken}.")
        self.shifts = {one.name: one for one in self.offered_shifts() if one.name not in own}
        """Parameters that the benchmark applies. A body lists one only if it was given."""
        self.known = own | self.shifts
        for one in self.known.values():
            one.checked(one.nominal)
        try:
            self._read_card()
        except InputError as error:
            raise InputError(f"In {path}, {error}") from None

    def offered_shifts(self) -> tuple[Parameter, ...]:
        return ACTION_DELAY, SENSOR_NOISE

    def shifts_in(self, values: ParameterValues) -> dict[str, Any]:
        return {name: value for name, value in values if name in self.shifts}

    def family(self, typed: object) -> list[str]:
        """The shifts that a name such as `motors` stands for. Any other stands for itself."""
        family = str(typed).strip().lower()
        members = [name for name, one in self.shifts.items() if family and one.family == family]
        return members or [self.parameter_name(typed)]

    def _checked_ranges(self, typed: Mapping[str, Range]) -> dict[str, Range]:
        """A family's name stands for each of its shifts."""
        families = {one.family for one in self.shifts.values()} - {""}
        grouped = [key for key in typed if key.strip().lower() in families]
        members = {name: typed[key] for key in grouped for name in self.family(key)}
        return self.checked(members | {key: typed[key] for key in typed if key not in grouped})

    def _read_card(self) -> None:
        for name, bounds in self._checked_ranges(self.card.sound).items():
            self.known[name] = replace(self.known[name], sound=bounds)
        self.groups = [self._checked_ranges(group) for group in self.card.groups]
        self.ranges = {name: bounds for group in self.groups for name, bounds in group.items()}
        varied = {*self.ranges, *map(self.parameter_name, self.card.columns)}
        names = [one.name for one in self.parameters]
        names += [name for name in self.shifts if name in varied and name not in names]
        self.parameters = tuple(self.known[name] for name in names)
        self.splits: dict[str, Split] = {}
        for name, split in self.card.splits.items():
            rows = (dict(zip(self.card.columns, row, strict=True)) for row in split.bodies)
            given = [Domain(self, name, at, self.complete(row)) for at, row in enumerate(rows)]
            domains = (
                replace(body, switch=self._switch(split, body.index))
                for body in (self._drawn_bodies(name, split) if split.draw else given)
            )
            self.splits[name] = Split(name, split.role, (*domains,), (*split.subsets.items(),))
        self.scored_splits = {name: split for name, split in self.splits.items() if split.domains}
        listed = [one for split in self.scored_splits.values() for one in split.domains]
        self.scored = [one for one in listed if not one.switch]
        """The scored bodies that never change. Each has a specialist."""
        self.switching = [one for one in listed if one.switch]
        self.training = next(one for one in self.scored_splits.values() if one.role == "train")
        seen = {one.values for one in listed if self.splits[one.split].role == "train"}
        others = (one for one in listed if self.splits[one.split].role != "train")
        self.held_out = {values for one in others for values in one.ends} - seen
        """The values of the bodies that training must not meet."""
        for domain in listed:
            if domain.unsound or domain.has_ranges:
                raise InputError(f"{domain.name}: {domain.unsound or 'give numbers, not ranges'}.")

        self._check_tests_are_unseen()

    def drawn_body(
        self, rng: np.random.Generator, split: str = CUSTOM, index: int = UNLISTED
    ) -> Domain:
        """One body from the training ranges: for a split that says `draw`, or for one episode.

        Define it if the parameters depend on each other, or if the body changes in mid-episode.
        """
        values = {one.name: one.nominal for one in self.parameters}
        for group in self.groups:
            level = rng.random()
            values |= {name: self.known[name].between(ends, level) for name, ends in group.items()}
        if index == UNLISTED:
            return Domain(self, split, index, tuple(values.items()))
        rounded = {  # So that all machines list the same.
            name: min(max(float(f"{values[name]:.5g}"), low), high)
            for name, (low, high) in self.ranges.items()
        }
        return Domain(self, split, index, self.complete(rounded))

    def _drawn_bodies(self, name: str, split: SplitCard) -> list[Domain]:
        """Each is unlike every earlier body."""
        rng = np.random.default_rng([split.seed, *name.lower().encode()])
        taken = {domain.values for earlier in self.splits.values() for domain in earlier.domains}
        bodies: list[Domain] = []
        for _ in range(DRAWS_PER_BODY * (split.draw or 0)):
            if (body := self.drawn_body(rng, name, len(bodies))).values not in taken:
                taken.add(body.values)
                bodies.append(body)
            if len(bodies) == split.draw:
                return bodies
        raise InputError(f"the ranges hold too few bodies for {name}. Widen them, or draw fewer.")

    def _check_tests_are_unseen(self) -> None:
        """Unless no other bodies exist, as with a direction that is either forwards or back."""
        met = {body.values: body for body in self.scored if self.splits[body.split].role != "test"}
        for body in self.scored:
            is_repeat = self.splits[body.split].role == "test" and body.values in met
            if is_repeat and not self.lists_every_body(met[body.values].split):
                raise InputError(
                    f"the test body {body.name} repeats {met[body.values].name}, so its score "
                    "would not be that of an unseen body. Change one of the two."
                )

    def _switch(self, split: SplitCard, index: int) -> Switch | None:
        if not split.switch_steps:
            return None
        values = self.checked(split.switches[index])
        if not values or any(self.known[name].length for name in values):
            raise InputError("each of `switches` must change a parameter, and not a length.")
        return Switch(*split.switch_steps, tuple(values.items()))

    @classmethod
    @functools.cache
    def instance(cls) -> Self:
        """A task holds nothing that changes, so each process has one of each."""
        task = cls()
        task.adopt_nominal_shifts()
        return task

    def adopt_nominal_shifts(self) -> None:
        """Take each shift's nominal value from the task's physics, so that it changes nothing."""

    def __reduce__(self) -> tuple[Any, ...]:
        if type(self).__module__.startswith(FOLDER_MODULE):  # Another process cannot import that.
            return task_in, (self.folder,)
        return type(self).instance, ()

    def __repr__(self) -> str:
        return f"<Task {self.name}>"

    @abstractmethod
    def simulator(self, slots: int | None, threads: int = 1, draft: bool = False) -> Simulator:
        """For `slots` bodies, or for one with no batch axis. A `draft` may cut corners."""

    def fault(self, domain: Domain, states: np.ndarray, leeway: float = 1) -> str:
        """What an episode's states (T, state size) show that no real body would do, if anything.

        `leeway` scales the limits that it is held to.
        """
        return ""

    def state_from(self, observation: np.ndarray) -> np.ndarray | None:
        """A state that gives `observation` and continues alike, if observations determine one."""
        return None

    def expert_trainer(self) -> Any:
        """An `ExpertTrainer`, if plain SAC will not do."""
        return None

    def lender(self) -> Domain | None:
        """Another task's body, if its specialist drives all of this one's, by `expert_signs`."""
        return None

    def expert_signs(self, body: Mapping[str, float]) -> np.ndarray:
        """For each action, 1 or -1: what makes the `lender`'s specialist right on `body`."""
        raise NotImplementedError

    def observation_space(self) -> Box:
        return Box(-np.inf, np.inf, (self.observation_size,), np.float32)

    def action_space(self) -> Box:
        return Box(-1.0, 1.0, (self.action_size,), np.float32)

    def quota(self, protocol: str, split: str = "") -> int:
        own = self.card.splits.get(split)
        return getattr((own and own.episodes) or self.card.episodes, protocol)

    def split(self, typed: str) -> Split:
        return self.splits[choose("split", typed, self.splits)]

    def scored_split(self, typed: str) -> Split:
        return self.splits[choose("scored split", typed, self.scored_splits)]

    @property
    def headline_split(self) -> Split:
        """The first test split, usually `OOD`, or else the training one."""
        tests = (one for one in self.scored_splits.values() if one.role == "test")
        return next((one for one in tests if not one.switches), self.training)

    def lists_every_body(self, split: str) -> bool:
        """Whether the split has each combination of its parameters' levels, and is no sample."""
        bodies = {domain.values for domain in self.splits[split].domains}
        return len(bodies) == math.prod(len(one.levels) or math.inf for one in self.parameters)

    def has_in_range(self, body: Mapping[str, float]) -> bool:
        """Whether each value lies in its training range or, if it has none, is nominal."""
        ends = {name: self.ranges.get(name, (self.known[name].nominal,) * 2) for name in body}
        return all(low <= body[name] <= high for name, (low, high) in ends.items())

    def parameter_name(self, typed: object) -> str:
        motor = re.fullmatch(r"(motor|locked|cable)\d+", str(typed).strip().lower())
        if motor and motor[0] not in self.known and f"{motor[1]}1" in self.known:
            raise InputError(
                f"{self.name} has {self.action_size} motors, so there is no {motor[0][:20]}. Use "
                f"{motor[1]}1 to {motor[1]}{self.action_size}."
            )
        return choose(f"{self.name} parameter", typed, self.known)

    def checked(self, values: Mapping[Any, object]) -> dict[str, Any]:
        """The given values, under their parameters' own spellings and in their order."""
        given = {}
        for typed, value in values.items():
            name = self.parameter_name(typed)
            if name in given:
                raise InputError(f"{name} is given twice. Keep one of the two.")
            given[name] = self.known[name].checked(value)
        return {name: given[name] for name in self.known if name in given}

    def complete(self, values: Mapping[Any, object]) -> ParameterValues:
        """The given values, and the nominal ones of the task's other parameters."""
        nominal = {one.name: one.nominal for one in self.parameters}
        return tuple((nominal | self.checked(values)).items())

    @property
    def has_experts(self) -> bool:
        return (self.folder / REFERENCES).exists()

    @property
    def is_normalised(self) -> bool:
        return "_reference_file" in vars(self) or bool(self.card.bounds) or self.has_experts

    def require_experts(self) -> None:
        if not self.has_experts:
            raise InputError(
                f"{self.name} has no experts. Make them with `dadp-bench experts adopt`, from a "
                "policy that `train --agent rma --preset teacher` gives, or with `experts train "
                "--install`. The agents rma and dr need none."
            )

    @functools.cached_property
    def _reference_file(self) -> ReferenceFile:
        self.require_experts()
        domains = [*self.scored, *self.switching, *(one.unchanged for one in self.switching)]
        counts = Counter(map(reference_key, domains))
        stored = read_references(self.folder / REFERENCES, counts, not self.card.bounds)
        if stored.measured_on and stored.measured_on.definition != self.definition():
            raise self.outdated_references("its version, its horizon or a scored body")
        return stored

    @property
    def reference_stamp(self) -> Stamp | None:
        return self._reference_file.measured_on

    def definition(self, splits: Collection[str] | None = None) -> str:
        """A checksum of what `task.yaml` says of the scored splits, or of these among them."""
        bodies = {
            name: [(domain.values, domain.switch, *domain.changes) for domain in split.domains]
            for name, split in self.scored_splits.items()
            if splits is None or name in splits
        }
        text = json.dumps([self.card.version, self.horizon, bodies], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def outdated_references(self, what: str) -> InputError:
        return InputError(
            f"{self.name} has changed since its references were measured: {what}. Undo that, or "
            f"raise the `version` in its {CARD}, delete {self.folder / REFERENCES}, and run "
            f"`dadp-bench experts train --task {self.name} --install` with a new --out."
        )

    @property
    def references(self) -> dict[str, list[Reference]]:
        """By split, then by body. A split that switches has a second list, for no change."""
        return self._reference_file.splits

    def bounds(self, split: str, index: int) -> Bounds | None:
        """Of a listed body. None if the task is scored in raw returns."""
        if self.card.bounds:
            return Bounds(*self.card.bounds)
        return self.references[split][index].bounds if self.is_normalised else None

    def reference(self, domain: Domain) -> Reference:
        return self.references[reference_key(domain)][domain.index]

    @property
    def fixed_expert(self) -> int:
        """The training body whose specialist the control `fixed` plays on every body."""
        if (index := self._reference_file.fixed) >= len(self.training.domains):
            raise InputError(f"In {self.folder / REFERENCES}, `fixed` is not a training body.")
        return index
