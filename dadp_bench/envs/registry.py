"""The names of tasks and splits, and their Gymnasium ids. Loads no simulator."""

import gymnasium

HORIZONS = {"Walker2d": 1000}
TASKS = tuple(HORIZONS)
SCORED_SPLITS = ("IID", "Val", "OOD", "Extrap")
SPLITS = (*SCORED_SPLITS, "Random")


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
