"""What varies in any MuJoCo model with no code: factors on masses, friction and damping."""

import re
from collections.abc import Mapping

import mujoco
import numpy as np

from dadp_bench.core.parameter import Parameter

MASS_SCALE = Parameter("mass_scale", "factor on every mass and inertia", "", 1.0, 0, 100)
FRICTION = Parameter("friction", "factor on all sliding friction", "", 1.0, 0, 100)
DAMPING = Parameter("damping", "factor on every joint's damping", "", 1.0, 0, 100)


class Factors:
    """Only those that have an effect on this model."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self._links: dict[str, int] = {}
        for link in np.flatnonzero((model.body_mass > 0) & (model.body_weldid > 0)).tolist():
            stem = re.sub(r"[^a-z0-9]+", "_", model.body(link).name.lower()).strip("_")
            is_usable = stem and f"{stem}_mass" not in self._links
            self._links[f"{stem if is_usable else f'link{link}'}_mass"] = link
        moving = model.body_weldid[model.geom_bodyid] > 0
        touches = model.npair or (model.geom_contype | model.geom_conaffinity)[moving].any()
        self.parameters = (
            *(
                Parameter(name, "factor on its mass and inertia", "", 1.0, 0, 100)
                for name in self._links
            ),
            *([FRICTION] if touches else []),
            *([DAMPING] if model.dof_damping.any() else []),
            MASS_SCALE,
        )

    def apply(self, model: mujoco.MjModel, body: Mapping[str, float]) -> None:
        own = {one.name: body.get(one.name, 1) for one in self.parameters}
        masses = np.full(model.nbody, own[MASS_SCALE.name], np.float64)
        for name, link in self._links.items():
            masses[link] *= own[name]
        model.body_mass *= masses
        model.body_inertia *= masses[:, None]
        model.geom_friction[:, 0] *= own.get(FRICTION.name, 1)
        model.pair_friction[:, :2] *= own.get(FRICTION.name, 1)
        model.dof_damping *= own.get(DAMPING.name, 1)
        if (masses != 1).any():
            mujoco.mj_setConst(model, mujoco.MjData(model))
