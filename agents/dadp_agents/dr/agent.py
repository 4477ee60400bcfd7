"""The agent `dr`. Its presets give the implementation of `rma` no estimate."""

from dataclasses import replace
from pathlib import Path

from dadp_agents.rma import agent as rma
from dadp_agents.rma.teacher import agent_of
from dadp_bench import Agent, TaskInfo

METHOD = replace(rma.METHOD, name="dr", folder=Path(__file__).parent)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> Agent:
    model, settings = METHOD.load(task, checkpoint, device)
    return agent_of(model, task, settings)
