"""Pictures of MuJoCo states. A camera draws any body of its task, and disturbs no other camera."""

import atexit
import copy
import functools
import os
import sys
import threading
import weakref
from abc import ABC, abstractmethod
from typing import Any

import mujoco
import numpy as np

from dadp_bench.plumbing.errors import InputError

MAX_PIXELS = 8192
FLOOR_STRIDE = 0.25
"""Of its width: how far the drawn floor moves at a time to stay under the robot."""


class Camera(ABC):
    """Write a state into `data`, then `draw` it on a body."""

    def __init__(self, model: mujoco.MjModel, name: str | None) -> None:
        self.data, self._meshes = mujoco.MjData(model), model.mesh_vert.copy()
        self._view = mujoco.MjvCamera()
        mujoco.mjv_defaultFreeCamera(model, self._view)
        if name is not None:
            self._view.type, self._view.fixedcamid = (
                mujoco.mjtCamera.mjCAMERA_FIXED,
                model.camera(name).id,
            )

    @abstractmethod
    def draw(self, model: mujoco.MjModel) -> Any: ...

    @abstractmethod
    def close(self) -> None: ...

    def _stage(self, model: mujoco.MjModel, context: mujoco.MjrContext) -> None:
        mujoco.mj_forward(model, self.data)
        _follow_with_floor(model, self.data)
        if not np.array_equal(self._meshes, model.mesh_vert):
            self._meshes = model.mesh_vert.copy()
            for mesh in range(model.nmesh):
                mujoco.mjr_uploadMesh(model, context, mesh)


def open_camera(
    model: mujoco.MjModel, name: str | None, mode: str, width: int, height: int
) -> Camera:
    if not all(
        isinstance(side, int | np.integer) and 1 <= side <= MAX_PIXELS for side in (width, height)
    ):
        raise InputError(f"`width` and `height` are whole numbers from 1 to {MAX_PIXELS}.")
    # GLFW aborts the whole process when it finds no display.
    has_display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ)
    draws_offscreen = mode != "human" and os.environ.get("MUJOCO_GL") in ("egl", "osmesa")
    if not has_display and not draws_offscreen:
        raise InputError(
            'There is no display to render on. Use render_mode="rgb_array" and start Python with '
            "MUJOCO_GL=egl (Debian: libegl1, libgl1-mesa-dri) or MUJOCO_GL=osmesa (libosmesa6)."
        )
    if mode == "human":
        return _Window(model, name, width, height)
    return _Offscreen(model, name, width, height, depth=mode == "depth_array")


def _follow_with_floor(model: mujoco.MjModel, data: mujoco.MjData) -> None:
    """A plane has no end, but its picture has. It moves by whole tiles, which cannot show."""
    for geom in np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_PLANE):
        width, material = 2 * model.geom_size[geom, :2], model.geom_matid[geom]
        if width.all() and data.geom_xmat[geom, 8] == 1:
            tile = width / (model.mat_texrepeat[material] if material >= 0 else 60)
            stride = tile * np.ceil(FLOOR_STRIDE * width / tile)
            away = data.subtree_com[0, :2] - data.geom_xpos[geom, :2]
            shift = stride * np.trunc(away / stride)
            data.geom_xpos[geom, :2] += shift
            data.light_xpos[model.light_bodyid == 0, :2] += shift


@functools.cache
def _shared_context(process: int, thread: int) -> Any:
    """OpenGL frees objects in whichever context is current, so cameras must not have one each."""
    context = mujoco.GLContext(64, 64)
    atexit.register(_free_at_exit, context, process)
    return context


def _free_at_exit(context: Any, process: int) -> None:
    """Handlers run last first, so this precedes that of MuJoCo, which closes the display."""
    if os.getpid() == process:
        context.free()


def _here() -> tuple[int, int]:
    return os.getpid(), threading.get_ident()


def _free(contexts: dict[tuple[int, int], mujoco.MjrContext]) -> None:
    if context := contexts.pop(_here(), None):
        _shared_context(*_here()).make_current()
        context.free()
    _abandoned.extend(contexts.values())  # Only their own thread may free them.


_abandoned: list[mujoco.MjrContext] = []


class _Offscreen(Camera):
    def __init__(
        self, model: mujoco.MjModel, name: str | None, width: int, height: int, depth: bool
    ) -> None:
        super().__init__(model, name)
        self._scene, self._options = mujoco.MjvScene(model, 10_000), mujoco.MjvOption()
        self._viewport, self._depth = mujoco.MjrRect(0, 0, width, height), depth
        self._contexts: dict[tuple[int, int], mujoco.MjrContext] = {}
        self._release = weakref.finalize(self, _free, self._contexts)
        self._release.atexit = False  # The shared context may be gone by then, with all it held.

    def draw(self, model: mujoco.MjModel) -> np.ndarray:
        viewport = self._viewport
        _shared_context(*_here()).make_current()
        if _here() not in self._contexts:
            sized = copy.copy(model)
            sized.vis.global_.offwidth, sized.vis.global_.offheight = (
                viewport.width,
                viewport.height,
            )
            self._contexts[_here()] = mujoco.MjrContext(sized, mujoco.mjtFontScale.mjFONTSCALE_50)
        context = self._contexts[_here()]
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, context)
        self._stage(model, context)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            model, self.data, self._options, None, self._view, everything, self._scene
        )
        mujoco.mjr_render(viewport, self._scene, context)
        size = viewport.height, viewport.width
        frame = np.empty(size, np.float32) if self._depth else np.empty((*size, 3), np.uint8)
        mujoco.mjr_readPixels(*((None, frame) if self._depth else (frame, None)), viewport, context)
        return frame[::-1].copy()

    def close(self) -> None:
        self._release()


def _close_window(viewer: Any) -> None:
    """Not `viewer.close()`, which would shut every other window too."""
    if viewer.window:
        viewer.make_context_current()
        viewer.con.free()
        viewer.free()


class _Window(Camera):
    def __init__(self, model: mujoco.MjModel, name: str | None, width: int, height: int) -> None:
        from gymnasium.envs.mujoco.mujoco_rendering import WindowViewer

        super().__init__(model, name)
        self.viewer = WindowViewer(model, self.data, width, height)
        self.viewer.cam = self._view
        self._release = weakref.finalize(self, _close_window, self.viewer)

    def draw(self, model: mujoco.MjModel) -> None:
        import glfw

        if self.viewer.window and glfw.window_should_close(self.viewer.window):
            self.close()
        if self.viewer.window:
            self.viewer.make_context_current()
            self.viewer.model = model
            self._stage(model, self.viewer.con)
            self.viewer.render()

    def close(self) -> None:
        self._release()
