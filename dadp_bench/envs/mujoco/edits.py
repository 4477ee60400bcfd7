"""A user's edits to a model, carried from body to body."""

import copy
from typing import Any

import mujoco
import numpy as np
from mujoco.batch import MODEL_FIELDS

FIELDS = sorted(MODEL_FIELDS | {f"opt.{name}" for name in dir(mujoco.MjOption) if name[0] != "_"})


def _place(model: mujoco.MjModel, field: str) -> tuple[Any, str]:
    return (model.opt, field[4:]) if field.startswith("opt.") else (model, field)


class Edits:
    """Keeps a private copy of a shared model, and finds the edits by comparing the two."""

    def __init__(self, shared: mujoco.MjModel) -> None:
        self._shared, self.model = shared, copy.copy(shared)
        self._edited: dict[str, Any] = {}

    def carry_to(self, shared: mujoco.MjModel) -> mujoco.MjModel:
        """A private copy of another body, in which every edited number keeps its value."""
        if shared is self._shared:
            return self.model
        model = copy.copy(shared)
        for field in FIELDS:
            own = getattr(*_place(self.model, field))
            edited = self._edited.get(field, False) | (own != getattr(*_place(self._shared, field)))
            if edited is True or (edited is not False and edited.any()):
                self._edited[field] = edited
                values = np.where(edited, own, getattr(*_place(model, field)))
                setattr(*_place(model, field), values if values.ndim else values.item())
        self._shared, self.model = shared, model
        return model
