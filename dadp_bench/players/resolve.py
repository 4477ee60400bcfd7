"""The one resolver: every command and function finds its agents here."""

import inspect
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dadp_bench.core.task import Task
from dadp_bench.players.exported import through_graph
from dadp_bench.players.files import policy_files
from dadp_bench.players.installed import AGENTS, agent_name, find, registered, with_demonstration
from dadp_bench.players.pairing import pair
from dadp_bench.players.shipped import Shipped
from dadp_bench.plumbing.errors import InputError, UnsupportedTaskError
from dadp_bench.plumbing.signatures import signature_of
from dadp_bench.portable.checkpoints import MANIFEST, read_manifest, trained_task
from dadp_bench.portable.file import PolicyFile, check_given_alone, is_policy_file
from dadp_bench.portable.units import in_own_units
from dadp_bench.protocol.agent import Agent, DemonstrationAgent, TaskInfo, task_info
from dadp_bench.protocol.policy import agent_label, as_agent, is_agent, is_module

Checkpoints = str | Path | Sequence[str | Path]
Purpose = Literal["acting", "long scoring", "inspecting"]
"""A shipped agent acts through its graph, and in long scoring so does a user's checkpoint, since
exporting it then pays. For inspecting, an agent keeps its torch model."""


class Player(NamedTuple):
    task: str
    train_seed: int | None
    """If the agent does not say."""
    agent: Agent


def find_players(
    given: Any,
    tasks: Sequence[str],
    *,
    named: bool = True,
    checkpoints: Checkpoints = (),
    train_seed: int | None = None,
    device: str | None = None,
    purpose: Purpose = "acting",
    demonstration: bool = False,
) -> tuple[str, list[Player]]:
    """The agent's name, and its player for each task and training seed.

    `given` is any form that `evaluate` takes. `named` says that the user chose `tasks`.
    """
    if demonstration and isinstance(given, str):
        given = with_demonstration(given)
    name, players = _players(given, tasks, named, checkpoints, train_seed, device, purpose)
    if demonstration and not all(isinstance(own.agent, DemonstrationAgent) for own in players):
        raise InputError(
            f"{name} cannot use a demonstration. Drop --demonstration, or give it a way to: "
            "see dadp_bench.DemonstrationAgent, or a Policy's demonstration_size."
        )
    return name, players


def _players(
    given: Any,
    tasks: Sequence[str],
    named: bool,
    checkpoints: Checkpoints,
    train_seed: int | None,
    device: str | None,
    purpose: Purpose,
) -> tuple[str, list[Player]]:
    paths = [checkpoints] if isinstance(checkpoints, str | Path) else checkpoints
    if _holds_policies(given):
        check_given_alone(str(given), paths, device)
        name, found = policy_files(Path(given), tasks if named else None, train_seed)
        return name, [Player(*player) for player in found]
    typed_name, players = agent_name(str(given)) if isinstance(given, str | Path) else None, []
    for task, checkpoint, seed in pair(tasks, named, paths, train_seed):
        try:
            agent = as_agent(find_agent(given, task_info(task), checkpoint, device, purpose))
        except UnsupportedTaskError as error:
            if named:
                raise
            print(f"Skipping {task}: {error}", file=sys.stderr)
            continue
        if checkpoint and purpose == "long scoring" and (device or "cpu").lower() == "cpu":
            agent = through_graph(agent, task_info(task), checkpoint)
        players.append(Player(task, seed, agent))
    if not players:
        raise InputError(f"{typed_name} supports none of these tasks. Choose another agent.")
    return typed_name or agent_label(players[0].agent), players


def one_player(
    given: Any, task: str | None, checkpoint: str | Path | None, purpose: Purpose = "acting"
) -> tuple[str, Player]:
    """As `find_players`, for what takes a single policy."""
    if task is None and not (checkpoint or _holds_policies(given)):
        raise InputError("Give the task, as in --task Walker2d.")
    tasks = [] if task is None else [task_info(task).name]
    name, players = find_players(
        given, tasks, named=bool(tasks), checkpoints=checkpoint or (), purpose=purpose
    )
    if len(players) > 1:
        raise InputError(f"{given} holds {len(players)} policies. Give one of its files.")
    return name, players[0]


def find_agent(
    given: Any,
    task: TaskInfo,
    checkpoint: str | Path | None = None,
    device: str | None = None,
    purpose: Purpose = "acting",
) -> Any:
    """For one task: whatever `as_agent` takes or, for `analyze`, an encoder that cannot act."""
    if isinstance(given, Mapping):
        by_task = {task_info(key).name: value for key, value in given.items()}
        if task.name not in by_task:
            raise InputError(f"No agent is given for {task.name}. Add one, or leave the task out.")
        given = by_task[task.name]
    label, by_name = getattr(given, "__name__", "it"), isinstance(given, str | Path)
    if by_name:
        if is_policy_file(label := str(given)):
            check_given_alone(label, checkpoint, device)
            return PolicyFile(label).agent(task)
        given = find(label)
    if isinstance(given, Shipped):
        factory = given.in_torch if purpose == "inspecting" else given
    elif hasattr(given, "as_method"):  # A kit.Method, or a subclass of kit.Model.
        factory = given.as_method(label).load_agent
    elif _is_factory(given, by_name):
        factory = given
    elif checkpoint:
        raise InputError("A checkpoint needs the agent's name or factory, not a finished agent.")
    else:
        return given
    options = {"checkpoint": checkpoint and Path(checkpoint), "device": device}
    keywords: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    try:
        signature_of(factory).bind(task, **keywords)
    except TypeError as error:
        call = ", ".join(["task", *(f"{key}=..." for key in keywords)])
        raise InputError(f"The agent {label} cannot be made as factory({call}): {error}.") from None
    return factory(task, **keywords)


def make_agent(
    name: str,
    task: str | Task | TaskInfo,
    checkpoint: str | Path | None = None,
    device: str | None = None,
) -> Agent:
    """Make a registered agent, the one that `module:factory` names, or that of an .onnx file.

    A factory gets a `TaskInfo`, and the keywords `checkpoint` and `device` if those are given.
    A shipped agent acts through its exported step. With a `device`, it is its torch model.
    """
    return as_agent(find_agent(name, task_info(task), checkpoint, device))


def load_agent(checkpoint: str | Path, device: str | None = None, task: str | None = None) -> Agent:
    """The agent in a folder that `train` wrote, or in a policy file, or a shipped one.

    A name needs its task, which may come second: `load_agent("kalman", "Walker2d")`. An agent that
    was trained on your own data acts in that data's units.
    """
    is_name = str(checkpoint).strip().lower() in registered(AGENTS)
    if is_name and (task or not Path(checkpoint, MANIFEST).exists()):
        task, device = (task, device) if task else (device, None)
        if task is None:
            raise InputError(f"Say for which task, as in load_agent({checkpoint!r}, 'Walker2d').")
        return make_agent(str(checkpoint), task, device=device)
    if is_policy_file(checkpoint):
        return one_player(checkpoint, task, None)[1].agent
    manifest = read_manifest(checkpoint)
    agent: Any = make_agent(manifest.agent, trained_task(manifest), checkpoint, device)
    if not manifest.spaces:
        return agent
    return in_own_units(agent, manifest.spaces.action_low, manifest.spaces.action_high)


def _holds_policies(given: Any) -> bool:
    if not isinstance(given, str | Path):
        return False
    is_registered = str(given).lower() in registered(AGENTS)
    return is_policy_file(given) or (not is_registered and Path(given).is_dir())


def _is_factory(given: Any, by_name: bool) -> bool:
    """A policy and a factory are both functions of one argument, which tells them apart."""
    if not callable(given) or is_module(given) or is_agent(given):
        return False
    try:
        arguments = list(signature_of(given).parameters.values())
    except ValueError:  # A compiled function does not say.
        return by_name
    if not arguments:
        return by_name
    name, annotation = arguments[0].name, str(arguments[0].annotation)
    if name == "task" or TaskInfo.__name__ in annotation or inspect.isclass(given):
        return True
    return by_name and name not in ("obs", "observation", "observations")
