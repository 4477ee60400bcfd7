"""A network that carries its data's scaling, and the agent that it makes."""

import importlib
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from dadp_bench.kit.sampler import Batch
from dadp_bench.kit.windows import Scaling
from dadp_bench.protocol.policy import ContextPolicyAgent, Policy, PolicyAgent


class Model(nn.Module):
    """All that a checkpoint holds. Define `step`, and any `state_size` and `noise_size`."""

    mean: Tensor
    scale: Tensor
    change_scale: Tensor
    state_size = noise_size = context_size = 0
    few_shot = False
    """These four are as in `dadp_bench.Policy`."""
    reads_rewards = False
    """Whether each observation ends with the last reward. `scaling` then covers that too."""

    def __init__(self, action_size: int, scaling: Scaling) -> None:
        super().__init__()
        self.sizes = len(scaling.mean), action_size
        for name, value in scaling._asdict().items():
            self.register_buffer(name, torch.tensor(value))

    def step(
        self, states: Tensor, reward: Tensor, memory: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Actions and the next memory, from standardised observations: see `dadp_bench.Policy`."""
        raise NotImplementedError

    def unroll(self, batch: Batch) -> Tensor:
        """The actions (B, T, A) of `step` along a batch's windows, from an empty memory."""
        memory, actions = batch.rewards.new_zeros(len(batch.rewards), self.state_size), []
        rewards = nn.functional.pad(batch.rewards, (1, -1))  # A step is told the last one's.
        for states, reward in zip(batch.observations.unbind(1), rewards.unbind(1), strict=True):
            noise = torch.randn(len(memory), self.noise_size, device=memory.device)
            action, memory = self.step(states, reward, memory, noise)
            actions.append(action)
        return torch.stack(actions, dim=1)

    def loss(self, batch: Batch) -> Tensor:
        """What `train` minimises if it is given this class. By default, the error of `unroll`."""
        return (self.unroll(batch) - batch.actions).square().mean()

    @classmethod
    def as_method(cls, name: str = "") -> Any:
        """The `kit.Method` that `train`, `sweep` and `eval` use for `module:Class`."""
        return importlib.import_module("dadp_bench.kit.own_model").method_of(cls)

    def standardised(self, observations: Tensor) -> Tensor:
        return (observations - self.mean) / self.scale

    def sensed(self, observations: Tensor, rewards: Tensor) -> Tensor:
        """`step`'s states, from observations (..., S) and the rewards (...) that came with them."""
        if self.reads_rewards:
            observations = torch.cat((observations, rewards[..., None]), dim=-1)
        return self.standardised(observations)


class Step(nn.Module):
    """A model's `step` as a module's `forward`, which is what acts and what is exported."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(
        self, obs: Tensor, reward: Tensor, state: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        return self.model.step(self.model.sensed(obs, reward), reward, state, noise)


class ModelAgent[ModelT: Model](PolicyAgent):
    """Acts with the weights that the model has at the time. A `context_size` is honoured."""

    def __new__(cls, model: Any = None, *arguments: Any, **keywords: Any) -> Any:
        if not getattr(model, "context_size", 0) or issubclass(cls, ContextPolicyAgent):
            return super().__new__(cls)
        return super().__new__(type(cls.__name__, (cls, ContextPolicyAgent), {}))

    def __init__(self, model: ModelT, settings: dict[str, Any] | None = None) -> None:
        self.model, settings = model, settings or {}
        sizes = model.state_size, model.noise_size
        policy = Policy(Step(model), *sizes, settings, model.context_size, model.few_shot)
        super().__init__(policy, settings.get("agent"))

    def _rows(self, observations: np.ndarray, actions: np.ndarray, rewards: np.ndarray) -> Tensor:
        """A clip lacks the reward that came with its first observation, so the next stands in."""
        last = np.concatenate((rewards[:, :1], rewards[:, :-1]), axis=1)
        states = self.model.sensed(self._tensor(observations), self._tensor(last))
        return torch.cat((states, self._tensor(actions)), dim=2)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=self.model.mean.device)
