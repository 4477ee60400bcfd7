"""FOCAL's settings, and the networks that it acts with: the mean of bounded codes."""

from torch import Tensor

from dadp_agents.common.config import Imitating, Small, Width
from dadp_agents.common.pooled import PolicyConfig, PooledActor
from dadp_bench import Settings
from dadp_bench.kit import Scaling, Training, Weight


class EncoderConfig(Settings):
    width: Width
    depth: Small
    code: Width
    context: Small
    """Transitions of one episode that make a z. A batch counts such contexts."""
    metric_weight: Weight
    decoder_width: Width | None = None
    """With a decoder, the method is UNICORN."""
    training: Training


class Config(Imitating):
    encoder: EncoderConfig
    policy: PolicyConfig


class Focal(PooledActor):
    def __init__(self, config: Config, action_size: int, scaling: Scaling) -> None:
        layers = *[config.encoder.width] * config.encoder.depth, config.encoder.code
        super().__init__(config.policy, layers, action_size, scaling, learns_pooling=False)
        self.config = config

    def encode(self, transitions: Tensor) -> Tensor:
        return self.encoder(transitions).tanh()
