"""The kinds of setting that the agents share."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dadp_bench import Count, Settings


def _lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _spell_infinity(value: Any) -> Any:
    return "inf" if str(value).strip(" .").lower() in ("inf", "infinity", "∞") else value


AnyCase = BeforeValidator(_lower_case)
Share = Annotated[float, Field(ge=0, lt=1)]
Weight = Annotated[float, Field(ge=0)]
Width = Annotated[Count, Field(le=4096)]
Small = Annotated[Count, Field(le=256)]
Lag = Annotated[Count | Literal["inf"], BeforeValidator(_spell_infinity)]
"""Δt of Eq. 7. With "inf", the predicted transition is from another episode of the domain."""


class Training(Settings):
    epochs: Annotated[float, Field(gt=0)] = 1
    """Passes over the windows, if `updates` is not given."""
    updates: Count | None = None
    batch: Annotated[Count, Field(le=65_536)]
    opening_share: Share = 0
    """Of each batch, drawn from the first 100 steps of episodes. The rest is drawn from all."""
    optimiser: Annotated[Literal["adamw", "soap"], AnyCase] = "adamw"
    learning_rate: Annotated[float, Field(gt=0, le=1)]
    decay: Annotated[Literal["none", "cosine", "linear"], AnyCase]
    warmup: Share = 0
    """The share of updates over which the rate first rises."""
    weight_decay: Share = 0
    clip: Weight = 0
    """The most that the gradient's norm may be. 0: no limit."""
    average: Share = 0
    """The decay of the running average of weights that replaces them at the end. 0: none."""
    bfloat16: bool = False
    """Mixed precision. Faster only where the processor or GPU computes in bfloat16."""
    compile: bool = False
    """Whether to fuse the loss's kernels with `torch.compile`. It pays in long runs on a GPU."""

    def length(self, windows: int) -> int:
        return self.updates or math.ceil(self.epochs * windows / self.batch)

    def rate(self, update: int, total: int) -> float:
        done = update / total
        fall = {"none": 1, "linear": 1 - done, "cosine": (1 + math.cos(math.pi * done)) / 2}
        return (
            self.learning_rate * fall[self.decay] * min(1, (update + 1) / (self.warmup * total + 1))
        )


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
