"""The agent `diffusion`. Its presets give DADP's implementation no encoder and a plain prior."""

from dataclasses import replace
from pathlib import Path

from dadp_agents.dadp import agent as dadp
from dadp_bench import Agent, TaskInfo

METHOD = replace(dadp.METHOD, name="diffusion", folder=Path(__file__).parent)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> Agent:
    return dadp.agent_of(*METHOD.load(task, checkpoint, device))
