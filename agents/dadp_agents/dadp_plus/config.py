"""The settings of `dadp-plus`. `presets.yaml` gives their values."""

from typing import Annotated, Literal

from pydantic import Field

from dadp_agents.bc.model import Network
from dadp_agents.common.config import Imitating
from dadp_bench.kit import AnyCase, Weight


class Config(Imitating):
    dynamics: Network
    policy: Network
    trust: Weight
    """The weight of a step's log-likelihood. Errors are far from independent, so it is small."""
    memory: Annotated[float, Field(ge=1)]
    """Evidence fades over about this many steps."""
    averages: Annotated[Literal["bodies", "actions"], AnyCase]
    """Whether to act as on the belief's mean body, or to average the actions for each body."""
    flips: Annotated[float, Field(gt=0, lt=0.5)] | None = None
    """The chance that a motor's polarity flips in a step. With it, the belief is over wirings."""

    def without_effect(self) -> dict[str, str]:
        unread = ("memory", "averages") if self.flips else ()
        return dict.fromkeys(unread, "the belief is over wirings")
