"""The agent `corro`, zero-shot, few-shot or with a demonstration."""

from pathlib import Path

from dadp_agents.common.demonstration import demonstrated
from dadp_agents.common.pooled import pooling_episodes
from dadp_agents.corro.config import Config
from dadp_agents.corro.model import Corro
from dadp_agents.corro.train import objectives
from dadp_bench import Policy, TaskInfo
from dadp_bench.kit import Method, ModelAgent

METHOD = Method[Config, Corro](
    "corro",
    Path(__file__).parent,
    Config,
    lambda config, task, scaling: Corro(config, task.action_space.shape[0], scaling),
    objectives,
)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> ModelAgent[Corro]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))


def few_shot(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> Policy:
    return pooling_episodes(*METHOD.load(task, checkpoint, device))


def with_demonstration(
    task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu"
) -> Policy:
    return demonstrated(*METHOD.load(task, checkpoint, device))
