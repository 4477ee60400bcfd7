"""Film each task for the manual: MUJOCO_GL=egl python scripts/draw_tasks.py [TASK ...]"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import dadp_bench
from dadp_bench.analysis.films import steps_per_frame
from dadp_bench.analysis.gaits import film, make_camera
from dadp_bench.core.suite import OURS
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.starts import starts_for

FOLDER = Path(__file__).parents[1] / "docs/images/tasks"
FRAMES = 30


def draw(name: str) -> None:
    """Its expert on the first and the last training body, side by side."""
    task = dadp_bench.get_task(name)
    bodies = task.training.domains[0], task.training.domains[-1]
    expert, camera = dadp_bench.make_agent("expert", name), make_camera(task)
    episodes = list(run_episodes(expert, starts_for(bodies, 1, "film"), threads=1))
    stride = steps_per_frame(task.step_seconds)
    first_step = task.horizon // 10 if task.horizon > 200 else 0  # Once it is up to speed.
    frames = film(camera, episodes, np.arange(first_step, task.horizon, stride)[:FRAMES])
    camera.close()
    first, *rest = (Image.fromarray(np.hstack(list(pair))) for pair in frames.swapaxes(0, 1))
    first.save(
        FOLDER / f"{name.lower()}.webp",
        save_all=True,
        append_images=rest,
        duration=round(1000 * stride * task.step_seconds),
        quality=25,
        method=6,
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or [task for suite in OURS for task in suite.tasks]:
        draw(name)
