"""The settings of a task's expert training, read from `recipes/` or from a user's YAML."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from dadp_bench.settings import Count, Settings, lower_case, parse_settings
from dadp_bench.user_files import read_yaml

RECIPE_FOLDER = Path(__file__).parent / "recipes"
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
    slam_cost: Annotated[float, Field(ge=0)] = 0.0
    """Door: for each radian that a step swings too far. A slammed door rebounds out of the goal."""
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
    draft: bool = False
    """Whether to train on cheaper physics. A later stage must then adapt to the true physics."""


class Recipe(Settings):
    """A family on all bodies, then branches on similar bodies, then a specialist a body."""

    family: Annotated[list[Stage], Field(min_length=1)]
    """Stages that one policy for all bodies goes through in turn, from scratch."""
    branch_by: str
    branch_edges: list[float]
    """Values of the parameter `branch_by` that divide the bodies into branches."""
    branch: Annotated[list[Stage], Field(min_length=1)]
    """Stages that each branch goes through in turn."""
    specialist: Stage
    """One round. A body gets more rounds until one of them passes the selection."""
    max_rounds: Count
    selection_episodes: Count
    """A round passes if all of these reach the horizon, with a mean of at least `floor`."""
    floor: float
    reference_episodes: Count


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


def load_recipe(task: str, path: Path | None = None) -> Recipe | ScriptRecipe:
    path = path or RECIPE_FOLDER / f"{task.lower()}.yaml"
    content = read_yaml(path)
    keys = {lower_case(key) for key in content} if isinstance(content, dict) else set()
    if task.lower() == "relocate" and "family" not in keys:
        return parse_settings(ScriptRecipe, content, str(path))
    return parse_settings(Recipe, content, str(path))
