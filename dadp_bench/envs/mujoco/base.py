"""How a robot's first moving body is attached to the world: by a free joint, sliders or hinges."""

from typing import NamedTuple

import mujoco
import numpy as np

from dadp_bench.envs.mujoco.motors import ON_JOINT
from dadp_bench.plumbing.errors import InputError

FREE, SLIDE = mujoco.mjtJoint.mjJNT_FREE, mujoco.mjtJoint.mjJNT_SLIDE


class Slide(NamedTuple):
    """One coordinate that moves the base along a line."""

    position: int  # in qpos
    velocity: int  # in qvel
    axis: np.ndarray  # (3,), in the world
    is_endless: bool

    @property
    def is_level(self) -> bool:
        return abs(self.axis[2]) < 1e-6


def _first_moving_body(model: mujoco.MjModel) -> int:
    """Of the tree that a motor drives, since a scene may list a loose object before the robot."""
    driven = model.actuator_trnid[np.isin(model.actuator_trntype, ON_JOINT), 0]
    tree = model.dof_treeid[model.jnt_dofadr[driven[0]]] if len(driven) else 0
    return int(model.dof_bodyid[np.argmax(model.dof_treeid == tree)])


class Base:
    def __init__(self, model: mujoco.MjModel) -> None:
        data = mujoco.MjData(model)
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        self.body = _first_moving_body(model)
        self.is_free = model.jnt_type[model.body_jntadr[self.body]] == FREE
        self.slides: list[Slide] = []
        for joint in np.flatnonzero(model.jnt_bodyid == self.body):
            at, dof = int(model.jnt_qposadr[joint]), int(model.jnt_dofadr[joint])
            if model.jnt_type[joint] == FREE:
                self.slides += [Slide(at + k, dof + k, np.eye(3)[k], True) for k in range(3)]
            elif model.jnt_type[joint] == SLIDE:
                self.slides.append(
                    Slide(at, dof, data.xaxis[joint].copy(), not model.jnt_limited[joint])
                )
        level = [slide.velocity for slide in self.slides if slide.is_level]
        self._kicks = np.eye(model.nv)[level] if level else self._swings(model, data)

    def _swings(self, model: mujoco.MjModel, data: mujoco.MjData) -> np.ndarray:
        """(directions, nv): velocities that move its centre at 1 m/s, in the model's own pose."""
        jacobian = np.zeros((3, model.nv))
        mujoco.mj_jacBodyCom(model, data, jacobian, None, self.body)
        _, gains, directions = np.linalg.svd(jacobian, full_matrices=False)
        return directions[gains > 1e-3] / gains[gains > 1e-3, None]

    def kick(self, speed: float, normals: np.ndarray) -> np.ndarray:
        """What a push adds to qvel. It is level if the base can move so."""
        if not len(self._kicks):
            raise InputError("`push` cannot move this model's first body. Leave that shift out.")
        direction = normals[: len(self._kicks)]
        return speed / np.linalg.norm(direction) * direction @ self._kicks

    def along(self, axis: int) -> Slide | None:
        return next((slide for slide in self.slides if abs(slide.axis[axis]) > 0.99), None)
