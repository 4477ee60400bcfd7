"""Policy files as agents: one file, or a folder with one for each task and training seed."""

import re
from collections.abc import Sequence
from pathlib import Path

from dadp_bench.core.registry import get_task
from dadp_bench.plumbing.errors import InputError
from dadp_bench.portable.file import PolicyFile, is_policy_file
from dadp_bench.protocol.agent import Agent, task_info


def policy_files(
    path: Path, tasks: Sequence[str] | None, train_seed: int | None
) -> tuple[str, list[tuple[str, int | None, Agent]]]:
    """The agent's name, and each task with its training seed and its agent."""
    if not path.is_dir():
        file = PolicyFile(path)
        if not (tasks := tasks or list(filter(None, [file.metadata.task]))):
            raise InputError(f"{path} does not say which task it is for. Give --task.")
        name = file.metadata.agent or path.stem
        return name, [(task, train_seed, file.agent(task_info(task))) for task in tasks]
    if train_seed is not None:
        raise InputError(f"The names of the files in {path} give their seeds. Drop --train-seed.")
    found: list[tuple[str, int | None, Agent]] = []
    names = set()
    for policy in sorted(filter(is_policy_file, path.iterdir())):
        if not (parts := re.fullmatch(r"(\w+)-seed-(\d+)", policy.stem.lower())):
            raise InputError(f"Name {policy} after its task and seed, as in walker2d-seed-0.onnx.")
        task = get_task(parts[1]).name
        if tasks is None or task in tasks:
            file = PolicyFile(policy)
            found.append((task, int(parts[2]), file.agent(task_info(task))))
            names.add(file.metadata.agent or path.resolve().name)
    missing = [task for task in tasks or () if task not in {task for task, _, _ in found}]
    if missing or not found:
        what = " or ".join(missing) or "any task"
        raise InputError(f"{path} has no policy for {what}. Write one with `dadp-bench export`.")
    if len(names) > 1:
        raise InputError(f"{path} mixes {' and '.join(sorted(names))}. Give each its own folder.")
    return names.pop(), found
