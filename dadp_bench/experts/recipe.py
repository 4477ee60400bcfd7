"""The settings of expert training, from a task's `recipe.yaml` or a user's own file."""

from typing import Annotated

from pydantic import Field

from dadp_bench.plumbing.settings import Count, Settings

Rate = Annotated[float, Field(ge=0, le=1)]


class Stage(Settings):
    """One level of training."""

    steps: Count
    """Vector steps."""
    slots: Annotated[Count, Field(le=4096)]
    updates: Count
    """Gradient updates a vector step."""
    capacity: Annotated[Count, Field(le=20_000_000)]
    """Rows in the replay buffer."""
    learning_rate: Rate
    final_learning_rate: Rate
    """The rate falls linearly to this."""
    discount: Rate = 0.99
    step_cost: float = 0.0
    """Taken from every training reward, so that standing still for the alive bonus pays less."""
    reward_cap: float | None = None
    """The most that a step pays in training. Without it, a hopper speeds up until it falls."""
    disturbance: Rate = 0.0
    """Of Gaussian noise on the executed actions. The learner is not told, so it keeps a margin."""
    calm: Rate = 0.0
    """The share of slots spared the disturbance. They reach the top speeds met in evaluation."""
    smoothness: Annotated[float, Field(ge=0)] = 0.0
    """The weight of a penalty on how much the action changes when the inputs are nudged."""
    least_scale: Annotated[float, Field(gt=0)] = 0.01
    """Added to each input's spread. Raise it if some inputs stay still until late in training."""
    restart_every: Count | None = None
    """Steps after which all episodes are cut, if they are won or lost well before the horizon."""
    ends_at_fall: bool = False
    """Whether an episode also ends where the task's trainer finds the body `fallen`."""
    draft: bool = False
    """Whether to train on cheaper physics. A later stage must then adapt to the true physics."""


class Levels[StageT: Stage](Settings):
    """A family for all bodies, then branches for similar bodies, then a specialist for each."""

    family: Annotated[list[StageT], Field(min_length=1)]
    """Stages that one policy for all bodies goes through in turn, from scratch."""
    family_draws: Annotated[int, Field(ge=0, le=100_000)] = 0
    """Bodies from the training ranges that the family also meets, another in each episode."""
    share_test_bodies: bool = False
    """Whether the family and branches also train on tuning and test bodies."""
    branch_by: str | None = None
    branch_edges: list[float] = []
    """Values of the parameter `branch_by` that divide the bodies into branches."""
    branch: list[StageT] = []
    """Stages that each branch goes through in turn."""
    specialist: StageT
    """One round. A body gets more rounds until one of them passes the selection."""
    always_specialise: bool = True
    """If not, a body keeps its family's or branch's policy where that passes the selection."""
    max_rounds: Count
    selection_episodes: Count
    """A round passes if all of these reach the horizon, with a mean of at least `floor`."""
    floor: float
    reference_episodes: Count


class Recipe(Levels[Stage]):
    """For plain SAC."""
