"""Finding agents and their trainers: by entry point, or as `module:factory`."""

import importlib
import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from dadp_bench.errors import InputError, choose
from dadp_bench.protocol.agent import Agent, TaskInfo, task_info

AGENTS = "dadp_bench.agents"
TRAINERS = "dadp_bench.trainers"


@dataclass(frozen=True, kw_only=True)
class TrainRequest:
    """What a function in the entry-point group `dadp_bench.trainers` is called with."""

    task: TaskInfo
    dataset: str
    out: Path
    preset: str = "compact"
    seed: int = 0
    device: str = "cpu"
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Settings that replace the preset's, nested as the preset is."""


def registered(group: str) -> list[str]:
    return sorted(entry_points(group=group).names)


def agent_name(typed: str) -> str:
    """A registered name in its own spelling, or `module:factory` as typed."""
    return typed if ":" in typed else choose("agent", typed, registered(AGENTS))


def find_trainer(typed: str) -> Callable[[TrainRequest], None]:
    return entry_points(group=TRAINERS)[
        choose("trainable agent", typed, registered(TRAINERS))
    ].load()


def make_agent(
    name: str, task: str, checkpoint: str | Path | None = None, device: str | None = None
) -> Agent:
    """Call the factory of a registered agent, or the one that `module:factory` names.

    It gets a `TaskInfo`, and the keywords `checkpoint` and `device` if those are given.
    """
    name = agent_name(name)
    factory = _import_factory(name) if ":" in name else entry_points(group=AGENTS)[name].load()
    given = {"checkpoint": checkpoint and Path(checkpoint), "device": device}
    keywords = {key: value for key, value in given.items() if value is not None}
    try:
        inspect.signature(factory).bind(task, **keywords)
    except TypeError as error:
        call = ", ".join(["task", *(f"{key}=..." for key in keywords)])
        raise InputError(f"The agent {name} cannot be made as factory({call}): {error}.") from None
    return factory(task_info(task), **keywords)


def _import_factory(name: str) -> Callable[..., Agent]:
    module_name, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in module_name.split(".")) or name.count(":") > 1:
        raise InputError(f"{name!r} is not module:factory. For make in my_agent.py: my_agent:make.")
    if str(Path.cwd()) not in sys.path:  # An installed script does not search the current folder.
        sys.path.insert(0, str(Path.cwd()))
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        raise InputError(
            f"Cannot import {module_name}: {error}. Run from the folder that holds it, name it "
            "without .py, and install what it needs."
        ) from None
    if not callable(getattr(module, attribute, None)):
        callables = [key for key, value in vars(module).items() if callable(value)]
        attribute = choose(f"factory in {module_name}", attribute, callables)
    return getattr(module, attribute)
