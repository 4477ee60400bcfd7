"""What a Stable-Baselines3 model's `predict` does, as a step that can be exported."""

from typing import Any

import torch
from torch import Tensor, nn

from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.predictor import Predictor


class StableBaselines(nn.Module):
    """The state of a recurrent policy is its LSTM's: all outputs, then all cells."""

    def __init__(self, predictor: Predictor) -> None:
        super().__init__()
        if not hasattr(getattr(predictor.model, "policy", None), "_predict"):
            raise InputError(
                f"{predictor.name} has a `predict`, but is no Stable-Baselines3 model, so it can "
                "be scored and not exported. Export its network, as a torch module or in NumPy."
            )
        self.policy: Any = predictor.model.policy
        lstm = getattr(self.policy, "lstm_actor", None)
        self.state_size = 2 * lstm.num_layers * lstm.hidden_size if lstm else 0
        space = self.policy.action_space
        self.low, self.high = (
            nn.Buffer(torch.tensor(end).float()) for end in (space.low, space.high)
        )
        self.clip = None
        if normaliser := predictor.normaliser:  # In float64, as it computes.
            self.clip, statistics = float(normaliser.clip_obs), normaliser.obs_rms
            self.mean = nn.Buffer(torch.tensor(statistics.mean))
            self.spread = nn.Buffer(torch.tensor(statistics.var + normaliser.epsilon).sqrt())

    def forward(self, obs: Tensor, reward: Tensor, state: Tensor, noise: Tensor) -> Any:
        if self.clip is not None:
            obs = ((obs.double() - self.mean) / self.spread).clamp(-self.clip, self.clip).float()
        if self.state_size:
            action, state = self._recurrent(obs, state)
        else:
            action = self.policy._predict(obs, deterministic=True)
        if self.policy.squash_output:
            return self.low + (action + 1) / 2 * (self.high - self.low), state
        return action.maximum(self.low).minimum(self.high), state

    def _recurrent(self, obs: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The policy's own method has an `if` on its inputs, which cannot be traced."""
        policy, lstm = self.policy, self.policy.lstm_actor
        memory = state.unflatten(1, (-1, lstm.hidden_size)).transpose(0, 1).contiguous()
        output, memories = lstm(policy.pi_features_extractor(obs)[None], memory.chunk(2))
        latent = policy.mlp_extractor.forward_actor(output[0])
        action = policy._get_action_dist_from_latent(latent).get_actions(deterministic=True)
        return action, torch.cat(memories).transpose(0, 1).flatten(1)
