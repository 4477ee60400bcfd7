"""DADP's settings. `presets.yaml` gives their values."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dadp_agents.common.loop import AnyCase, Share, Training
from dadp_bench import Count, Settings

PRESETS = Path(__file__).parent / "presets.yaml"
Width = Annotated[Count, Field(le=4096)]
Small = Annotated[Count, Field(le=256)]
Weight = Annotated[float, Field(ge=0)]


def _spell_infinity(value: Any) -> Any:
    return "inf" if str(value).strip(" .").lower() in ("inf", "infinity", "∞") else value


class Backbone(Settings):
    width: Width
    depth: Small = 1
    heads: Small = 1
    """Of attention."""
    dropout: Share = 0
    training: Training

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % (2 * self.heads):
            raise ValueError("width must be a multiple of twice the number of heads")
        return self


class EncoderConfig(Backbone):
    backbone: Annotated[Literal["transformer", "pool"], AnyCase]
    lag: Annotated[Count | Literal["inf"], BeforeValidator(_spell_infinity)] = "inf"
    """Δt of Eq. 7. With "inf", the predicted transition is from another episode of the domain."""
    head_width: Width
    forward_weight: Weight = 1
    inverse_weight: Weight = 1
    predicts: Annotated[Literal["state", "change"], AnyCase]
    """Whether the heads work with the next state, or with its standardised change."""
    train_ratio: Annotated[float, Field(gt=0, le=1)] = 0.8
    """The share of each domain's episodes that the encoder trains on."""


class PolicyConfig(Backbone):
    backbone: Annotated[Literal["dit", "mlp"], AnyCase]
    guidance: Weight
    """λ: how far the representation shifts the prior."""
    steps: Small
    """Of the sampler."""
    output: Annotated[Literal["composite", "clean"], AnyCase]
    """What the network outputs and the loss compares: Eq. 13's composite term, or x0, from which
    that term follows exactly."""
    action_weight: Weight = 1
    """Of the executed action's error in the loss, against 1 for every other entry."""
    head_width: Width = 128
    """mlp: of the part that runs at every sampler step."""
    history_width: Width = 64
    """mlp: of the network that pools the history."""
    history_code: Width = 16
    """mlp: the size of the pooled history."""
    history_kept: Small = 16
    """mlp: transitions of the history that each training window keeps."""
    history_noise: Weight = 0
    observation_noise: Weight = 0
    code_noise: Weight = 0
    action_noise: Weight = 0
    code_dropout: Weight = 0
    squash: Weight = 1
    early_share: Weight = 0


class Config(Settings):
    history: Annotated[Small, Field(ge=2)]
    """H: rows of the past in a window."""
    horizon: Small
    """Rows from the present on, which the policy generates."""
    encoder: EncoderConfig
    policy: PolicyConfig
