"""Finding agents and their trainers: by entry point, or as `module:factory`."""

import functools
import importlib
import inspect
import sys
from collections.abc import Callable
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from typing import Any

from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.portable.file import PolicyFile, check_given_alone, is_policy_file
from dadp_bench.protocol.agent import Agent, TaskInfo, task_info
from dadp_bench.protocol.policy import as_agent

AGENTS = "dadp_bench.agents"
TRAINERS = "dadp_bench.trainers"


@functools.cache
def _installed(group: str) -> EntryPoints:
    return entry_points(group=group)


def registered(group: str) -> list[str]:
    return sorted(_installed(group).names)


def agent_name(typed: str) -> str:
    """A registered name in its own spelling, or else `module:factory` or a file as typed."""
    if not isinstance(typed, str):
        raise InputError(f"Give the agent's name, such as 'dadp', not a {type(typed).__name__}.")
    if ":" in typed or is_policy_file(typed):
        return typed
    return choose("agent", typed, registered(AGENTS))


def is_ours(name: str) -> bool:
    """Whether the agent's code comes with dadp-bench."""
    points = _installed(AGENTS).select(name=name)
    return {point.dist and point.dist.name for point in points} == {"dadp-bench"}


def shipped_name(agent: str, dataset: str | None) -> str:
    """The name that selects our weights of `agent` that were trained on this kind of data."""
    return named if is_ours(named := f"{agent}-{dataset}") else agent


def find_trainer(typed: str) -> Any:
    return _load(TRAINERS, choose("trainable agent", typed, registered(TRAINERS)))


def _load(group: str, name: str) -> Any:
    points = _installed(group).select(name=name)
    if len(targets := sorted({point.value for point in points})) > 1:
        raise InputError(
            f"Both {' and '.join(targets)} are installed as {name}. Rename or remove one."
        )
    try:
        return points[name].load()
    except Exception as error:  # A stranger's code may raise anything.
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"The plug-in {name} ({targets[0]}) cannot be used: {cause}") from error


def make_agent(
    name: str,
    task: str | Task | TaskInfo,
    checkpoint: str | Path | None = None,
    device: str | None = None,
) -> Agent:
    """Make a registered agent, the one that `module:factory` names, or that of an .onnx file.

    A factory gets a `TaskInfo`, and the keywords `checkpoint` and `device` if those are given.
    """
    return as_agent(call_factory(name, task, checkpoint, device))


def call_factory(
    name: str,
    task: str | Task | TaskInfo,
    checkpoint: str | Path | None = None,
    device: str | None = None,
) -> Any:
    """Whatever the factory returns, which for `analyze` may be an encoder that cannot act."""
    name = agent_name(name)
    if is_policy_file(name):
        check_given_alone(name, checkpoint, device)
        return PolicyFile(name).agent(task_info(task))
    factory = _import_factory(name) if ":" in name else _load(AGENTS, name)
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


def is_online(agent: str) -> bool:
    """Whether its trainer learns in the simulator, and so takes no dataset."""
    return getattr(find_trainer(agent), "online", False)
