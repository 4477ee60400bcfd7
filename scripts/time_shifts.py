"""Print what the shifts add to the time of a step: python scripts/time_shifts.py [TASK ...]

Actions are random. The noise, the pushes and the slope are too small to change how the robot moves.
"""

import argparse
import time
from typing import Any

import gymnasium
import numpy as np

from dadp_bench import get_task
from dadp_bench.core.registry import env_id
from dadp_bench.plumbing.text import text_table
from dadp_bench.speed.simulation import SLOTS, random_actions

TINY = 1e-12
BODIES = {
    "none": {},
    "sensor_noise": {"sensor_noise": TINY},
    "push": {"push": TINY},
    "slope": {"slope": TINY},
    "motor1": {"motor1": TINY - 1},
    "locked1": {"locked1": 1},
}
STEPS, ROUNDS = 10_000, 9


def seconds(env: Any, actions: np.ndarray) -> float:
    env.reset(seed=0)
    began = time.process_time()
    for action in actions:
        env.step(action)
    return time.process_time() - began


def ratios(name: str, slots: int | None) -> list[float]:
    task, id = get_task(name), env_id(name, "IID")
    actions = random_actions(task, *((STEPS // slots, slots) if slots else (STEPS,)))
    envs = [
        gymnasium.make_vec(id, slots, domain=body, num_threads=1)
        if slots
        else gymnasium.make(id, domain=body, max_episode_steps=-1)
        for body in BODIES.values()
    ]
    times = np.array([[seconds(env, actions) for env in envs] for _ in range(ROUNDS)])
    return np.median(times[:, 1:] / times[:, :1], axis=0).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=["HalfCheetah"])
    rows = [
        [f"{name}, {kind}", *(f"{ratio:.2f}" for ratio in ratios(name, slots))]
        for name in parser.parse_args().tasks
        for kind, slots in (("single", None), ("vector", SLOTS))
    ]
    print(text_table(rows, ["Time with", *(f"`{name}`" for name in list(BODIES)[1:])], 1, "pipe"))


if __name__ == "__main__":
    main()
