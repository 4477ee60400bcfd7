"""The context encoder, and the lagged dynamical prediction that trains it (Section 4.1)."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from dadp_agents.common.lag import LaggedPairs
from dadp_agents.common.layers import TransitionPool, mlp
from dadp_agents.common.loop import Objective
from dadp_agents.common.windows import Windows
from dadp_agents.dadp.config import EncoderConfig


class TransformerBackbone(nn.Module):
    """Appendix B.3: interleaved state and action tokens, pooled by a learned query."""

    def __init__(self, config: EncoderConfig, history: int, sizes: tuple[int, int]) -> None:
        super().__init__()
        width, self._sizes = config.width, sizes
        self.embeddings = nn.ModuleList(mlp(size, width, width) for size in sizes)
        self.positions = nn.Parameter(0.02 * torch.randn(2 * history, width))
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(
                    width, config.heads, 4 * width, config.dropout, batch_first=True
                )
                for _ in range(config.depth)
            )
        )
        self.query = nn.Parameter(0.02 * torch.randn(1, 1, width))
        self.pool = nn.MultiheadAttention(width, config.heads, config.dropout, batch_first=True)
        self.output = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, sum(sizes)))

    def forward(self, rows: Tensor) -> Tensor:
        parts = zip(self.embeddings, rows.split(self._sizes, dim=2), strict=True)
        tokens = torch.stack([embed(part) for embed, part in parts], dim=2).flatten(1, 2)
        tokens = self.layers(self.dropout(tokens + self.positions))  # (B, 2H, width)
        pooled, _ = self.pool(
            self.query.expand(len(rows), -1, -1), tokens, tokens, need_weights=False
        )
        return self.output(pooled[:, 0])


class NoEncoder(nn.Module):
    def forward(self, rows: Tensor) -> Tensor:
        return torch.zeros_like(rows[:, 0])


def make_encoder(
    config: EncoderConfig | None, history: int, sizes: tuple[int, int], change_scale: Tensor
) -> nn.Module:
    """E of Eq. 7: z (B, S + A) from the history (B, H, S + A)."""
    if config is None:
        return NoEncoder()
    size = sum(sizes)
    backbone = (
        TransformerBackbone(config, history, sizes)
        if config.backbone == "transformer"
        else TransitionPool(size, change_scale, config.width, size, kept=history)
    )
    return nn.Sequential(backbone, nn.LayerNorm(size))


class LaggedPrediction(nn.Module):
    """The encoder with its forward and inverse heads, which are dropped after training."""

    change_scale: Tensor

    def __init__(
        self,
        encoder: nn.Module,
        config: EncoderConfig,
        sizes: tuple[int, int],
        change_scale: Tensor,
    ) -> None:
        super().__init__()
        (state, action), width = sizes, config.head_width
        self.encoder, self._config, self._sizes = encoder, config, sizes
        self.forward_head = mlp(2 * (state + action), width, width, state)
        self.inverse_head = mlp(3 * state + action, width, width, action)
        self.register_buffer("change_scale", change_scale.clone())

    def losses(self, context: Tensor, transition: Tensor) -> dict[str, Tensor]:
        """Algorithm 1's cross-prediction. context (B, H, S + A), transition (B, 2, S + A)."""
        config, z = self._config, self.encoder(context)
        state, action = transition[:, 0].split(self._sizes, dim=1)
        outcome = transition[:, 1, : self._sizes[0]]
        if config.predicts == "change":
            outcome = (outcome - state) / self.change_scale
        forward = F.mse_loss(self.forward_head(torch.cat((state, action, z), dim=1)), outcome)
        inverse = F.mse_loss(
            self.inverse_head(torch.cat((state, outcome, z), dim=1)).tanh(), action
        )
        loss = config.forward_weight * forward + config.inverse_weight * inverse
        return {"loss": loss, "forward": forward, "inverse": inverse}


def encoder_objective(
    prediction: LaggedPrediction, config: EncoderConfig, windows: Windows
) -> Objective:
    pairs = LaggedPairs(windows, config.lag, config.train_ratio)

    def fetch(rng: np.random.Generator) -> tuple[Tensor, Tensor]:
        contexts, transitions = pairs.draw(
            config.training.batch, rng, config.training.opening_share
        )
        return windows.take(contexts, windows.history, 0), windows.take(transitions, 0, 2)

    count, losses = len(pairs.anchors), prediction.losses
    return Objective("encoder", prediction, config.training, count, fetch, losses, recordable=True)
