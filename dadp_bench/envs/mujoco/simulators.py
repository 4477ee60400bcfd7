"""One body on an MjData, or many on MuJoCo's own threads."""

import copy
import ctypes
import os
import weakref
from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import mujoco
import numpy as np
from mujoco.batch import Batch, SimulationError

from dadp_bench.core.domain import Domain
from dadp_bench.core.simulator import Simulator, SlotParameters
from dadp_bench.envs.mujoco.edits import Edits
from dadp_bench.envs.mujoco.options import out_of_memory
from dadp_bench.envs.mujoco.rendering import Camera, open_camera
from dadp_bench.envs.mujoco.state import placed_fields, read_state, write_state

if TYPE_CHECKING:
    from dadp_bench.envs.mujoco.task import MujocoTask

# MuJoCo answers a huge or NaN position, velocity or acceleration by counting a warning and
# restarting from the default pose. Unchecked, that would pass for a sound step.
# With too little memory, it counts another and leaves out contacts.
FAILURES = slice(int(mujoco.mjtWarning.mjWARN_CONTACTFULL), int(mujoco.mjtWarning.mjWARN_BADCTRL))
MEMORY_FAILURES = 2
"""The first so many of those."""
WHOLE_STATE = mujoco.mjtState.mjSTATE_INTEGRATION


class _Fields(SimpleNamespace):
    """Fields of an MjData, stacked over slots."""

    def __getattr__(self, field: str) -> Any:
        raise AttributeError(f"To read sim.{field}, list it in the task's `derived_fields`.")


class _Mujoco(Simulator):
    data: Any
    _camera: Camera | None = None

    def __init__(self, task: MujocoTask, model: mujoco.MjModel) -> None:
        self.task, self._fields = task, task.saved_fields
        self._placed = placed_fields(model, self._fields)
        self._scratch: mujoco.MjData | None = None
        self._bodies: dict[int, Domain] = {}

    def observe(self) -> np.ndarray:
        return self.task.observe(self.data)

    def push(self, slot: int, speed: float, normals: np.ndarray) -> None:
        np.atleast_2d(self.data.qvel)[slot] += self.task.base.kick(speed, normals)

    def report(self) -> dict[str, Any]:
        report = self.task.report(self.data)
        # A view of a field would change with the next step.
        return report and {key: copy.copy(value) for key, value in report.items()}

    def read(self) -> np.ndarray:
        return read_state(self._fields, self.data)

    def close(self) -> None:
        if self._camera is not None:
            self._camera.close()
            self._camera = None

    def _blank(self, model: mujoco.MjModel) -> mujoco.MjData:
        """The body after a reset. It is valid until the next call."""
        self._scratch = self._scratch or mujoco.MjData(model)
        mujoco.mj_resetData(model, self._scratch)
        return self._scratch

    def _draw(
        self, slot: int, model: mujoco.MjModel, state: np.ndarray, mode: str, *size: int
    ) -> Any:
        model = self.task.picture_model(self._bodies[slot]) or model
        self._camera = self._camera or open_camera(model, self.task.camera, mode, *size)
        mujoco.mj_resetData(model, self._camera.data)
        write_state(self._fields, self._camera.data, state)
        return self._camera.draw(model)


def _check_memory(counts: np.ndarray, errors: Iterable[object] = ()) -> None:
    if counts[..., :MEMORY_FAILURES].any():
        raise out_of_memory("no room for all contacts")
    if any("memory" in str(error) for error in errors):
        raise out_of_memory("no room for a step")


class OneBody(_Mujoco):
    def __init__(self, task: MujocoTask) -> None:
        self._model = task.model(task.training.domains[0])
        super().__init__(task, self._model)
        self.data = mujoco.MjData(self._model)
        self._failures = self.data.warning.number[FAILURES]
        self._edits: Edits | None = None

    def lend_model(self) -> mujoco.MjModel:
        """A private copy, which the user may edit without harm to other environments."""
        if self._edits is None:
            self._edits = Edits(self._model)
            self._model = self._edits.model
        return self._model

    def wear(self, slot: int, domain: Domain) -> None:
        self._bodies[slot], shared = domain, self.task.model(domain)
        self._model = shared if self._edits is None else self._edits.carry_to(shared)
        self._span = self.task.control_span(self._model)
        for field in self._placed:
            setattr(self.data, field, getattr(self._blank(self._model), field))

    def start(self, slot: int, rng: np.random.Generator) -> None:
        self._restart(self.task.state_fields, self.task.start(self._model, rng))

    def write(self, states: np.ndarray) -> None:
        self._restart(self._fields, states)

    def _restart(self, fields: Sequence[str], state: np.ndarray) -> None:
        if self._edits is not None:
            self._span = self.task.control_span(self._model)
        mujoco.mj_resetData(self._model, self.data)
        write_state(fields, self.data, state)
        mujoco.mj_forward(self._model, self.data)

    def advance(
        self, actions: np.ndarray, body: SlotParameters, slots: np.ndarray | None
    ) -> tuple[Any, ...]:
        task, data, span = self.task, self.data, self._span
        before = data.qpos.copy()
        data.ctrl = task.controls(actions) if span is None else span[0] + actions * span[1]
        try:
            mujoco.mj_step(self._model, data, task.frame_skip)
        except mujoco.FatalError as error:
            _check_memory(self._failures, [error])
            return 0.0, True, [0]
        diverged = []
        if any(self._failures.tolist()):
            _check_memory(self._failures)
            diverged = [0]
        return *task.outcome(data, before, actions, body), diverged

    def draw(self, slot: int, mode: str, width: int, height: int) -> Any:
        return self._draw(slot, self._model, self.read(), mode, width, height)


class ManyBodies(_Mujoco):
    def __init__(self, task: MujocoTask, slots: int, threads: int, draft: bool) -> None:
        self._threads, self._draft = threads, draft
        self._models = [task.model(task.training.domains[0], draft)] * slots
        super().__init__(task, self._models[0])
        self._spans: np.ndarray | None = None  # (2, slots, inputs), once a body needs one.
        self._open()
        _batched.add(self)

    def _open(self) -> None:
        self._batch = Batch(self._models[0], len(self._models), self._threads)
        fields = "ctrl", *self._fields, *self._placed, *self.task.derived_fields
        self.data = _Fields(**{field: self._batch.bind(field) for field in fields})
        self._failures = self._batch.warning[:, FAILURES, 1]  # The counts.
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
        self._models[slot] = model = self.task.model(domain, self._draft)
        self._bodies[slot], self._bodies_changed = domain, True
        unscaled, span = np.array([[0.0], [1.0]]), self.task.control_span(model)
        if span is not None and self._spans is None:
            self._spans = np.tile(unscaled[:, None], (1, *self.data.ctrl.shape))
        if self._spans is not None:
            self._spans[:, slot] = unscaled if span is None else span
        for field in self._placed:
            getattr(self.data, field)[slot] = getattr(self._blank(model), field)

    def start(self, slot: int, rng: np.random.Generator) -> None:
        self._restart(slot, self.task.state_fields, self.task.start(self._models[slot], rng))

    def _restart(self, slot: int, fields: Sequence[str], state: np.ndarray) -> None:
        """The slot's whole state is replaced, so that nothing of its last episode stays."""
        model = self._models[slot]
        write_state(fields, data := self._blank(model), state)
        mujoco.mj_getState(model, data, self._batch.state[slot], WHOLE_STATE)

    def settle(self, slots: np.ndarray) -> None:
        if self.task.derived_fields and len(slots):
            self._ready_batch().forward(slots)

    def write(self, states: np.ndarray) -> None:
        for slot, state in enumerate(states):
            self._restart(slot, self._fields, state)
        self.settle(np.arange(len(states)))

    def advance(
        self, actions: np.ndarray, body: SlotParameters, slots: np.ndarray | None
    ) -> tuple[Any, ...]:
        batch, task, spans, diverged = self._ready_batch(), self.task, self._spans, []
        before = self.data.qpos.copy()
        self.data.ctrl[:] = (
            task.controls(actions) if spans is None else spans[0] + actions * spans[1]
        )
        try:
            batch.step(slots, task.frame_skip)
        except SimulationError as error:
            diverged = error.ids.tolist()
            _check_memory(self._failures, map(batch.error, diverged))
        if self._failures.any():
            _check_memory(self._failures)
            diverged += np.flatnonzero(self._failures.any(axis=1)).tolist()
            self._failures[:] = 0
        return *task.outcome(self.data, before, actions, body), diverged

    def draw(self, slot: int, mode: str, width: int, height: int) -> Any:
        return self._draw(slot, self._models[slot], self.read()[slot], mode, width, height)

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
