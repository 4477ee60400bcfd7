"""One body on an MjData, or many on MuJoCo's own threads."""

import ctypes
import os
import weakref
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import mujoco
import numpy as np
from mujoco.batch import Batch, SimulationError

from dadp_bench.core.domain import Domain
from dadp_bench.core.simulator import Simulator, SlotParameters
from dadp_bench.envs.mujoco.edits import Edits
from dadp_bench.envs.mujoco.rendering import Camera, open_camera

if TYPE_CHECKING:
    from dadp_bench.envs.mujoco.task import MujocoTask

# MuJoCo answers a huge or NaN position, velocity or acceleration by counting a warning and
# restarting from the default pose. Unchecked, that would pass for a sound step.
INSTABILITIES = slice(int(mujoco.mjtWarning.mjWARN_BADQPOS), int(mujoco.mjtWarning.mjWARN_BADCTRL))


def read_state(task: "MujocoTask", sim: Any) -> np.ndarray:
    slots = sim.qpos.shape[:-1]
    parts = [getattr(sim, field).reshape(*slots, -1) for field in task.state_fields]
    return np.concatenate(parts, axis=-1)


def write_state(task: "MujocoTask", sim: Any, state: np.ndarray, slots: Any = ...) -> None:
    start = 0
    for field in task.state_fields:
        target = getattr(sim, field)[slots]  # A view.
        size = target.size * state.shape[-1] // state.size
        target[...] = state[..., start : start + size].reshape(target.shape)
        start += size


class _Mujoco(Simulator):
    task: "MujocoTask"
    data: Any
    _camera: Camera | None = None

    def observe(self) -> np.ndarray:
        return self.task.observe(self.data)

    def report(self) -> dict[str, Any]:
        return self.task.report(self.data)

    def read(self) -> np.ndarray:
        return read_state(self.task, self.data)

    def close(self) -> None:
        if self._camera is not None:
            self._camera.close()
            self._camera = None

    def _draw(self, model: mujoco.MjModel, state: np.ndarray, mode: str, *size: int) -> Any:
        self._camera = self._camera or open_camera(model, self.task.camera, mode, *size)
        write_state(self.task, self._camera.data, state)
        return self._camera.draw(model)


class OneBody(_Mujoco):
    def __init__(self, task: "MujocoTask") -> None:
        self.task, self._model = task, task.model(task.training.domains[0])
        self.data = mujoco.MjData(self._model)
        self._instabilities = self.data.warning.number[INSTABILITIES]
        self._edits: Edits | None = None

    def lend_model(self) -> mujoco.MjModel:
        """A private copy, which the user may edit without harm to other environments."""
        if self._edits is None:
            self._edits = Edits(self._model)
            self._model = self._edits.model
        return self._model

    def wear(self, slot: int, domain: Domain) -> None:
        shared = self.task.model(domain)
        self._model = shared if self._edits is None else self._edits.carry_to(shared)

    def start(self, slot: int, rng: np.random.Generator) -> None:
        self.write(self.task.start(self._model, rng))

    def write(self, states: np.ndarray) -> None:
        mujoco.mj_resetData(self._model, self.data)
        write_state(self.task, self.data, states)
        mujoco.mj_forward(self._model, self.data)

    def advance(
        self, actions: np.ndarray, body: SlotParameters, slots: np.ndarray | None
    ) -> tuple[Any, ...]:
        task, data = self.task, self.data
        before = data.qpos.copy()
        data.ctrl = task.controls(actions)
        try:
            mujoco.mj_step(self._model, data, task.frame_skip)
        except mujoco.FatalError:
            return 0.0, True, [0]
        diverged = [0] if any(self._instabilities.tolist()) else []
        return *task.outcome(data, before, actions, body), diverged

    def draw(self, slot: int, mode: str, width: int, height: int) -> Any:
        return self._draw(self._model, self.read(), mode, width, height)


class ManyBodies(_Mujoco):
    def __init__(self, task: "MujocoTask", slots: int, threads: int, draft: bool) -> None:
        self.task, self._threads, self._draft = task, threads, draft
        self._models = [task.model(task.training.domains[0], draft)] * slots
        self._open()
        _batched.add(self)

    def _open(self) -> None:
        self._batch = Batch(self._models[0], len(self._models), self._threads)
        fields = "ctrl", *self.task.state_fields, *self.task.derived_fields
        self.data = SimpleNamespace(**{field: self._batch.bind(field) for field in fields})
        self._instabilities = self._batch.warning[:, INSTABILITIES, 1]  # The counts.
        self._bodies_changed, self.forked = True, False

    def _ready_batch(self) -> Batch:
        if self.forked:
            states = self.read()
            self._open()
            self.write(states)
        if self._bodies_changed:
            self._batch.set_models(self._models)
            self._bodies_changed = False
        return self._batch

    def wear(self, slot: int, domain: Domain) -> None:
        self._models[slot] = self.task.model(domain, self._draft)
        self._bodies_changed = True

    def start(self, slot: int, rng: np.random.Generator) -> None:
        write_state(self.task, self.data, self.task.start(self._models[slot], rng), slot)

    def settle(self, slots: np.ndarray) -> None:
        if self.task.derived_fields and len(slots):
            self._ready_batch().forward(slots)

    def write(self, states: np.ndarray) -> None:
        write_state(self.task, self.data, states)
        self.settle(np.arange(len(states)))

    def advance(
        self, actions: np.ndarray, body: SlotParameters, slots: np.ndarray | None
    ) -> tuple[Any, ...]:
        batch, task, diverged = self._ready_batch(), self.task, []
        before = self.data.qpos.copy()
        self.data.ctrl[:] = task.controls(actions)
        try:
            batch.step(slots, task.frame_skip)
        except SimulationError as error:
            diverged = error.ids.tolist()
        if self._instabilities.any():
            diverged += np.flatnonzero(self._instabilities.any(axis=1)).tolist()
            self._instabilities[:] = 0
        return *task.outcome(self.data, before, actions, body), diverged

    def draw(self, slot: int, mode: str, width: int, height: int) -> Any:
        state = np.concatenate(
            [getattr(self.data, f)[slot].ravel() for f in self.task.state_fields]
        )
        return self._draw(self._models[slot], state, mode, width, height)

    def after_fork(self) -> None:
        """The batch's threads stayed in the parent. Using or freeing it would wait for them."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._batch))
        self.forked = True


def _after_fork() -> None:
    for simulator in _batched:
        simulator.after_fork()


def _keep_logs_out_of_files() -> None:
    """MuJoCo would write MUJOCO_LOG.TXT into the user's current folder."""
    config = mujoco.MjLogConfig.get()
    config.logto_file = False
    config.set()


_batched: weakref.WeakSet[ManyBodies] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
_keep_logs_out_of_files()
