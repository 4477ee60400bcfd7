"""The agent `prompt-dt`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from dadp_agents.common.config import Imitating, Small
from dadp_agents.common.decision import DecisionConfig, DecisionModel, Steps, Tokens
from dadp_agents.common.demonstration import Shown, demonstrated
from dadp_agents.common.lag import LaggedPairs
from dadp_bench import Policy, TaskInfo
from dadp_bench.kit import Method, ModelAgent, Objective, Scaling, Windows


class Config(Imitating):
    prompt: Small
    """Steps in the prompt."""
    policy: DecisionConfig

    @property
    def history(self) -> int:
        return max(self.policy.context - 1, self.prompt)


class PromptDt(DecisionModel):
    def __init__(self, config: Config, task: TaskInfo, scaling: Scaling) -> None:
        super().__init__(config.policy, task, scaling, len(scaling.mean))
        self.config, self.memory = config, config.history + 1
        self.prompt_tokens = Tokens(config.policy, self.sizes, task.horizon)
        # The lesson also holds the demonstration's last rows, each with its return-to-go.
        self._shown_size = sum(self.sizes) + 1
        self.lesson_size = DecisionModel.lesson_size + (config.prompt + 1) * self._shown_size

    def prompted(self, steps: Steps, prompt: Steps) -> Tensor:
        return self.actions(steps, (self.prompt_tokens(prompt), prompt.times))

    def losses(self, steps: Steps, prompt: Steps, imitated: Tensor) -> dict[str, Tensor]:
        return self.action_loss(self.prompted(steps, prompt), imitated, steps)

    def watch(self, shown: Shown, lesson: Tensor) -> Tensor:
        kept = lesson[:, DecisionModel.lesson_size + self._shown_size :]
        parts = super().watch(shown, lesson), kept, shown.states, shown.action, shown.to_go
        return torch.cat(parts, dim=1)

    def shown_steps(self, lesson: Tensor) -> Steps:
        """The end of the demonstration. No token is made of a reward, so those are left out."""
        shown = lesson[:, DecisionModel.lesson_size :].unflatten(1, (-1, self._shown_size))
        times = lesson[:, :1].long() + torch.arange(-shown.shape[1], 0, device=lesson.device)
        return Steps(shown[..., :-1], torch.zeros_like(shown[..., -1]), shown[..., -1], times)

    def act(self, steps: Steps, lesson: Tensor | None = None) -> Tensor:
        source = steps if lesson is None else self.shown_steps(lesson)
        prompt = source.part(slice(-1 - self.config.prompt, -1))
        return self.prompted(steps.part(slice(-self.policy.context, None)), prompt)[:, -1]


def objectives(model: PromptDt, windows: Windows) -> Iterator[Objective]:
    """Training prompts come from another episode of the body: the episode's own last steps would
    give away the actions that the loss asks for."""
    pairs, training = LaggedPairs(windows, "inf"), model.policy.training
    model.aim_at_mean_return(windows)

    def fetch(rng: np.random.Generator) -> tuple[Steps, Steps, Tensor]:
        anchors, others = pairs.draw(training.batch, rng, training.opening_share)
        prompt = Steps.ending_at(windows, others, model.config.prompt + 1).part(slice(-1))
        steps = Steps.ending_at(windows, anchors, model.policy.context)
        return steps, prompt, model.imitated(windows, anchors)

    yield Objective("policy", model, training, len(pairs.anchors), fetch, model.losses)


METHOD = Method[Config, PromptDt]("prompt-dt", Path(__file__).parent, Config, PromptDt, objectives)


def load(
    task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu"
) -> ModelAgent[PromptDt]:
    return ModelAgent(*METHOD.load(task, checkpoint, device))


def with_demonstration(
    task: TaskInfo, checkpoint: Path | None = None, device: str = "cpu"
) -> Policy:
    return demonstrated(*METHOD.load(task, checkpoint, device))
