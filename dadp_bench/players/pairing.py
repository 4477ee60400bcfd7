"""Which checkpoint plays which task, as which training seed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dadp_bench.core.registry import get_task, task_names
from dadp_bench.plumbing.errors import InputError
from dadp_bench.portable.checkpoints import MANIFEST, read_manifest

PLACEHOLDER = "{task}"


class Pairing(NamedTuple):
    task: str
    checkpoint: Path | None
    train_seed: int | None


def pair(
    tasks: Sequence[str], named: bool, checkpoints: Sequence[str | Path], train_seed: int | None
) -> list[Pairing]:
    """`named` says that the user chose `tasks`. Otherwise, the checkpoints choose."""
    if not checkpoints:
        return [Pairing(task, None, train_seed) for task in tasks]
    pairings: list[Pairing] = []
    numbered: Counter[str] = Counter()
    for typed in checkpoints:
        for task, path in _expand(str(typed), tasks):
            if not path.exists():
                raise InputError(f"The checkpoint {path} does not exist. Check the path.")
            if (path / MANIFEST).exists():
                allowed = [task] if task else tasks if named else None
                pairings.append(_from_manifest(path, allowed, train_seed))
                continue
            if not task and len(tasks) > 1 and len(checkpoints) > 1:
                raise InputError(
                    f"{path} does not say which task it is for. Give each checkpoint as TASK=DIR, "
                    f"or one path per training seed with {PLACEHOLDER} in it."
                )
            for own in [task] if task else tasks:  # A stranger's format: its seeds count up.
                pairings.append(Pairing(own, path, (train_seed or 0) + numbered[own]))
                numbered[own] += 1
    _check_cover(pairings, tasks if named else None)
    return pairings


def _expand(typed: str, tasks: Sequence[str]) -> Iterator[tuple[str | None, Path]]:
    prefix, equals, rest = typed.partition("=")
    if PLACEHOLDER in typed:
        for task in tasks:
            path = Path(typed.replace(PLACEHOLDER, task))
            yield task, path if path.exists() else Path(typed.replace(PLACEHOLDER, task.lower()))
    elif equals and prefix.isalnum() and not Path(typed).exists():
        yield get_task(prefix).name, Path(rest).expanduser()
    else:
        yield None, Path(typed)


def _from_manifest(folder: Path, allowed: Sequence[str] | None, train_seed: int | None) -> Pairing:
    manifest = read_manifest(folder)
    if manifest.spaces:
        raise InputError(
            f"{folder} was trained on {manifest.dataset}, which has no task to score it on. "
            "Run it in your own loop, with dadp_bench.load_agent."
        )
    if allowed is None and manifest.task not in task_names():
        raise InputError(
            f"{folder} was trained on {manifest.task}. Give that task's folder as --task, or "
            "install its package."
        )
    if allowed is not None and manifest.task not in allowed:
        raise InputError(
            f"{folder} was trained on {manifest.task}, not on {' or '.join(allowed)}. "
            "Give a checkpoint for the task."
        )
    if train_seed not in (None, manifest.train_seed):
        raise InputError(f"{folder} has training seed {manifest.train_seed}. Drop --train-seed.")
    return Pairing(manifest.task, folder, manifest.train_seed)


def _check_cover(pairings: Sequence[Pairing], named: Sequence[str] | None) -> None:
    for (task, seed), count in Counter((one.task, one.train_seed) for one in pairings).items():
        if count > 1:
            raise InputError(f"Two checkpoints are {task}, training seed {seed}. Leave one out.")
    covered = dict.fromkeys(one.task for one in pairings)
    for task in named or ():
        if task not in covered:
            raise InputError(f"No checkpoint is for {task}. Add one, or leave the task out.")
    for task in covered:
        if named and task not in named:
            raise InputError(f"A checkpoint is for {task}. Add it to --task, or leave it out.")
