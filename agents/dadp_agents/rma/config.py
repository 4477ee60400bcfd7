"""The settings of `rma` and `dr`. `presets.yaml` gives their values."""

from typing import Annotated, Literal

from pydantic import Field

from dadp_agents.common.config import Width
from dadp_bench import Count, Settings
from dadp_bench.kit import AnyCase, Share

Rate = Annotated[float, Field(gt=0, le=1)]


class Estimate(Settings):
    width: Width
    fading: Share
    """The factor by which each step shrinks the weight of the earlier ones."""
    learning_rate: Rate
    """While the policy is reinforced. In imitation, it has the policy's."""


class Stage(Settings):
    rounds: Count
    slots: Width
    steps: Width
    """Of each slot, in a round."""
    batch: Annotated[Count, Field(le=65_536)]
    noise: Rate
    """The standard deviation of the noise on actions."""
    drawn: Annotated[float, Field(ge=0, le=1)]
    """The share of slots with `Random` bodies. The others have `IID` ones."""


class Imitation(Stage):
    updates: Count
    """In a round."""
    learning_rate: Rate
    """It falls to 0 over the rounds, as do the other rates."""
    kept_rounds: Count
    longest: Count
    """Steps at which its episodes are cut, since most mistakes are made early."""
    teacher: Annotated[Literal["nearest", "fixed"], AnyCase]
    """The control that labels the steps: the nearest `IID` specialist, or one for all."""


class Reinforcement(Stage):
    final_noise: Rate
    warmup: Count
    """Rounds in which only the critic learns."""
    epochs: Count
    divergence: Rate
    """By how much a round should change the policy (KL). The actor's rate is steered to it."""
    critic_rate: Rate
    discount: Share
    trace: Share
    """λ, of generalised advantage estimation."""
    clip: Rate
    reward_cap: float | None = None
    """The most that a step pays in training."""
    validate_every: Count
    """Rounds between the scores on `IID` and `Val` by which the weights are chosen."""


class Config(Settings):
    width: Width
    estimate: Estimate | None = None
    """Without one, the policy has no history."""
    imitation: Imitation
    reinforcement: Reinforcement
