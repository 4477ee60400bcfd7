"""CORRO's settings. `presets.yaml` gives their values."""

from typing import Annotated

from pydantic import Field

from dadp_agents.common.config import Imitating, Small, Width
from dadp_bench import Settings
from dadp_bench.kit import Share, Training, Weight


class GeneratorConfig(Settings):
    width: Width
    latent: Width
    kl_weight: Weight
    training: Training


class EncoderConfig(Settings):
    width: Width
    code: Width
    negatives: Small
    temperature: Annotated[float, Field(gt=0)]
    training: Training


class PolicyConfig(Settings):
    width: Width
    pooled: Small
    """Earlier transitions of its episode that are drawn as a training step's context."""
    entropy_weight: Weight
    discount: Share
    target_rate: Share
    cloning_weight: Weight
    """0 is the original: plain SAC. Otherwise the actor's SAC loss is divided by the mean |Q|, and
    this times the squared distance from the dataset's action is added."""
    training: Training


class Config(Imitating):
    generator: GeneratorConfig
    encoder: EncoderConfig
    policy: PolicyConfig
