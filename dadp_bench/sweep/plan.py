"""A sweep file, and the runs that it stands for."""

import itertools
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from dadp_bench.datasets.catalog import catalog, checked_id, dataset_id
from dadp_bench.envs.registry import SCORED_SPLITS, SCORED_TASKS, scored_task
from dadp_bench.errors import InputError, choose
from dadp_bench.plugins import AGENTS, TRAINERS, registered
from dadp_bench.protocol.scoring import EPISODES
from dadp_bench.settings import Settings, as_number, parse_settings
from dadp_bench.user_files import read_yaml

MAX_RUNS = 10_000
MAX_CHANGES = 200
"""In one entry of `settings`."""

OneOrMore = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Names = Annotated[list[str], Field(min_length=1), OneOrMore]
Seed = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(as_number)]


class Sweep(Settings):
    agents: Names
    tasks: Names = list(SCORED_TASKS)
    seeds: Annotated[list[Seed], Field(min_length=1), OneOrMore] = [0]
    settings: Annotated[dict[str, dict[str, Any]], Field(min_length=1)] = {"default": {}}
    """Named changes to the preset."""
    preset: str = "compact"
    dataset: str = "expert"
    """A kind of the task's datasets, or a Minari id."""
    protocol: str = "standard"
    splits: Names = ["IID", "OOD", "Extrap"]


class Run(BaseModel, frozen=True):
    """One training, and its evaluation."""

    agent: str
    setting: str
    task: str
    seed: int
    training: list[str] | None
    """Flags of `train`, if the agent trains."""
    protocol: str
    splits: list[str]

    @property
    def name(self) -> str:
        """Also its folder within the sweep's."""
        return f"{self.agent}/{self.setting}/{self.task.lower()}/seed-{self.seed}"

    @property
    def result_name(self) -> str:
        return "-".join([self.protocol, *self.splits]).lower() + ".json"


def load_sweep(path: Path) -> list[Run]:
    """Every run, in an order that finishes one seed everywhere before the next."""
    sweep = parse_settings(Sweep, read_yaml(path), str(path))
    agents = {choose("agent", agent, registered(AGENTS)): None for agent in sweep.agents}
    tasks, seeds = dict.fromkeys(map(scored_task, sweep.tasks)), dict.fromkeys(sweep.seeds)
    if len(seeds) * len(tasks) * len(sweep.settings) * len(agents) > MAX_RUNS:
        raise InputError(f"{path} is past the limit of {MAX_RUNS} runs. Split it.")
    changes = {_folder_name(name): _assignments(one) for name, one in sweep.settings.items()}
    datasets = {task: _dataset(sweep.dataset, task) for task in tasks}
    protocol = choose("protocol", sweep.protocol, EPISODES)
    chosen = {choose("scored split", split, SCORED_SPLITS) for split in sweep.splits}
    splits, trainable = sorted(chosen, key=SCORED_SPLITS.index), registered(TRAINERS)

    def training(task: str, setting: str) -> list[str]:
        flags = [f"--preset={sweep.preset.strip().lower()}", f"--dataset={datasets[task]}"]
        return flags + [f"--set={change}" for change in changes[setting]]

    return [
        Run(
            agent=agent,
            setting=setting,
            task=task,
            seed=seed,
            training=training(task, setting) if agent in trainable else None,
            protocol=protocol,
            splits=splits,
        )
        for seed, task, setting, agent in itertools.product(seeds, tasks, changes, agents)
    ]


def _folder_name(typed: str) -> str:
    if not re.fullmatch(r"[a-z0-9][\w.+-]{0,63}", typed.lower(), re.ASCII):
        raise InputError(
            f"The setting {typed[:100]!r} names a folder. Use up to 64 letters, digits and . _ + -"
        )
    return typed.lower()


def _dataset(typed: str, task: str) -> str:
    if re.search(r"-v\d+$", typed.strip(), re.IGNORECASE):
        return checked_id(typed.strip())
    kinds = {name.split("/")[-1].removesuffix("-v0"): None for name in catalog()}
    return dataset_id(task, choose("dataset kind", typed, kinds))


def _assignments(changes: dict[str, Any]) -> list[str]:
    """["a.b=1"] from {"a": {"b": "1"}} or {"a.b": "1"}."""
    pending, found = list(changes.items()), []
    for count, (key, value) in enumerate(pending):
        if count > MAX_CHANGES:
            raise InputError(f"A setting is past the limit of {MAX_CHANGES} keys.")
        if isinstance(value, dict):
            pending += [(f"{key}.{inner}", part) for inner, part in value.items()]
        elif isinstance(value, list):
            raise InputError(f"{key} takes one value. Give each value a named setting of its own.")
        else:
            found.append(f"{key.lower()}={value}")
    return sorted(found)
