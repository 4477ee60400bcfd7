"""How a task's experts are trained. A task that plain SAC will not solve subclasses this."""

from pathlib import Path
from typing import Any

import numpy as np

from dadp_bench.core.folders import RECIPE
from dadp_bench.core.task import Task
from dadp_bench.experts.pipeline import Pipeline, SacPipeline
from dadp_bench.experts.recipe import Recipe
from dadp_bench.plumbing.settings import Settings, parse_settings
from dadp_bench.plumbing.user_files import read_yaml


class ExpertTrainer:
    """Trains a task's specialists with SAC, by its recipe."""

    recipe_type: type[Settings] = Recipe
    hints: tuple[int, ...] = ()
    """Columns of the simulator's state that the critics see besides the observation."""
    unseen: tuple[int, ...] = ()
    """Columns of the observation that the experts ignore, such as a place on the floor."""

    def __init__(self, task: Task) -> None:
        self.task = task

    def recipe(self, path: Path | None = None) -> Any:
        path = path or self.task.folder / RECIPE
        return parse_settings(self.recipe_type, read_yaml(path), str(path))

    def reward(
        self, stage: Any, left: np.ndarray, reached: np.ndarray, reward: np.ndarray
    ) -> np.ndarray:
        """What training pays for the steps from the observations `left` to `reached`.

        No score or reference uses it.
        """
        return reward.clip(-np.inf, stage.reward_cap) - stage.step_cost

    def fallen(self, reached: np.ndarray) -> np.ndarray:
        """Which of the observations show a fall that the task itself lets pass."""
        return np.zeros(len(reached), bool)

    def pipeline(self, recipe: Any, folder: Path) -> Pipeline:
        return SacPipeline(self, recipe, folder)


def trainer_of(task: Task) -> ExpertTrainer:
    return task.expert_trainer() or ExpertTrainer(task)
