"""A sweep file, and the runs that it stands for."""

import hashlib
import itertools
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from dadp_bench.core.registry import select_suites
from dadp_bench.core.suite import Suite
from dadp_bench.core.task import Task
from dadp_bench.datasets.catalog import checked_id, defined_plan, main_dataset, plans_of
from dadp_bench.datasets.read import DOMAIN_KEY
from dadp_bench.players.installed import TRAINERS, agent_name, find, registered
from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.settings import Settings, as_number, nested, parse_settings
from dadp_bench.plumbing.user_files import read_yaml
from dadp_bench.portable.file import is_policy_file
from dadp_bench.protocol.fresh import scored_names
from dadp_bench.protocol.scoring import PROTOCOLS
from dadp_bench.runs.train import find_trainer, is_online

MAX_RUNS = 10_000
LONGEST_LABEL = 120
DEMONSTRATED = "demonstration"
"""What begins the name of a result in that track."""

OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Names = Annotated[list[str], Field(min_length=1), OneOrMore]
Seed = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(as_number)]


class Sweep(Settings):
    agents: Names
    suite: Names | None = None
    tasks: Names | None = None
    seeds: Annotated[list[Seed], Field(min_length=1), OneOrMore] = [0]
    settings: Annotated[dict[str, dict[str, Any]], Field(min_length=1)] = {"default": {}}
    """Named changes to the preset. One with lists of values stands for their grid."""
    preset: str = "compact"
    dataset: str | None = None
    """A kind of the task's datasets, or a Minari id. By default, its main kind."""
    domain_key: str = DOMAIN_KEY
    protocol: str = "standard"
    splits: Names | None = None
    """By default, the ranked ones, and any others that neither tune nor switch."""
    demonstration: bool = False
    """Whether to score in that track. Both tracks can share a folder, and so its checkpoints."""


class Training(BaseModel, frozen=True):
    preset: str
    dataset: str | None
    """None, if it trains in the simulator."""
    settings: dict[str, Any]
    domain_key: Annotated[str, Field(exclude_if=lambda key: key == DOMAIN_KEY)] = DOMAIN_KEY


class Job(BaseModel, frozen=True):
    """One training, and its evaluation."""

    agent: str
    setting: str
    task: str
    seed: int
    training: Training | None
    """If the agent trains."""
    suite: str
    protocol: str
    splits: list[str]
    demonstration: bool = False

    @property
    def name(self) -> str:
        """Also its folder within the sweep's."""
        return f"{self.agent.replace(':', '.')}/{self.setting}/{self.task.lower()}/seed-{self.seed}"

    @property
    def result_name(self) -> str:
        track = [DEMONSTRATED] if self.demonstration else []
        return "-".join([*track, self.protocol, *self.splits]).lower() + ".json"


def load_sweep(path: Path) -> list[Job]:
    """Every run, in an order that finishes one seed everywhere before the next."""
    sweep = parse_settings(Sweep, read_yaml(path), str(path))
    agents = {_agent(agent): None for agent in sweep.agents}
    tasks = {task: suite for suite, own in select_suites(sweep.tasks, sweep.suite) for task in own}
    seeds = dict.fromkeys(sweep.seeds)
    try:
        changes = {name: _values_by_key(given) for name, given in sweep.settings.items()}
        points = sum(math.prod(map(len, own.values())) for own in changes.values())
        if len(seeds) * len(tasks) * points * len(agents) > MAX_RUNS:
            raise InputError(f"it is past the limit of {MAX_RUNS} runs. Split it.")
        settings = dict(point for name, own in changes.items() for point in _grid(name, own))
        if len(settings) < points:
            raise InputError("two settings have one name. Rename one, or list each value once.")
        runs = [
            _run(sweep, tasks[task], task, agent, setting, settings[setting])
            for task, setting, agent in itertools.product(tasks, settings, agents)
        ]
    except InputError as error:
        raise InputError(f"In {path}: {error}") from None
    return [run.model_copy(update={"seed": seed}) for seed in seeds for run in runs]


def _run(
    sweep: Sweep, suite: Suite, task: Task, agent: str, setting: str, changes: dict[str, Any]
) -> Job:
    usual = [
        name
        for name, split in task.scored_splits.items()
        if name in suite.ranked_splits or not (split.role == "tune" or split.switches)
    ]
    chosen = {choose("scored split", typed, scored_names(task)) for typed in sweep.splits or usual}
    training = None
    if agent in registered(TRAINERS) or hasattr(find(agent), "as_method"):
        trainer = find_trainer(agent)
        if sweep.dataset and is_online(trainer):
            raise InputError(f"{agent} trains in the simulator. Give it a sweep with no dataset.")
        preset = sweep.preset.strip().lower()
        dataset = None if is_online(trainer) else _dataset(sweep.dataset, task, trainer)
        training = Training(
            preset=preset, dataset=dataset, settings=changes, domain_key=sweep.domain_key
        )
        try:
            if check := getattr(trainer, "preset", None):
                check(preset, task.name, training.settings)
        except InputError as error:
            raise InputError(f"{agent} cannot train with the setting {setting}. {error}") from None
    return Job(
        agent=agent,
        setting=setting,
        task=task.name,
        seed=0,
        training=training,
        suite=f"{suite.name}@{suite.version}",
        protocol=choose("protocol", sweep.protocol, PROTOCOLS),
        splits=[name for name in task.splits if name in chosen],
        demonstration=sweep.demonstration,
    )


def _folder_name(typed: str) -> str:
    if not re.fullmatch(r"[a-z0-9][\w.+-]{0,63}", typed.lower(), re.ASCII):
        raise InputError(
            f"The setting {typed[:100]!r} names a folder. Use up to 64 letters, digits and . _ + -"
        )
    return typed.lower()


def _dataset(typed: str | None, task: Task, trainer: Any) -> str:
    if typed is None:
        return main_dataset(task, getattr(trainer, "dataset_kind", None))
    if not re.search(r"-v\d+$", typed.strip(), re.IGNORECASE):
        ids = {str(plan.kind): plan.id for plan in plans_of(task).values()}
        return ids[choose(f"dataset kind of {task.name}", typed, ids)]
    if (plan := defined_plan(typed.strip())) and plan.task is not task:
        raise InputError(f"{plan.id} is not {task.name}'s data. Give a kind, such as {plan.kind}.")
    return checked_id(typed.strip())


def _agent(typed: str) -> str:
    if is_policy_file(typed):
        raise InputError(f"A sweep takes names, and {typed} is a file. Score it with `eval`.")
    return agent_name(typed)


def _values_by_key(changes: dict[str, Any]) -> dict[str, list[Any]]:
    """Each dotted key with the values that it takes: one, unless a list was given."""
    found, pending = {}, list(nested(changes.items()).items())
    for key, value in pending:
        if isinstance(value, dict):
            pending += [(f"{key}.{inner}", part) for inner, part in value.items()]
            continue
        found[key] = value if isinstance(value, list) else [value]
        if not found[key] or not all(isinstance(choice, str) for choice in found[key]):
            raise InputError(f"{key} takes one value, or a list of single values to try.")
    return found


def _grid(name: str, values: dict[str, list[Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each combination, under a name that ends with the values that set it apart."""
    for combination in itertools.product(*values.values()):
        point = dict(zip(values, combination, strict=True))
        varied = [f"{key}-{point[key]}" for key in values if len(values[key]) > 1]
        label = re.sub(r"[^\w.+-]", "_", "+".join(varied).lower(), flags=re.ASCII)
        if len(label) > LONGEST_LABEL:
            label = f"{label[:LONGEST_LABEL]}-{hashlib.sha256(label.encode()).hexdigest()[:8]}"
        yield "+".join(filter(None, [_folder_name(name), label])), nested(point.items())
