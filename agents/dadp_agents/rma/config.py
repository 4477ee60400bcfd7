"""The settings of `rma` and `dr`. `presets.yaml` gives their values."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dadp_agents.common.config import Width
from dadp_bench import Count, Settings
from dadp_bench.kit import AnyCase, Share, Weight

Rate = Annotated[float, Field(gt=0, le=1)]


class WiringEstimate(Settings):
    width: Width
    changes: Share
    """The chance that it allows, at each step, of a new wiring."""


class Estimate(Settings):
    width: Width
    fading: Share
    """The factor by which each step shrinks the weight of the earlier ones."""
    learning_rate: Rate
    """While the policy is reinforced. In imitation, it has the policy's."""
    weighs_guesses: bool = True
    """Whether by their own precision. A rare fault is then drowned by sure guesses of health."""
    wiring: WiringEstimate | None = None
    """With it, reversed motors and crossed cables are estimated apart, and undone."""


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
    teacher: Annotated[Literal["nearest", "fixed", "expert"], AnyCase]
    """The control that labels the steps: the nearest `IID` specialist, one for all, or the expert
    of a task that has one for any body."""


class Style(Settings):
    """What each step pays besides in training: a bonus, less these costs."""

    bonus: Weight
    effort: Weight = 0
    jerk: Weight = 0
    """On the action's mean square, and on that of its change."""
    states: list[Weight] = []
    """On the square of the first observation, of the second, and so on."""


class Reinforcement(Stage):
    final_noise: Rate
    warmup: Count
    """Rounds in which only the critic learns."""
    epochs: Count
    first_rate: Rate = 1e-5
    """The actor's. The default is small enough for a grasp that one bold round would ruin."""
    divergence: Rate
    """By how much a round should change the policy (KL). The actor's rate is steered to it."""
    critic_rate: Rate
    discount: Share
    trace: Share
    """λ, of generalised advantage estimation."""
    clip: Rate
    reward_cap: float | None = None
    """The most that a step pays in training."""
    style: Style | None = None
    longest: Count | None = None
    """Steps at which its episodes are cut."""
    sensor_noise: Weight = 0
    """The most that an episode gets, on a task whose own ranges have none."""
    validate_every: Count
    """Rounds between the scores on `IID` and `Val` by which the weights are chosen."""


class Config(Settings):
    width: Width
    estimate: Estimate | None = None
    """Without one, the policy has no history."""
    told: bool = False
    """Whether the policy is told the body, in place of any estimate."""
    imitation: Imitation | None = None
    """Without it, the policy learns from rewards alone, and needs no experts."""
    reinforcement: Reinforcement

    @model_validator(mode="after")
    def _told_needs_no_estimate(self) -> Self:
        if self.told:
            object.__setattr__(self, "estimate", None)
        return self

    @property
    def plain_wiring(self) -> bool:
        """Whether the policy acts as on a body whose wiring has been undone."""
        return self.told or bool(self.estimate and self.estimate.wiring)

    def without_effect(self) -> dict[str, str]:
        return {"estimate": "the policy is told the body"} if self.told else {}
