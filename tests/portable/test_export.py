"""Every kind of policy that can become one ONNX file acts alike from it."""

import gymnasium as gym
import numpy as np
import pytest
import torch

import dadp_bench
from dadp_bench import AgentError, InputError, Policy
from dadp_bench.protocol.policy import as_agent
from support import ROOT, Constant, evaluate, python

WEIGHTS = np.random.default_rng(0).normal(0, 0.3, (11, 3)).astype(np.float32)


def assert_acts_alike(one, other, size):
    """Each keeps its own state, in a batch of a size that the export never saw."""
    observations = np.random.default_rng(0).normal(0, 0.3, (6, 3, size))
    one.reset(3, 5)
    other.reset(3, 5)
    for step, obs in enumerate(observations):
        given = obs, np.full(3, 0.5 * step), np.array([step == 0, step in (0, 3), step == 0])
        np.testing.assert_allclose(one.act(*given), other.act(*given), atol=1e-4)


@pytest.mark.parametrize(
    "agent", ["dadp", "dadp-plus", "diffusion", "corro", "prompt-dt", "meta-dt", "bc", "fixed"]
)
@pytest.mark.slow
def test_a_reference_agent_is_exported(cli, agent, tmp_path):
    path = tmp_path / "policy.onnx"
    assert cli("export", "--agent", agent, "--task", "Hopper", "--out", path)[0] == 0
    assert_acts_alike(*(dadp_bench.make_agent(one, "Hopper") for one in (agent, str(path))), 11)
    assert str(ROOT).encode() not in path.read_bytes()


def smoothed(obs, reward, state, noise):
    state = 0.5 * state + np.tanh(obs @ WEIGHTS + reward[:, None])
    return np.clip(state + 0.1 * noise, -1, 1), state


def stable_baselines():
    return pytest.importorskip("stable_baselines3").PPO("MlpPolicy", gym.make("DADP-Hopper-IID-v0"))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Policy(smoothed, state_size=3, noise_size=3),
        lambda: lambda obs: np.tanh(obs @ WEIGHTS),
        lambda: torch.nn.Sequential(torch.nn.Linear(11, 3), torch.nn.Dropout(), torch.nn.Tanh()),
        stable_baselines,
    ],
    ids=["step", "function", "module", "sb3"],
)
@pytest.mark.slow
def test_a_users_policy_is_scored_and_exported(make, tmp_path):
    policy, path = make(), tmp_path / "mine.onnx"
    assert dadp_bench.export(policy, "Hopper", path)[path] < 1e-4
    assert_acts_alike(as_agent(policy), dadp_bench.make_agent(str(path), "Hopper"), 11)
    assert evaluate(policy, task="Hopper", splits="Val").information == "zero-shot"


def test_a_trained_model_is_exported_and_trains_on(tmp_path, monkeypatch):
    # This is torch's default, which an earlier `torch.compile` in the process would have changed.
    monkeypatch.setattr(torch.distributions.Distribution, "_validate_args", True)
    ppo = pytest.importorskip("stable_baselines3").PPO
    model = ppo("MlpPolicy", "DADP-Hopper-IID-v0", n_steps=64, seed=0).learn(64)
    path = tmp_path / "trained.onnx"
    assert dadp_bench.export(model, "Hopper", path)[path] < 1e-4
    assert torch.distributions.Distribution._validate_args
    before = model.policy.action_net.weight.detach().clone()
    assert not torch.equal(model.learn(64).policy.action_net.weight, before)


@pytest.mark.slow
def test_a_file_is_scored_without_torch(tmp_path):
    dadp_bench.export("bc", "Hopper", tmp_path)
    arguments = ["eval", "--agent", str(tmp_path / "hopper-seed-0.onnx"), "--split", "Val"]
    code = f"import sys; from dadp_bench.cli.main import main; main({arguments})"
    output = python(f"{code}; print('torch' in sys.modules)")
    assert "bc (zero-shot)" in output and output.endswith("False\n")


class Counting(torch.nn.Module):
    calls = 0

    def forward(self, obs, reward, state, noise):
        self.calls += 1
        return obs[:, :3] * 0 + self.calls / 100, state


@pytest.mark.parametrize(
    ("agent", "error", "cause"),
    [
        ("oracle", InputError, "told the body"),
        (Constant(size=3), InputError, "keeps its own memory"),
        (Counting(), AgentError, "differs from itself"),
        (lambda obs: obs[:, :3] * (1 if obs[0, 0] > 1.2 else -1), AgentError, "cannot be exported"),
    ],
)
def test_what_is_no_pure_step_is_refused(agent, error, cause, tmp_path):
    with pytest.raises(error, match=cause):
        dadp_bench.export(agent, "Hopper", tmp_path / "mine.onnx")
    assert not list(tmp_path.iterdir())


def test_weights_in_float16_are_stored_so_and_act_as_before(tmp_path):
    (gap,) = dadp_bench.export("bc", "PointRobot", tmp_path / "bc.onnx").values()
    weights = ROOT / "agents/dadp_agents/bc/weights/pointrobot/weights.safetensors"
    assert gap < 1e-5 and (tmp_path / "bc.onnx").stat().st_size < 1.3 * weights.stat().st_size
