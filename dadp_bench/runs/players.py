"""What `--agent` and `--checkpoint` stand for: an agent for each task and training seed."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dadp_bench.core.registry import get_task
from dadp_bench.players.installed import AGENTS, agent_name, make_agent, registered
from dadp_bench.players.pairing import pair
from dadp_bench.plumbing.errors import InputError, UnsupportedTaskError
from dadp_bench.portable.file import PolicyFile, check_given_alone, is_policy_file
from dadp_bench.protocol.agent import Agent, task_info


class Player(NamedTuple):
    task: str
    train_seed: int | None
    """If the agent does not say."""
    agent: Agent


def players(
    agent: str | Path,
    tasks: Sequence[str],
    named: bool,
    checkpoints: str | Path | Sequence[str | Path] = (),
    train_seed: int | None = None,
    device: str | None = None,
) -> tuple[str, list[Player]]:
    """The agent's name, and its players. `named` says that the user chose `tasks`."""
    agent = str(agent) if isinstance(agent, Path) else agent
    is_folder = isinstance(agent, str) and agent.lower() not in registered(AGENTS)
    if (is_folder and Path(agent).is_dir()) or is_policy_file(agent):
        check_given_alone(agent, checkpoints, device)
        return _from_files(Path(agent), tasks if named else None, train_seed)
    name, made = agent_name(agent), []
    given = [checkpoints] if isinstance(checkpoints, str | Path) else checkpoints
    for task, checkpoint, own_seed in pair(tasks, named, given, train_seed):
        try:
            made.append(Player(task, own_seed, make_agent(name, task, checkpoint, device)))
        except UnsupportedTaskError as error:
            if named:
                raise
            print(f"Skipping {task}: {error}", file=sys.stderr)
    if not made:
        raise InputError(f"{name} supports none of these tasks. Choose another agent.")
    return name, made


def _from_files(
    path: Path, tasks: Sequence[str] | None, train_seed: int | None
) -> tuple[str, list[Player]]:
    if not path.is_dir():
        file = PolicyFile(path)
        if not (tasks := tasks or list(filter(None, [file.metadata.task]))):
            raise InputError(f"{path} does not say which task it is for. Give --task.")
        made = [Player(task, train_seed, file.agent(task_info(task))) for task in tasks]
        return file.metadata.agent or path.stem, made
    if train_seed is not None:
        raise InputError(f"The names of the files in {path} give their seeds. Drop --train-seed.")
    made, names = [], set()
    for one in sorted(filter(is_policy_file, path.iterdir())):
        if not (parts := re.fullmatch(r"(\w+)-seed-(\d+)", one.stem.lower())):
            raise InputError(f"Name {one} after its task and seed, as in walker2d-seed-0.onnx.")
        if (task := get_task(parts[1]).name) in (tasks or [task]):
            file = PolicyFile(one)
            made.append(Player(task, int(parts[2]), file.agent(task_info(task))))
            names.add(file.metadata.agent or path.resolve().name)
    missing = [task for task in tasks or () if task not in {one.task for one in made}]
    if missing or not made:
        what = " or ".join(missing) or "any task"
        raise InputError(f"{path} has no policy for {what}. Write one with `dadp-bench export`.")
    if len(names) > 1:
        raise InputError(f"{path} mixes {' and '.join(sorted(names))}. Give each its own folder.")
    return names.pop(), made
