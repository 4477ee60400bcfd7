"""The agent `focal`."""

from pathlib import Path

from dadp_agents.focal.model import Config, Focal
from dadp_agents.focal.train import objectives
from dadp_bench import TaskInfo
from dadp_bench.kit import Method, ModelAgent

METHOD = Method[Config, Focal](
    "focal",
    Path(__file__).parent,
    Config,
    lambda config, task, scaling: Focal(config, task.action_space.shape[0], scaling),
    objectives,
)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> ModelAgent[Focal]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))
