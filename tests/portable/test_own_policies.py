"""A user's policy is played and exported as it was trained, or refused with the cause."""

import os
import subprocess
import sys
from typing import TYPE_CHECKING

import gymnasium as gym
import numpy as np
import pytest
import torch
from torch import nn

import dadp_bench
from dadp_bench import AgentError, InputError, Policy, PolicyAgent, TaskInfo
from dadp_bench.protocol.policy import as_agent
from support import COMMAND, evaluate, onnx_policy, python

if TYPE_CHECKING:
    from typing import Any

    from numpy.typing import NDArray

HOPPER = "DADP-Hopper-IID-v0"
OBSERVATIONS = np.random.default_rng(0).normal(0.5, 0.5, (5, 4, 11)).astype(np.float32)


@pytest.fixture
def sb3():
    return pytest.importorskip("stable_baselines3")


def vectorised(sb3, wrap=lambda env: env):
    return sb3.common.vec_env.DummyVecEnv([lambda: wrap(gym.make(HOPPER))])


def actions_of(agent):
    agent.reset(4, 0)
    steps = enumerate(OBSERVATIONS)
    return np.array([agent.act(obs, np.zeros(4), np.full(4, step == 0)) for step, obs in steps])


def assert_played_and_exported_as(model, expected, tmp_path):
    np.testing.assert_allclose(actions_of(as_agent(model)), expected, atol=1e-6)
    dadp_bench.export(model, "Hopper", path := tmp_path / "mine.onnx")
    from_file = actions_of(dadp_bench.make_agent(str(path), "Hopper"))
    np.testing.assert_allclose(from_file, expected, atol=1e-4)


@pytest.mark.slow
def test_the_statistics_of_vecnormalize_apply_and_a_loaded_model_needs_them(sb3, tmp_path):
    scaler = sb3.common.vec_env.VecNormalize(vectorised(sb3))
    model = sb3.PPO("MlpPolicy", scaler, n_steps=64, seed=0).learn(64)
    expected = [
        model.predict(scaler.normalize_obs(obs), deterministic=True)[0] for obs in OBSERVATIONS
    ]
    assert_played_and_exported_as(model, expected, tmp_path)
    model.save(tmp_path / "model")
    loaded = sb3.PPO.load(tmp_path / "model")
    with pytest.raises(AgentError, match="loaded without its statistics"):
        evaluate(loaded, task="Hopper")
    loaded.set_env(scaler)
    np.testing.assert_allclose(actions_of(as_agent(loaded)), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("kind", "low", "high"), [("SAC", -0.4, 0.4), ("TD3", 0, 1), ("PPO", 0, 2)]
)
@pytest.mark.slow
def test_actions_keep_the_models_own_bounds(sb3, tmp_path, kind, low, high):
    env = gym.wrappers.TransformAction(
        gym.make(HOPPER), lambda a: a, gym.spaces.Box(low, high, (3,))
    )
    model = getattr(sb3, kind)("MlpPolicy", env, seed=0)
    expected = [model.predict(obs, deterministic=True)[0] for obs in OBSERVATIONS]
    assert_played_and_exported_as(model, expected, tmp_path)


@pytest.mark.slow
def test_a_recurrent_model_is_exported_with_its_memory(tmp_path):
    recurrent = pytest.importorskip("sb3_contrib").RecurrentPPO
    model = recurrent("MlpLstmPolicy", HOPPER, policy_kwargs={"n_lstm_layers": 2}, seed=0)
    nn.init.normal_(model.policy.action_net.weight, std=0.5)
    expected, state = [], None
    for obs in OBSERVATIONS:
        action, state = model.predict(obs, state, deterministic=True)
        expected.append(action)
    assert_played_and_exported_as(model, expected, tmp_path)


def test_a_wrapper_that_cannot_be_applied_is_named(sb3):
    trained_on = {
        "VecFrameStack": sb3.common.vec_env.VecFrameStack(vectorised(sb3), 4),
        "NormalizeObservation": vectorised(sb3, gym.wrappers.NormalizeObservation),
        "RescaleAction": vectorised(sb3, lambda env: gym.wrappers.RescaleAction(env, 0, 1)),
    }
    for wrapper, envs in trained_on.items():
        with pytest.raises(AgentError, match=f"trained through {wrapper}"):
            evaluate(sb3.PPO("MlpPolicy", envs), task="Hopper")
    with pytest.raises(AgentError, match="another task, or for stacked frames"):
        evaluate(sb3.PPO("MlpPolicy", HOPPER), task="Ant")


class TwoLayers(nn.Module):
    state_size = 32

    def __init__(self):
        super().__init__()
        self.rnn, self.head = nn.GRU(11, 16, num_layers=2), nn.Linear(16, 3)

    def forward(self, obs, reward, state, noise):
        hidden = state.reshape(obs.shape[0], -1, 16).transpose(0, 1).contiguous()
        output, hidden = self.rnn(obs[None], hidden)
        return self.head(output[0]).tanh(), hidden.transpose(0, 1).reshape(obs.shape[0], -1)


@pytest.mark.slow
def test_a_state_may_be_reshaped_by_the_observations_batch_size(tmp_path):
    torch.manual_seed(0)
    model = TwoLayers()
    assert_played_and_exported_as(model, actions_of(as_agent(model)), tmp_path)


def test_what_an_agent_does_outside_its_step_is_not_lost_in_an_export(tmp_path):
    class Reversed(PolicyAgent):
        def act(self, obs, reward, first):
            return -super().act(obs, reward, first)

    agent = Reversed(Policy(lambda obs, reward, state, noise: (np.tanh(obs[:, :3]), state)))
    with pytest.raises(AgentError, match="differs from itself"):
        dadp_bench.export(agent, "Hopper", tmp_path / "mine.onnx")


def test_any_object_with_a_predict_is_scored():
    class Regressor:
        def predict(self, rows):
            return -rows

    found = evaluate(Regressor(), task="PointRobot", splits="Val")
    assert found.episodes == evaluate(lambda obs: -obs, task="PointRobot", splits="Val").episodes
    assert found.agent == "Regressor"


def test_a_jax_function_is_told_the_way_that_works(tmp_path):
    foreign = type("ArrayImpl", (np.ndarray,), {"__module__": "jaxlib._jax"})
    with pytest.raises(AgentError, match="computes in JAX"):
        dadp_bench.export(lambda obs: obs.view(foreign), "PointRobot", tmp_path / "mine.onnx")


def test_a_factory_is_recognised_by_its_annotation_or_else_told_what_to_rename():
    def annotated(info: TaskInfo):
        return lambda obs: np.zeros((len(obs), *info.action_space.shape))

    assert evaluate(annotated, task="PointRobot").scores
    for factory in (lambda info: info.action_space, lambda info: lambda obs: obs):
        with pytest.raises(AgentError, match="Name its first argument `task`"):
            evaluate(factory, task="PointRobot")


def test_annotations_may_name_what_only_a_type_checker_imports():
    def act(obs: NDArray) -> NDArray:
        return np.zeros((len(obs), 2))

    def factory(task: Any):
        return act

    assert evaluate(factory, task="PointRobot").scores == evaluate(act, task="PointRobot").scores


def test_a_batch_of_the_wrong_size_is_named():
    agent = dadp_bench.make_agent("fixed", "Hopper")
    with pytest.raises(InputError, match="Call reset"):
        agent.act(np.zeros((1, 11)), np.zeros(1), np.ones(1, bool))
    agent.reset(2, 0)
    with pytest.raises(InputError, match="For a single environment"):
        agent.act(np.zeros(11), 0.0, True)


def test_settings_may_hold_numpy_numbers():
    policy = Policy(lambda obs, reward, state, noise: (obs, state), settings={"k": np.int64(3)})
    assert evaluate(policy, task="PointRobot").runs[0].settings == {"k": 3}


def test_no_library_reports_its_use(tmp_path):
    path = onnx_policy(tmp_path / "policy.onnx", 0.1, sizes=(2, 2))
    (home := tmp_path / "home").mkdir()
    variables = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    variables |= {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    code = f"""
import os, dadp_bench
for agent in ({str(path)!r}, "bc"):
    dadp_bench.evaluate(agent, "PointRobot", "Val", progress=False)
from huggingface_hub import constants
print(os.environ["ORT_DISABLE_TELEMETRY"], constants.HF_HUB_DISABLE_TELEMETRY)"""
    assert python(code, env=variables) == "1 True\n"
    assert not [file for file in home.rglob("*") if "onnxruntime" in str(file).lower()]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the limit")
def test_a_policy_file_plays_under_a_lower_memory_limit_than_ours(tmp_path):
    path = onnx_policy(tmp_path / "policy.onnx", 0.1, sizes=(2, 2))
    command = *COMMAND, "eval", "--agent", path, "--task", "PointRobot", "--threads", "1"
    limited = ["bash", "-c", 'ulimit -d 3000000 && exec "$@"', "-", *command]
    assert subprocess.run(limited, capture_output=True).returncode == 0
