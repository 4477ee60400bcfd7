"""The agent `dadp-plus`. Its presets make z the only thing that the denoiser knows of the past."""

from dataclasses import replace
from pathlib import Path

from dadp_agents.dadp import agent as dadp
from dadp_bench import TaskInfo

METHOD = replace(dadp.METHOD, name="dadp-plus", folder=Path(__file__).parent)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> dadp.DadpAgent:
    return dadp.DadpAgent(*METHOD.load(task, checkpoint, device))
