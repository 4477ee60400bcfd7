"""CORRO's settings. `presets.yaml` gives their values."""

from typing import Annotated

from pydantic import Field

from dadp_agents.common.config import Imitating, Small, Width
from dadp_agents.common.pooled import PolicyConfig
from dadp_bench import Settings
from dadp_bench.kit import Training, Weight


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


class Config(Imitating):
    generator: GeneratorConfig
    reward_noise: Weight = 0
    """If above 0, a negative is the anchor with Gaussian noise on its reward, of this many times a
    reward's mean size. The release offers this for tasks with a goal."""
    real_negatives: bool = False
    """Whether the batch's transitions of other bodies are negatives too. Without them, nothing
    keeps two bodies' codes apart if the made-up negatives can be told from all real transitions."""
    encoder: EncoderConfig
    policy: PolicyConfig

    def without_effect(self) -> dict[str, str]:
        return {"generator": "reward_noise makes the negatives"} if self.reward_noise else {}
