"""The first stage, DAgger: the policy drives, and the `IID` specialists correct it."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.rma.config import Imitation
from dadp_agents.rma.model import Rma
from dadp_agents.rma.rollout import Player, Teacher, transitions
from dadp_agents.rma.survey import Survey, surveyed
from dadp_bench.kit import Arena, OnlineRun, Soap

TAUGHT_ROUNDS = 2
"""Over these, the share of slots that the teacher drives falls from all to none."""


def _arena(label: str, config: Imitation, run: OnlineRun, plain: bool = False) -> Arena:
    options = {"drawn": config.drawn, "longest": config.longest, "plain_wiring": plain}
    return run.arena(label, config.slots, **options)


def survey(config: Imitation, run: OnlineRun) -> Survey:
    """Of one round of the teacher's own steps."""
    arena = _arena("survey", config, run)
    teacher = Teacher(config.teacher, arena, run.request.task)
    return surveyed(arena, run, config.steps, teacher, config.noise)


class Pupil(nn.Module):
    """The model with its latest rounds, which a resumed run needs too."""

    lessons: Tensor

    def __init__(self, model: Rma, config: Imitation, parameters: int) -> None:
        super().__init__()
        self.model, (state, action) = model, model.sizes
        inputs = state + parameters * bool(model.estimator or model.config.told)
        self.columns = inputs, action, state + action, state, parameters, action
        shape = config.kept_rounds, config.steps * config.slots, sum(self.columns)
        self.register_buffer("lessons", model.mean.new_zeros(shape), persistent=False)

    def losses(self, lessons: Tensor) -> dict[str, Tensor]:
        inputs, labels, *transition = lessons.split(self.columns, dim=1)
        losses = {"action": F.l1_loss(self.model(inputs), labels)}
        if self.model.estimator:
            losses["estimate"] = self.model.guess_loss(*transition)
        return losses | {"loss": torch.stack([*losses.values()]).sum()}


def imitate(model: Rma, config: Imitation, run: OnlineRun) -> None:
    task = run.request.task
    pupil = Pupil(model, config, len(task.parameters))
    optimiser = Soap(pupil.parameters())
    loop = run.loop("imitation", pupil, optimiser, config.rounds)
    arena = _arena(f"imitation-{loop.done}", config, run, model.config.plain_wiring)
    player, teacher = Player(model, arena, task), Teacher(config.teacher, arena, task)
    labels: list[Tensor] = []

    def choose(actions: Tensor) -> Tensor:
        labels.append(actions.new_tensor(teacher()))
        taught = round(config.slots * max(0, 1 - loop.done / TAUGHT_ROUNDS))
        driven = torch.cat((labels[-1][:taught], actions[taught:]))
        return driven + config.noise * torch.randn_like(driven)

    for number in run.rounds(loop, arena):
        labels.clear()
        steps = player.play(config.steps, choose)
        columns = steps.inputs.flatten(0, 1), torch.cat(labels), *transitions(model, steps)
        pupil.lessons[number % config.kept_rounds] = torch.cat(columns, dim=1)
        known = pupil.lessons[: number + 1].flatten(0, 1)
        for update in range(config.updates):
            done = (number + update / config.updates) / config.rounds
            optimiser.param_groups[0]["lr"] = config.learning_rate * (1 - done)
            losses = pupil.losses(known[torch.randint(len(known), (config.batch,))])
            optimiser.zero_grad()
            losses["loss"].backward()
            optimiser.step()
            loop.log(**losses)
