"""What a typed name stands for: an entry point, or `module:name` in the user's own code."""

import functools
import importlib
import sys
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from typing import Any

from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.extras import as_missing_extra
from dadp_bench.portable.file import is_policy_file

AGENTS = "dadp_bench.agents"
TRAINERS = "dadp_bench.trainers"
KINDS = {AGENTS: "agent", TRAINERS: "trainable agent"}


@functools.cache
def _installed(group: str) -> EntryPoints:
    return entry_points(group=group)


def registered(group: str) -> list[str]:
    return sorted(_installed(group).names)


def agent_name(typed: str, group: str = AGENTS) -> str:
    """A registered name in its own spelling, or else `module:name` or a file as typed."""
    if not isinstance(typed, str):
        raise InputError(f"Give the agent's name, such as 'dadp', not a {type(typed).__name__}.")
    if ":" in typed or is_policy_file(typed):
        return typed
    return choose(KINDS[group], typed, registered(group))


def is_ours(name: str) -> bool:
    """Whether the agent's code comes with dadp-bench."""
    points = _installed(AGENTS).select(name=name)
    return {point.dist and point.dist.name for point in points} == {"dadp-bench"}


def alias_for(agent: str, data: str | None) -> str:
    """The name that selects our weights of `agent` that were trained on this kind of data."""
    return _our_variant(agent, data=data)


def with_demonstration(typed: str) -> str:
    """The name under which one of our agents takes a demonstration, if it can."""
    name = typed.strip().lower()
    return _our_variant(name, information="demonstration") if is_ours(name) else typed


def _our_variant(agent: str, **changes: Any) -> str:
    ours = filter(is_ours, registered(AGENTS))
    variants = {name: getattr(find(name), "variant", None) for name in ours}
    wanted = (variant := variants.get(agent)) and variant._replace(**changes)
    return next((name for name, own in variants.items() if wanted and own == wanted), agent)


def find(typed: str, group: str = AGENTS) -> Any:
    """The object with this name."""
    name = agent_name(typed, group)
    return _imported(name) if name not in _installed(group).names else _loaded(group, name)


def _loaded(group: str, name: str) -> Any:
    points = _installed(group).select(name=name)
    if len(targets := sorted({point.value for point in points})) > 1:
        raise InputError(
            f"Both {' and '.join(targets)} are installed as {name}. Rename or remove one."
        )
    try:
        return points[name].load()
    except Exception as error:  # A stranger's code may raise anything.
        cause = f"{type(error).__name__}: {error}"
        broken = InputError(f"The plug-in {name} ({targets[0]}) cannot be used: {cause}")
        raise as_missing_extra(error) or broken from error


def _imported(name: str) -> Any:
    module_name, _, attribute = name.partition(":")
    if not all(part.isidentifier() for part in module_name.split(".")) or name.count(":") != 1:
        raise InputError(f"{name!r} is not module:factory. For make in my_agent.py: my_agent:make.")
    if str(Path.cwd()) not in sys.path:  # An installed script does not search the current folder.
        sys.path.insert(0, str(Path.cwd()))
    try:
        script = sys.modules["__main__"]  # Importing it by its name would run it again.
        is_script = Path(getattr(script, "__file__", "")).stem == module_name
        module = script if is_script else importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        raise as_missing_extra(error) or InputError(
            f"Cannot import {module_name}: {error}. Run from the folder that holds it, name it "
            "without .py, and install what it needs."
        ) from None
    if not hasattr(module, attribute):
        callables = [key for key, value in vars(module).items() if callable(value)]
        attribute = choose(f"factory in {module_name}", attribute, callables)
    return getattr(module, attribute)
