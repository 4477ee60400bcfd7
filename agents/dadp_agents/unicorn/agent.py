"""The agent `unicorn`, in each of `focal`'s forms. The presets give `focal` a decoder."""

from dataclasses import replace
from pathlib import Path

from dadp_agents.common.demonstration import demonstrated
from dadp_agents.common.pooled import pooling_episodes
from dadp_agents.focal import agent as focal
from dadp_agents.focal.model import Focal
from dadp_bench import Policy, TaskInfo
from dadp_bench.kit import ModelAgent

METHOD = replace(focal.METHOD, name="unicorn", folder=Path(__file__).parent)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> ModelAgent[Focal]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))


def few_shot(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> Policy:
    return pooling_episodes(*METHOD.load(task, checkpoint, device))


def with_demonstration(
    task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu"
) -> Policy:
    return demonstrated(*METHOD.load(task, checkpoint, device))
