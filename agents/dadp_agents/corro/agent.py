"""The agent `corro`."""

from pathlib import Path

from dadp_agents.corro.config import Config
from dadp_agents.corro.model import Corro
from dadp_agents.corro.train import objectives
from dadp_bench import TaskInfo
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
