"""dadp-bench: zero-shot adaptation to new bodies. Importing it registers the environments.

The public names load on first use, which keeps the import quick and free of torch.
"""

import importlib
from typing import TYPE_CHECKING, Any

from dadp_bench.envs.registry import SCORED_TASKS, SPLITS, TASKS, register_environments
from dadp_bench.errors import (
    AgentError,
    BenchError,
    DivergenceError,
    InputError,
    UnsupportedTaskError,
    VerificationError,
)

__version__ = "0.1.0"

if TYPE_CHECKING:
    from dadp_bench.checkpoints import Manifest, load_checkpoint, read_manifest, save_checkpoint
    from dadp_bench.datasets.load import FlatDataset, load_dataset
    from dadp_bench.files import atomic_path, exclusive
    from dadp_bench.leaderboard.verify import verify_result
    from dadp_bench.plugins import TrainRequest, make_agent
    from dadp_bench.progress import progress_bar
    from dadp_bench.protocol.agent import Agent, ContextAgent, PrivilegedAgent, TaskInfo, task_info
    from dadp_bench.protocol.evaluation import evaluate
    from dadp_bench.protocol.result import Result, load_result
    from dadp_bench.settings import Count, Settings, load_preset, parse_settings

_HOMES = {
    "checkpoints": ("Manifest", "load_checkpoint", "read_manifest", "save_checkpoint"),
    "datasets.load": ("FlatDataset", "load_dataset"),
    "files": ("atomic_path", "exclusive"),
    "leaderboard.verify": ("verify_result",),
    "plugins": ("TrainRequest", "make_agent"),
    "progress": ("progress_bar",),
    "protocol.agent": ("Agent", "ContextAgent", "PrivilegedAgent", "TaskInfo", "task_info"),
    "protocol.evaluation": ("evaluate",),
    "protocol.result": ("Result", "load_result"),
    "settings": ("Count", "Settings", "load_preset", "parse_settings"),
}

__all__ = [
    "SCORED_TASKS",
    "SPLITS",
    "TASKS",
    "Agent",
    "AgentError",
    "BenchError",
    "ContextAgent",
    "Count",
    "DivergenceError",
    "FlatDataset",
    "InputError",
    "Manifest",
    "PrivilegedAgent",
    "Result",
    "Settings",
    "TaskInfo",
    "TrainRequest",
    "UnsupportedTaskError",
    "VerificationError",
    "atomic_path",
    "evaluate",
    "exclusive",
    "load_checkpoint",
    "load_dataset",
    "load_preset",
    "load_result",
    "make_agent",
    "parse_settings",
    "progress_bar",
    "read_manifest",
    "save_checkpoint",
    "task_info",
    "verify_result",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


register_environments()
