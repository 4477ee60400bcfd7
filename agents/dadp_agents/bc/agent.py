"""The agent `bc`."""

from collections.abc import Iterator
from pathlib import Path

from dadp_agents.bc.model import Cloning, Config, cloning_objective
from dadp_bench import TaskInfo
from dadp_bench.kit import Method, ModelAgent, Objective, Windows


def objectives(model: Cloning, windows: Windows) -> Iterator[Objective]:
    yield cloning_objective(model, windows, lambda states, actions, anchors: (states, actions))


METHOD = Method[Config, Cloning](
    "bc",
    Path(__file__).parent,
    Config,
    lambda config, task, scaling: Cloning(config, task.action_space.shape[0], scaling),
    objectives,
)


def load(
    task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu"
) -> ModelAgent[Cloning]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))
