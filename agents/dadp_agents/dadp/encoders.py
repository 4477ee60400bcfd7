"""The networks that turn a history into the representation z."""

import torch
from torch import Tensor, nn

from dadp_agents.common.layers import TransitionPool, mlp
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
            self.query.expand(rows.shape[0], -1, -1), tokens, tokens, need_weights=False
        )
        return self.output(pooled[:, 0])


class Encoder(nn.Sequential):
    """E of Eq. 7: z (B, S + A) from the history (B, H, S + A)."""

    @property
    def sum_size(self) -> int:
        return getattr(next(self.children()), "sum_size", 0)

    def follow(self, rows: Tensor, total: Tensor, steps: Tensor) -> tuple[Tensor, Tensor]:
        """z while acting, where a pool need not encode its whole window again."""
        backbone, norm = self.children()
        if not isinstance(backbone, TransitionPool):
            return self(rows), total
        pooled, total = backbone.follow(rows, total, steps)
        return norm(pooled), total


class Nothing(nn.Module):
    def forward(self, rows: Tensor) -> Tensor:
        return torch.zeros_like(rows[:, 0])


def make_encoder(
    config: EncoderConfig | None, history: int, sizes: tuple[int, int], change_scale: Tensor
) -> Encoder:
    if config is None:
        return Encoder(Nothing(), nn.Identity())
    size = sum(sizes)
    backbone = (
        TransformerBackbone(config, history, sizes)
        if config.backbone == "transformer"
        else TransitionPool(size, change_scale, config.width, size, kept=history)
    )
    return Encoder(backbone, nn.LayerNorm(size))
