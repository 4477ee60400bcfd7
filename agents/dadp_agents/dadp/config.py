"""DADP's settings. `presets.yaml` gives their values."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dadp_agents.common.config import Backbone, Imitating, Lag, Small, Width
from dadp_agents.kalman.config import PRESETS
from dadp_agents.kalman.config import Config as KalmanConfig
from dadp_bench import load_preset
from dadp_bench.kit import AnyCase, Weight

Output = Literal["composite", "noise", "clean"]


class EncoderConfig(Backbone):
    backbone: Annotated[Literal["transformer", "pool"], AnyCase]
    lag: Lag = "inf"
    supervised: bool = False
    """Whether it learns from each window's true body instead, as Table 2's upper bound."""
    head_width: Width
    forward_weight: Weight = 1
    inverse_weight: Weight = 1
    predicts: Annotated[Literal["state", "change"], AnyCase]
    """Whether the heads work with the next state, or with its standardised change."""
    train_ratio: Annotated[float, Field(gt=0, le=1)] = 0.8
    """The share of each domain's episodes that the encoder trains on."""

    def without_effect(self) -> dict[str, str]:
        unread: dict[str, str] = {}
        if self.backbone == "pool":
            unread |= dict.fromkeys(("depth", "heads", "dropout"), "the backbone is pool")
        if self.supervised:
            names = "lag", "forward_weight", "inverse_weight", "predicts"
            unread |= dict.fromkeys(names, "the encoder is supervised")
        return unread


class PolicyConfig(Backbone):
    backbone: Annotated[Literal["dit", "mlp"], AnyCase]
    guidance: Weight
    """λ: how far the representation shifts the prior."""
    conditioned: bool = False
    """Whether the denoiser also gets z as an input, as Table 4's conditional policies do."""
    memory: Weight = 0
    """z is averaged over the episode so far, fading over about this many steps. 0: no average."""
    jitter: Weight = 0
    """Of Gaussian noise on z in training. A policy's own steps give a z unlike any expert's."""
    steps: Small
    """Of the sampler."""
    output: Annotated[Output, AnyCase]
    """What the network outputs and the loss compares: Eq. 13's composite term, or the noise
    (Eq. 12) or x0, from each of which that term follows exactly."""
    clamp: Weight = 0
    """The sampler holds its estimates of x0 within this, either side of 0. 0: no limit, as in the
    paper. Unless the network outputs x0, the first step divides its error by 0.0084."""
    action_weight: Weight = 1
    """Of the executed action's error in the loss, against 1 for every other entry."""
    head_width: Width = 128
    """mlp: of the part that runs at every sampler step."""
    ignores_history: bool = False
    """mlp: whether the denoiser sees only the present observation and, if `conditioned`, z."""
    history_width: Width = 64
    """mlp: of the network that pools the history."""
    history_code: Width = 16
    """mlp: the size of the pooled history."""
    history_kept: Small = 16
    """mlp: transitions of the history that each training window keeps."""

    def without_effect(self) -> dict[str, str]:
        pool = "history_width", "history_kept"
        if self.backbone == "dit":
            names = "head_width", "ignores_history", "history_code", *pool
            return dict.fromkeys(names, "the backbone is dit")
        unread = dict.fromkeys(("heads", "dropout"), "the backbone is mlp")
        return unread | dict.fromkeys(
            pool if self.ignores_history else (), "the history is ignored"
        )


def _by_name(value: Any) -> Any:
    """A checkpoint stores the preset's values, so that it outlasts a change of them."""
    return load_preset(KalmanConfig, PRESETS, value, "", {}) if isinstance(value, str) else value


class Config(Imitating):
    history: Annotated[Small, Field(ge=2)]
    """H: rows of the past in a window."""
    horizon: Small
    """Rows from the present on, which the policy generates."""
    reads_rewards: bool = False
    """Whether each observation ends with the last reward, for goals that show in nothing else."""
    encoder: EncoderConfig | None = None
    """Without one, z is 0."""
    kalman: Annotated[KalmanConfig | None, BeforeValidator(_by_name)] = None
    """A preset of the agent `kalman`, whose filter then gives z in place of the encoder."""
    policy: PolicyConfig

    @model_validator(mode="after")
    def _one_source_of_z(self) -> Self:
        if self.kalman:
            object.__setattr__(self, "encoder", None)
        return self

    def without_effect(self) -> dict[str, str]:
        return {"encoder": "z comes from the filter"} if self.kalman else {}
