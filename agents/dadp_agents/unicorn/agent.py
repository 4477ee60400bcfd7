"""The agent `unicorn`. Its presets give the implementation of `focal` a decoder."""

from dataclasses import replace
from pathlib import Path

from dadp_agents.focal import agent as focal
from dadp_agents.focal.model import Focal
from dadp_bench import TaskInfo
from dadp_bench.kit import ModelAgent

METHOD = replace(focal.METHOD, name="unicorn", folder=Path(__file__).parent)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> ModelAgent[Focal]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))
