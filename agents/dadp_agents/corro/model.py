"""The networks that CORRO acts with: codes of unit length, pooled by a learned softmax."""

import torch.nn.functional as F
from torch import Tensor

from dadp_agents.common.pooled import PooledActor
from dadp_agents.corro.config import Config
from dadp_bench.kit import Scaling


class Corro(PooledActor):
    def __init__(self, config: Config, action_size: int, scaling: Scaling) -> None:
        layers = config.encoder.width, config.encoder.width, config.encoder.code
        super().__init__(config.policy, layers, action_size, scaling, learns_pooling=True)
        self.config = config

    def encode(self, transitions: Tensor) -> Tensor:
        return F.normalize(self.encoder(transitions), dim=-1)
