"""A sweep file, and the runs that it stands for."""

import itertools
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from dadp_bench.core.registry import select
from dadp_bench.core.suite import Suite
from dadp_bench.core.task import Task
from dadp_bench.datasets.catalog import checked_id, defined_plan, main_dataset, plans_of
from dadp_bench.players.installed import AGENTS, TRAINERS, find_trainer, is_online, registered
from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.settings import Settings, as_number, nested, parse_settings
from dadp_bench.plumbing.user_files import read_yaml
from dadp_bench.protocol.scoring import PROTOCOLS

MAX_RUNS = 10_000

OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Names = Annotated[list[str], Field(min_length=1), OneOrMore]
Seed = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(as_number)]


class Sweep(Settings):
    agents: Names
    suite: str | None = None
    tasks: Names | None = None
    seeds: Annotated[list[Seed], Field(min_length=1), OneOrMore] = [0]
    settings: Annotated[dict[str, dict[str, Any]], Field(min_length=1)] = {"default": {}}
    """Named changes to the preset."""
    preset: str = "compact"
    dataset: str | None = None
    """A kind of the task's datasets, or a Minari id. By default, its main kind."""
    protocol: str = "standard"
    splits: Names | None = None
    """By default, the ranked ones, and any others that neither tune nor switch."""


class Training(BaseModel, frozen=True):
    preset: str
    dataset: str | None
    """None, if it trains in the simulator."""
    settings: dict[str, Any]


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

    @property
    def name(self) -> str:
        """Also its folder within the sweep's."""
        return f"{self.agent}/{self.setting}/{self.task.lower()}/seed-{self.seed}"

    @property
    def result_name(self) -> str:
        return "-".join([self.protocol, *self.splits]).lower() + ".json"


def load_sweep(path: Path) -> list[Job]:
    """Every run, in an order that finishes one seed everywhere before the next."""
    sweep = parse_settings(Sweep, read_yaml(path), str(path))
    agents = {choose("agent", agent, registered(AGENTS)): None for agent in sweep.agents}
    (suite, tasks), seeds = select(sweep.tasks, sweep.suite), dict.fromkeys(sweep.seeds)
    if len(seeds) * len(tasks) * len(sweep.settings) * len(agents) > MAX_RUNS:
        raise InputError(f"{path} is past the limit of {MAX_RUNS} runs. Split it.")
    settings = {_folder_name(name): one for name, one in sweep.settings.items()}
    try:
        runs = [
            _run(sweep, suite, task, agent, setting, settings[setting])
            for task, setting, agent in itertools.product(tasks, settings, agents)
        ]
    except InputError as error:
        raise InputError(f"In {path}: {error}") from None
    return [run.model_copy(update={"seed": seed}) for seed in seeds for run in runs]


def _run(
    sweep: Sweep, suite: Suite, task: Task, agent: str, setting: str, changes: dict[str, Any]
) -> Job:
    task.require_experts()
    usual = [
        name
        for name, split in task.scored_splits.items()
        if name in suite.ranked_splits or not (split.role == "tune" or split.switches)
    ]
    chosen = {task.scored_split(typed).name for typed in sweep.splits or usual}
    training = None
    if agent in registered(TRAINERS):
        if sweep.dataset and is_online(agent):
            raise InputError(f"{agent} trains in the simulator. Give it a sweep with no dataset.")
        preset = sweep.preset.strip().lower()
        dataset = None if is_online(agent) else _dataset(sweep.dataset, task)
        training = Training(preset=preset, dataset=dataset, settings=_overrides(changes))
        try:
            if check := getattr(find_trainer(agent), "preset", None):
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
    )


def _folder_name(typed: str) -> str:
    if not re.fullmatch(r"[a-z0-9][\w.+-]{0,63}", typed.lower(), re.ASCII):
        raise InputError(
            f"The setting {typed[:100]!r} names a folder. Use up to 64 letters, digits and . _ + -"
        )
    return typed.lower()


def _dataset(typed: str | None, task: Task) -> str:
    if typed is None:
        return main_dataset(task)
    if not re.search(r"-v\d+$", typed.strip(), re.IGNORECASE):
        ids = {str(plan.kind): plan.id for plan in plans_of(task).values()}
        return ids[choose(f"dataset kind of {task.name}", typed, ids)]
    if (plan := defined_plan(typed.strip())) and plan.task is not task:
        raise InputError(f"{plan.id} is not {task.name}'s data. Give a kind, such as {plan.kind}.")
    return checked_id(typed.strip())


def _overrides(changes: dict[str, Any]) -> dict[str, Any]:
    levels = [nested(changes.items())]
    for level in levels:
        for key, value in level.items():
            if isinstance(value, list):
                raise InputError(
                    f"{key} takes one value. Give each value a named setting of its own."
                )
        levels += [value for value in level.values() if isinstance(value, dict)]
    return levels[0]
