"""Draw the README's picture: MUJOCO_GL=egl python scripts/draw_bodies.py docs/images/bodies.jpg"""

import sys

import gymnasium
import imageio.v3 as imageio
import numpy as np

from dadp_bench.core.registry import env_id

BODIES = (
    (("Walker2d", 0), ("Walker2d", 11), ("Walker2d", 24), ("Hopper", 0), ("Door", 0), ("Door", 1)),
    (
        ("HalfCheetah", 2),
        ("HalfCheetah", 7),
        ("Ant", 0),
        ("Ant", 4),
        ("Relocate", 0),
        ("Relocate", 1),
    ),
)


def frame(task: str, domain: int) -> np.ndarray:
    env = gymnasium.make(
        env_id(task, "IID"), domain=domain, render_mode="rgb_array", width=170, height=170
    )
    env.reset(seed=0)
    picture = np.asarray(env.render())
    env.close()
    return np.pad(picture, ((1, 1), (1, 1), (0, 0)), constant_values=255)


if __name__ == "__main__":
    rows = [np.hstack([frame(*body) for body in row]) for row in BODIES]
    imageio.imwrite(sys.argv[1], np.vstack(rows), quality=88)
