"""Each scored domain's random and expert return: the 0 and the 100 of the normalised score."""

import functools
from typing import NamedTuple

import yaml

from dadp_bench.envs.domains import SUITE_FOLDER
from dadp_bench.envs.registry import scored_task

SUITE_VERSION = "v0"
"""Covers physics, rewards, splits and references. Results are comparable only within one."""


class Reference(NamedTuple):
    random: float
    expert: float
    expert_std: float
    """Between episodes."""
    expert_survival: float
    """Percent of the expert's episodes that reach the horizon."""

    def normalized(self, episode_return: float) -> float:
        return 100 * (episode_return - self.random) / (self.expert - self.random)


def references_name(task: str) -> str:
    return f"{task.lower()}.references.yaml"


@functools.cache
def get_references(task: str) -> dict[str, list[Reference]]:
    """By split, then by domain index."""
    path = SUITE_FOLDER / references_name(scored_task(task))
    content = yaml.safe_load(path.read_text(encoding="utf-8"))
    return {split: [Reference(**row) for row in rows] for split, rows in content["splits"].items()}
