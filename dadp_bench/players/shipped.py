"""An agent that comes with its checkpoints, and acts through their graphs without torch."""

import importlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from dadp_bench.core.registry import module_folder
from dadp_bench.core.variant import NOT_STATED, Variant, kind_of
from dadp_bench.plumbing.errors import UnsupportedTaskError
from dadp_bench.plumbing.extras import require
from dadp_bench.portable.checkpoints import load_checkpoint, read_manifest
from dadp_bench.portable.graph import read_graph
from dadp_bench.protocol.agent import TaskInfo
from dadp_bench.protocol.policy import policy_agent


def shipped_checkpoint(folder: Path, variant: Variant, task: str) -> Path:
    """In `folder`/weights: `<task>`, or `<task>-<kind>` for a second kind of data."""
    path, kind = folder / "weights" / task.lower(), variant.data
    if kind != NOT_STATED and not (
        path.exists() and kind_of(read_manifest(path).dataset, task) == kind
    ):
        path = path.with_name(f"{path.name}-{kind}")
    if not path.exists():
        data = "" if kind == NOT_STATED else f"of {kind} data "
        raise UnsupportedTaskError(
            f"No {variant.method} checkpoint {data}is shipped for {task}. Make one with "
            f"`dadp-bench train`, and score it with --agent {variant.method} --checkpoint."
        )
    return path


@dataclass(frozen=True)
class Shipped:
    """A factory for the entry-point group `dadp_bench.agents`, whose module needs no torch.

    Args:
        factory: `module:function`, which makes the agent in torch from a task and a checkpoint.
            The checkpoints are in `weights/`, beside that module.
        variant: What the entry point's name stands for.
    """

    factory: str
    variant: Variant

    def __call__(
        self, task: TaskInfo, checkpoint: Path | None = None, device: str | None = None
    ) -> Any:
        if checkpoint is None and device is None:
            folder = self.checkpoint(task.name)
            stored = load_checkpoint(folder, self.variant.method, task.name)
            if policy := read_graph(self.graph(folder), *stored, partial(self.in_torch, task)):
                return policy_agent(policy, self.variant.method)
        return self.in_torch(task, checkpoint, device)

    def in_torch(
        self, task: TaskInfo, checkpoint: Path | None = None, device: str | None = None
    ) -> Any:
        """With its model, for exporting and analysis."""
        checkpoint = checkpoint or self.checkpoint(task.name)
        require("torch")
        module, _, function = self.factory.partition(":")
        return getattr(importlib.import_module(module), function)(task, checkpoint, device or "cpu")

    def checkpoint(self, task: str) -> Path:
        return shipped_checkpoint(module_folder(self.factory.partition(":")[0]), self.variant, task)

    def graph(self, checkpoint: Path) -> Path:
        return checkpoint / f"{self.variant.information}.graph"
