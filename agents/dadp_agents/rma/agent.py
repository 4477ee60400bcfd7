"""The agent `rma`."""

from pathlib import Path
from statistics import fmean

import torch

from dadp_agents.rma.config import Config
from dadp_agents.rma.imitate import imitate, survey
from dadp_agents.rma.model import Rma
from dadp_agents.rma.reinforce import reinforce
from dadp_agents.rma.rollout import body_scaling
from dadp_agents.rma.survey import survey_at_random
from dadp_agents.rma.teacher import agent_of
from dadp_bench import Agent, InputError, TaskInfo, get_task
from dadp_bench.kit import OnlineMethod, OnlineRun

GENTLE_START = 0.01
"""On the actor's last layer, when it learns from scratch: at first, the noise alone acts."""


def fit(config: Config, run: OnlineRun) -> Rma:
    task, imitation = run.request.task, config.imitation
    if config.estimate and config.estimate.wiring and "motor1" not in get_task(task.name).shifts:
        raise InputError(
            f"estimate.wiring undoes the shifts motor1, cable1 and so on, which {task.name} lacks. "
            "Leave it out."
        )
    found = survey(imitation, run) if imitation else survey_at_random(config.reinforcement, run)
    model = Rma(config, task, found.scaling).to(run.request.device)
    if config.told:
        model.body_scaling.copy_(torch.from_numpy(body_scaling(task, plain_wiring=True)))
    if imitation:
        imitate(model, imitation, run)
    else:
        for weight in model.actor[-1].parameters():
            weight.data *= GENTLE_START
    has_scale = imitation or get_task(task.name).card.bounds
    reinforce(model, run, _full_reward(task) if has_scale else found.usual_reward)
    return model


def _full_reward(task: TaskInfo) -> float:
    """The size of a step's reward at a score of 100."""
    own = get_task(task.name)
    scales = (own.bounds(body.split, body.index) for body in own.training.domains)
    return fmean(abs(bounds.expert) for bounds in scales if bounds) / task.horizon or 1.0


METHOD = OnlineMethod[Config, Rma](
    "rma",
    Path(__file__).parent,
    Config,
    Rma,
    fit,
    reads_parameters=lambda config: True,
    usual_preset=lambda task: "compact" if get_task(task.name).has_experts else "scratch",
)


def load(task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu") -> Agent:
    model, settings = METHOD.load(task, checkpoint, device)
    return agent_of(model, task, settings)
