"""What the rewired tasks share: one body of another task, whose motors may each be reversed."""

from collections.abc import Mapping

import mujoco
import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.parameter import Parameter
from dadp_bench.envs.mujoco.task import MujocoTask


def polarities(*joints: str) -> tuple[Parameter, ...]:
    """One for each action, in its order."""
    return tuple(
        Parameter(
            f"motor{number}",
            f"polarity at the {joint}",
            "",
            1,
            -1,
            1,
            encoding="linear",
            levels=(-1, 1),
            loose=True,
        )
        for number, joint in enumerate(joints, 1)
    )


class Rewired(MujocoTask):
    """Comes before the original task among a class's bases."""

    original: type[MujocoTask]
    body: int
    """Of the original's training split."""

    def lender(self) -> Domain:
        return self.original.instance().training.domains[self.body]

    def expert_signs(self, body: Mapping[str, float]) -> np.ndarray:
        return np.array([-1 if body[name] < 0 else 1 for name in self._motors], np.float32)

    @property
    def _motors(self) -> list[str]:
        return [f"motor{at + 1}" for at in range(self.action_size)]

    def design(self, body: Mapping[str, float]) -> mujoco.MjSpec:
        spec = self.original.instance().design(self.lender().parameters)
        for actuator, name in zip(spec.actuators, self._motors, strict=True):
            actuator.gear *= body[name]
        return spec
