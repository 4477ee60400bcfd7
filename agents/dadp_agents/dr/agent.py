"""The agent `dr`. Its presets give the implementation of `rma` no estimate."""

from dataclasses import replace
from pathlib import Path

from dadp_agents.rma import agent as rma
from dadp_agents.rma.model import Rma
from dadp_bench import TaskInfo
from dadp_bench.kit import ModelAgent

METHOD = replace(rma.METHOD, name="dr", folder=Path(__file__).parent)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> ModelAgent[Rma]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))
