"""The agent `prompt-dt`."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from torch import Tensor

from dadp_agents.common.config import Imitating, Small
from dadp_agents.common.decision import DecisionConfig, DecisionModel, Steps, Tokens
from dadp_agents.common.lag import LaggedPairs
from dadp_bench import TaskInfo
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

    def prompted(self, steps: Steps, prompt: Steps) -> Tensor:
        return self.actions(steps, (self.prompt_tokens(prompt), prompt.times))

    def losses(self, steps: Steps, prompt: Steps, imitated: Tensor) -> dict[str, Tensor]:
        return self.action_loss(self.prompted(steps, prompt), imitated, steps)

    def act(self, steps: Steps) -> Tensor:
        prompt = steps.part(slice(-1 - self.config.prompt, -1))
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
