"""Gymnasium's MuJoCo renderer, with a clear error where there is nothing to draw with."""

import os
import sys
from typing import Any

import mujoco
from gymnasium.envs.mujoco.mujoco_rendering import MujocoRenderer

from dadp_bench.errors import InputError


def make_renderer(
    model: mujoco.MjModel, data: mujoco.MjData, camera: str, width: int, height: int, mode: str
) -> Any:
    # GLFW aborts the whole process when it finds no display.
    has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    draws_offscreen = mode != "human" and os.environ.get("MUJOCO_GL") in ("egl", "osmesa")
    if not has_display and not draws_offscreen:
        raise InputError(
            'There is no display to render on. Use render_mode="rgb_array" and start Python with '
            "MUJOCO_GL=egl (Debian: libegl1, libgl1-mesa-dri) or MUJOCO_GL=osmesa (libosmesa6)."
        )
    model.vis.global_.offwidth, model.vis.global_.offheight = width, height
    return MujocoRenderer(model, data, width=width, height=height, camera_name=camera)
