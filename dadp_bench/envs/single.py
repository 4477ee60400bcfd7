"""The Gymnasium environment behind `gym.make`."""

import copy
from typing import Any

import gymnasium
import mujoco
import numpy as np

from dadp_bench.envs.domains import (
    CUSTOM,
    Domain,
    DomainChoice,
    get_suite,
    shared_model,
    split_name,
)
from dadp_bench.envs.guards import INSTABILITIES, checked_actions, checked_options, divergence
from dadp_bench.errors import InputError, choose


class DomainEnv(gymnasium.Env[np.ndarray, np.ndarray]):
    """One robot whose body is chosen at each reset.

    Args:
        task: The task's name.
        split: The split that resets draw from and that indices refer to.
        domain: An index or a mapping of parameters, to use at every reset instead of a draw.
            `reset(options={"domain": ...})` overrides it for one episode.
        render_mode: "human", "rgb_array" or "depth_array".
        width, height: The size of rendered frames, in pixels.
    """

    metadata = {"render_modes": ["human", "rgb_array", "depth_array"], "render_fps": 125}

    def __init__(
        self,
        task: str,
        split: str = "IID",
        domain: DomainChoice = None,
        render_mode: str | None = None,
        width: int = 480,
        height: int = 480,
    ) -> None:
        self._suite, self.split = get_suite(task), split_name(split)
        self.task = self._suite.task
        self._fixed = None if domain is None else self._suite.resolve(self.split, domain)
        if render_mode is not None:
            self.render_mode = choose("render mode", render_mode, self.metadata["render_modes"])
        self._frame_size = width, height
        self.observation_space = self.task.observation_space()
        self.action_space = self.task.action_space()
        self._renderer: Any = None
        self._bodies: dict[Domain, tuple[mujoco.MjModel, mujoco.MjData]] = {}
        self._wear(self._fixed or self._suite.custom({}))
        self.dt = self.model.opt.timestep * self.task.frame_skip
        self.metadata = {**self.metadata, "render_fps": round(1 / self.dt)}

    @property
    def domain(self) -> dict[str, float]:
        """The current body's parameters."""
        return self._domain.parameters

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        choice = checked_options(options, ("domain",)).get("domain")
        domain = self._fixed if choice is None else self._suite.resolve(self.split, choice)
        super().reset(seed=seed)
        domain = domain or self._suite.draw(self.split, self.np_random)
        if domain != self._domain:
            self._wear(domain)
        self.set_state(self.task.start(self.model, self.np_random))
        if self.render_mode == "human":
            self.render()
        return self.task.observe(self.data), self._info()

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        task, data = self.task, self.data
        action = checked_actions(action, (task.action_size,))
        before = data.qpos.copy()
        data.ctrl = task.controls(action)
        mujoco.mj_step(self.model, data, task.frame_skip)
        if any(self._warnings[INSTABILITIES].tolist()):
            raise divergence(self._domain)
        reward, terminated = task.outcome(data, before, action)
        if self.render_mode == "human":
            self.render()
        return task.observe(data), float(reward), bool(terminated), False, self._info()

    def get_state(self) -> np.ndarray:
        """All that the next steps depend on, besides the domain. It starts with qpos and qvel."""
        return self.task.read_state(self.data)

    def set_state(self, state: np.ndarray) -> None:
        """Continue from what `get_state` returned."""
        size = len(self.get_state())
        if np.shape(state) != (size,) or not np.isfinite(state).all():
            raise InputError(f"A {self.task.name} state is {size} finite numbers: see get_state().")
        mujoco.mj_resetData(self.model, self.data)
        self.task.write_state(self.data, np.asarray(state))
        mujoco.mj_forward(self.model, self.data)

    def render(self) -> Any:
        if self.render_mode is None:
            raise InputError('To render, pass render_mode="rgb_array" or "human" to gym.make.')
        if self._renderer is None:
            from dadp_bench.envs.rendering import make_renderer

            self._renderer = make_renderer(
                self.model, self.data, self.task.camera, *self._frame_size, self.render_mode
            )
        return self._renderer.render(self.render_mode)

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def _info(self) -> dict[str, Any]:
        return {"domain": self._domain.index, **self.task.report(self.data)}

    def _wear(self, domain: Domain) -> None:
        """Switch to a private copy of the body, which the user may edit without harm to others."""
        self.close()  # A renderer is bound to one model.
        if domain not in self._bodies:
            model = copy.copy(shared_model(domain))
            self._bodies = {key: body for key, body in self._bodies.items() if key.index != CUSTOM}
            self._bodies[domain] = model, mujoco.MjData(model)
        self._domain = domain
        self.model, self.data = self._bodies[domain]
        self._warnings = self.data.warning.number

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = ("_suite", "task", "model", "data", "_warnings", "_bodies", "_renderer")
        kept = {name: value for name, value in vars(self).items() if name not in rebuilt}
        return kept | {"physics": self.get_state()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        physics = saved.pop("physics")
        vars(self).update(saved, _bodies={}, _renderer=None)
        self._suite = get_suite(self._domain.task)
        self.task = self._suite.task
        self._wear(self._domain)
        self.set_state(physics)
