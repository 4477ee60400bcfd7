"""A model with Stable-Baselines3's `predict`, played as it was trained."""

import re
from typing import Any

import gymnasium
import numpy as np

from dadp_bench.plumbing.errors import AgentError

HARMLESS = {"VecNormalize", "VecMonitor", "VecCheckNan", "VecVideoRecorder"}
"""The wrappers of a vector environment that we apply, or that change nothing a model sees."""
SAME_NUMBERS = gymnasium.wrappers.FlattenObservation, gymnasium.wrappers.DtypeObservation
REMEDY = (
    "Give a function of the observation, or a dadp_bench.Policy, that does the same around "
    "model.predict."
)


class Predictor:
    """It acts deterministically. A recurrent one clears its own state."""

    def __init__(self, model: Any) -> None:
        self.model, self.name = model, type(model).__name__
        self.normaliser = _normaliser(model)
        if wrapper := _changing_wrapper(getattr(model, "env", None)):
            raise AgentError(
                f"{self.name} was trained through {wrapper}, which changes what it sees or does. "
                + REMEDY
            )

    def reset(self, batch_size: int, seed: int) -> None:
        self._state = None

    def act(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> np.ndarray:
        space = getattr(self.model, "observation_space", None)
        if space is not None and space.shape != obs.shape[1:]:
            raise AgentError(
                f"{self.name} takes observations of shape {space.shape}, but the task's have "
                f"{obs.shape[1:]}. It is for another task, or for stacked frames. {REMEDY}"
            )
        seen = self.normaliser.normalize_obs(obs) if self.normaliser else obs
        action, self._state = self.model.predict(
            seen, state=self._state, episode_start=first, deterministic=True
        )
        return action


def _normaliser(model: Any) -> Any:
    """The `VecNormalize` whose statistics apply to its observations, if any."""
    normaliser = getattr(model, "get_vec_normalize_env", lambda: None)()
    # A saved model keeps this only if it trained under VecNormalize, but not the statistics.
    if normaliser is None and getattr(model, "_last_original_obs", None) is not None:
        raise AgentError(
            f"{type(model).__name__} was trained under VecNormalize, and was loaded without its "
            "statistics. Add them with model.set_env(VecNormalize.load(path, envs))."
        )
    return normaliser if normaliser is not None and normaliser.norm_obs else None


def _changing_wrapper(envs: Any) -> str | None:
    """The name of a wrapper of the training environments that we cannot apply."""
    while hasattr(envs, "venv"):
        if not HARMLESS & {kind.__name__ for kind in type(envs).__mro__}:
            return type(envs).__name__
        envs = envs.venv
    if hasattr(envs, "remotes") and not envs.closed:  # In other processes, only names show.
        chain = envs.env_method("__str__", indices=0)[0]
        names = re.findall(r"<(\w*Observation\w*|RescaleAction)<", chain)
        return next(iter({*names} - {kind.__name__ for kind in SAME_NUMBERS}), None)
    env = next(iter(getattr(envs, "envs", ())), None)
    while isinstance(env, gymnasium.Wrapper):
        if _changes_numbers(env):
            return type(env).__name__
        env = env.env
    return None


def _changes_numbers(wrapper: gymnasium.Wrapper) -> bool:
    if isinstance(wrapper, gymnasium.ObservationWrapper):
        return not isinstance(wrapper, SAME_NUMBERS)
    space = wrapper.action_space
    if not isinstance(wrapper, gymnasium.ActionWrapper):
        return False
    if not isinstance(space, gymnasium.spaces.Box):
        return True
    probes = (np.full(space.shape, level).clip(space.low, space.high) for level in (-0.3, 0.7))
    return not all(np.allclose(wrapper.action(probe), probe) for probe in probes)
