"""The kinds of setting that the agents share."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dadp_bench import Count, Settings
from dadp_bench.kit import Share, Training


def _spell_infinity(value: Any) -> Any:
    return "inf" if str(value).strip(" .").lower() in ("inf", "infinity", "∞") else value


Width = Annotated[Count, Field(le=4096)]
Small = Annotated[Count, Field(le=256)]
Lag = Annotated[Count | Literal["inf"], BeforeValidator(_spell_infinity)]
"""Δt of Eq. 7. With "inf", the predicted transition is from another episode of the domain."""


class Imitating(Settings):
    clean_actions: bool = False
    """Whether to imitate the expert's actions that the data records, not the executed ones. On
    `recovery` data it is on, unless you set it."""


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
