"""The partly trained policy that drives `medium` data: an early state of the experts' family."""

from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from dadp_bench.core.folders import MEDIUM
from dadp_bench.core.references import Reference
from dadp_bench.core.task import Task
from dadp_bench.experts.policy import ExpertAgent
from dadp_bench.experts.weights import Weights, read_stack
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.starts import starts_for

TARGET = 50
"""Its normalised score on the training bodies, with the data's noise."""
KEPT_AT = frozenset(round(100 * 1.1**power) for power in range(120))
"""The vector steps at which a family is kept. Learning slows down, so they spread out."""


def early_path(folder: Path, stage: str, step: int) -> Path:
    return folder / "early" / f"{stage}-{step:08}.safetensors"


def choose_medium(
    task: Task, folder: Path, references: Mapping[str, list[Reference]], threads: int | None
) -> tuple[Weights, float]:
    """The state that is nearest the target, up to the first that passes it, and its score."""
    scales, scores = references[task.training.name], {}
    starts = starts_for(task.training.domains, task.quota("quick"), "selection")
    for path in sorted((folder / "early").glob("*.safetensors")):
        agent, noise = ExpertAgent(task, read_stack(path)), task.card.datasets.noise
        episodes = run_episodes(agent, starts, threads=threads, action_noise=noise)
        scores[path] = fmean(scales[one.body.index].normalized(one.total) for one in episodes)
        if scores[path] >= TARGET:
            break
    if not scores:
        raise InputError(
            f"{task.name} has `medium` data, but {folder} holds no early policy. Train a family "
            f"for at least {min(KEPT_AT)} steps, into another --out."
        )
    best = min(scores, key=lambda path: abs(scores[path] - TARGET))
    return read_stack(best), scores[best]


def medium_of(task: Task, training_only: bool = True) -> ExpertAgent:
    if not (path := task.folder / MEDIUM).exists():
        raise InputError(f"{path} is missing. `dadp-bench experts train --install` writes it.")
    return ExpertAgent(task, read_stack(path), training_only=training_only)
