"""The Gymnasium environment behind `gym.make`."""

from typing import Any

import gymnasium
import numpy as np

from dadp_bench.core.bodies import custom_domain
from dadp_bench.core.task import Task
from dadp_bench.envs.choice import Choice, check_one_source, checked_options
from dadp_bench.envs.contract import working_task
from dadp_bench.envs.stepper import Stepper
from dadp_bench.plumbing.errors import InputError, choose

THE_SLOT = np.zeros(1, int)


class DomainEnv(gymnasium.Env[np.ndarray, np.ndarray]):
    """One robot whose body is chosen at each reset.

    Args:
        task: The task's name.
        split: What resets draw from, and indices refer to. By default, the training split.
        domain: An index or a mapping of parameters, to use at every reset instead of a draw.
        render_mode: "human", "rgb_array" or "depth_array".
        width, height: The size of rendered frames, in pixels.
        domains: Indices or mappings to draw among, instead of the whole split.
        changes: Steps, each with the parameters that hold from it on.

    `reset(options={"domain": ..., "changes": ...})` overrides either for one episode.
    """

    metadata = {"render_modes": ["human", "rgb_array", "depth_array"], "render_fps": 125}

    def __init__(
        self,
        task: str | Task,
        split: str | None = None,
        domain: Any = None,
        render_mode: str | None = None,
        width: int = 480,
        height: int = 480,
        *,
        domains: Any = None,
        changes: Any = None,
    ) -> None:
        check_one_source(domain, domains)
        self.task = task = working_task(task)
        choice = Choice.among(task, split or task.training.name, domains)
        self._choice, self.split = choice.narrowed(domain, changes), choice.split.name
        self.dt = task.step_seconds
        self.metadata = {"render_modes": [*task.render_modes], "render_fps": round(1 / self.dt)}
        self.render_mode = checked_render_mode(task, render_mode, self.metadata["render_modes"])
        self._frame_size = width, height
        self.observation_space, self.action_space = task.observation_space(), task.action_space()
        self._stepper = Stepper(task, None)
        self._start(self._choice.fixed or custom_domain(task, {}), np.random.default_rng(0))

    @property
    def domain(self) -> dict[str, float]:
        """The parameters of the body as it is now."""
        return self._stepper.bodies[0].parameters

    @property
    def model(self) -> Any:
        """MuJoCo's. A number that you edit keeps your value through every reset, on every body."""
        return self._stepper.simulator.lend_model()  # type: ignore[attr-defined]

    @property
    def data(self) -> Any:
        return self._stepper.simulator.data  # type: ignore[attr-defined]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        options = checked_options(options, "domain", "changes")
        choice = self._choice.narrowed(options.get("domain"), options.get("changes"))
        super().reset(seed=seed)
        self._start(choice.pick(self.np_random), self.np_random)
        if self.render_mode == "human":
            self.render()
        return self._stepper.observe(), self._info()

    def step(self, action: np.ndarray) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        stepper = self._stepper
        reward, terminated, diverged = stepper.step(action)
        if diverged:
            raise stepper.divergence(0)
        if self.render_mode == "human":
            self.render()
        return stepper.observe(), float(reward), bool(terminated), False, self._info()

    def get_state(self) -> np.ndarray:
        """What the next steps depend on, besides the body. In MuJoCo, qpos and qvel come first."""
        return self._stepper.get_state()

    def set_state(self, state: np.ndarray) -> None:
        """Continue from what `get_state` returned."""
        self._stepper.set_state(state)

    def render(self) -> Any:
        if self.render_mode is None:
            raise InputError('To render, pass render_mode="rgb_array" or "human" to gym.make.')
        return self.draw(self.render_mode)

    def draw(self, mode: str) -> Any:
        """As `render`, in any of the task's modes."""
        return self._stepper.simulator.draw(0, mode, *self._frame_size)

    def close(self) -> None:
        self._stepper.simulator.close()

    def _start(self, domain: Any, rng: np.random.Generator) -> None:
        self._stepper.start(0, domain, rng)
        self._stepper.simulator.settle(THE_SLOT)

    def _info(self) -> dict[str, Any]:
        return {
            "domain": self._stepper.starting_bodies[0].index,
            **self._stepper.simulator.report(),
        }


def checked_render_mode(task: Task, typed: str | None, modes: list[str]) -> str | None:
    if typed is not None and not modes:
        raise InputError(f"{task.name} cannot be drawn. Leave out render_mode.")
    return typed and choose("render mode", typed, modes)
