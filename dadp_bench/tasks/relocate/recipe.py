"""The settings of Relocate's expert training."""

from typing import Annotated

from pydantic import Field

from dadp_bench.experts.recipe import Rate
from dadp_bench.plumbing.settings import Count, Settings


class Search(Settings):
    """Tuning the script for one hand by the cross-entropy method."""

    finger_scale: Annotated[float, Field(gt=0, le=3)]
    rounds: Count
    candidates: Annotated[Count, Field(ge=4, le=256)] = 40
    episodes: Annotated[Count, Field(le=16)] = 3
    """A candidate. All candidates of a round get the same starts."""
    steps: Count = 120
    """An episode. A grasp is won or lost well before the horizon."""


class Imitation(Settings):
    """Distilling a script into a network by DAgger."""

    rounds: Count
    episodes: Annotated[Count, Field(le=4096)]
    updates: Count
    """Both for each round."""
    learning_rate: Rate
    disturbance: Rate


class ScriptRecipe(Settings):
    """Relocate's route: a script tuned on ever shorter fingers, then a network a body."""

    curriculum: Annotated[list[Search], Field(min_length=1)]
    """Each search starts from the one before. A body imitates the last one nearest its size."""
    imitation: Imitation
    reference_episodes: Count
