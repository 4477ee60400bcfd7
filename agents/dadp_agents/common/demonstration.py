"""A trained model as a policy of the track `demonstration`."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from dadp_bench import Policy
from dadp_bench.kit import Model


class Shown(NamedTuple):
    """One step of a demonstration. The last has only its state and reward."""

    states: Tensor  # (B, S), standardised
    reward: Tensor  # (B,), which came with these states
    action: Tensor  # (B, A)
    to_go: Tensor  # (B, 1): the return from here on


class Watcher(Model):
    """A model that can also draw a lesson from a demonstration, and act on it."""

    lesson_size: int

    def watch(self, shown: Shown, lesson: Tensor) -> Tensor:
        """The lesson (B, lesson_size) after one more step. It starts as zeros."""
        raise NotImplementedError

    def follow(
        self, lesson: Tensor, states: Tensor, reward: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        """As `step`, once the demonstration is over."""
        raise NotImplementedError


class _Step(nn.Module):
    def __init__(self, model: Watcher) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, obs: Tensor, reward: Tensor, state: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        model = self.model
        observation, shown_action, to_go, is_shown = obs.split((*model.sizes, 1, 1), dim=1)
        memory, lesson = state.split((model.state_size, model.lesson_size), dim=1)
        states = model.standardised(observation)
        learned = model.watch(Shown(states, reward, shown_action, to_go), lesson)
        action, memory = model.follow(lesson, states, reward, memory)
        return action, torch.cat((memory, learned.where(is_shown > 0, lesson)), dim=1)


def demonstrated(model: Watcher, settings: dict[str, Any]) -> Policy:
    return Policy(
        _Step(model),
        model.state_size + model.lesson_size,
        settings=settings,
        context_size=model.lesson_size,
        demonstration_size=model.sizes[1] + 2,
    )
