"""The agent `rma`."""

from pathlib import Path

from dadp_agents.rma.config import Config
from dadp_agents.rma.imitate import imitate, survey
from dadp_agents.rma.model import Rma
from dadp_agents.rma.reinforce import reinforce
from dadp_bench import TaskInfo
from dadp_bench.kit import ModelAgent, OnlineMethod, OnlineRun


def fit(config: Config, run: OnlineRun) -> Rma:
    model = Rma(config, run.request.task, survey(config.imitation, run)).to(run.request.device)
    imitate(model, run)
    reinforce(model, run)
    return model


METHOD = OnlineMethod[Config, Rma](
    "rma", Path(__file__).parent, Config, Rma, fit, reads_parameters=lambda config: True
)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> ModelAgent[Rma]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))
