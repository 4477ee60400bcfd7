"""The settings of `kalman`. `presets.yaml` gives their values."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from dadp_agents.common.config import Small, Width
from dadp_bench import Count, Settings
from dadp_bench.kit import Training, Weight

PRESETS = Path(__file__).with_name("presets.yaml")
Chance = Annotated[float, Field(ge=0, le=1)]


class CodesConfig(Settings):
    imitation_weight: Weight
    imitation_share: Chance
    """Of the imitation's gradient, what reaches the codes. With all of it, they come to hold the
    habits of each body's teacher, which no transition shows."""
    sparsity: Weight
    jitter: Weight
    """Of Gaussian noise on the code that the policy gets. The model's gets 0.3 times as much."""
    training: Training


class FilterConfig(Settings):
    steps: Annotated[Small, Field(ge=2)]
    """In a stretch that the filter is run over."""
    switch_share: Chance
    """Of those stretches, the ones whose second half is from any other episode."""
    training: Training


class PolicyConfig(Settings):
    filtered_steps: Count
    """The most steps of the data that get an estimate, and so are trained on."""
    jitter: Weight
    training: Training


class Config(Settings):
    code_size: Annotated[Count, Field(le=64)]
    model_width: Width
    policy_width: Width
    linear_in_action: bool = False
    """Whether the model's network sees only the state, and the action enters linearly."""
    linear_in_code: bool = False
    """The same for the policy's network and the code. With hundreds of bodies and a large code,
    networks that see everything learn the training bodies by heart."""
    linear_reward: bool = False
    """Whether the reward is linear in the state reached, its change and the action's size. In data
    without mistakes the state gives a goal away, and a network would read it there."""
    sensor_noise: Weight
    """The most that training adds to observations, in their standard deviations."""
    few_bodies: Small
    """With no more training bodies than this, it acts on the nearest one's code."""
    margin: Weight = 3
    """In normalised points: how much better on `IID` and `Val` another trust must do to be kept.
    With 100, no other is tried."""
    clean_actions: bool = True
    """Whether to imitate the right actions, where the data has them, and not the executed ones."""
    codes: CodesConfig
    filter: FilterConfig
    policy: PolicyConfig | None = None
    """The third stage. Where the state gives a goal away, it teaches the policy to trust the state
    over the filter."""
