"""The names of tasks and splits, and their Gymnasium ids. Loads no simulator."""

import gymnasium

from dadp_bench.errors import InputError, choose

HORIZONS = {
    "Walker2d": 1000,
    "HalfCheetah": 1000,
    "Hopper": 1000,
    "Ant": 1000,
    "Door": 200,
    "Relocate": 200,
}
TASKS = tuple(HORIZONS)
ADROIT_TASKS = ("Door", "Relocate")
"""Those with a goal, and so with a success rate. Their episodes are short, and their bodies few."""
SCORED_TASKS = ("Walker2d", "HalfCheetah", "Hopper", "Ant", "Door", "Relocate")
"""Those with experts and references, and so with scores, datasets and a leaderboard.

A new task joins once its experts are trained, which takes its environments.
"""
SCORED_SPLITS = ("IID", "Val", "OOD", "Extrap")
SPLITS = (*SCORED_SPLITS, "Random")
CUSTOM_SPLIT = "Custom"


def scored_task(typed: str) -> str:
    task = choose("task", typed, TASKS)
    if task not in SCORED_TASKS:
        raise InputError(
            f"{task} has environments but no experts or references yet. Choose from "
            f"{', '.join(SCORED_TASKS)}, or get raw returns with `eval --domains`."
        )
    return task


def env_id(task: str, split: str) -> str:
    return f"DADP-{task}-{split}-v0"


def register_environments() -> None:
    for task in TASKS:
        for split in SPLITS:
            gymnasium.register(
                env_id(task, split),
                entry_point="dadp_bench.envs.single:DomainEnv",
                vector_entry_point="dadp_bench.envs.vector:DomainVectorEnv",
                max_episode_steps=HORIZONS[task],
                kwargs={"task": task, "split": split},
            )
