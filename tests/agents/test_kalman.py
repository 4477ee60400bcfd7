"""Each mechanism of `kalman` on a toy with a known answer, and the agent as a whole."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import dadp_bench
from dadp_agents.kalman import algorithm
from dadp_agents.kalman.agent import METHOD, KalmanAgent
from dadp_agents.kalman.algorithm import Belief, Prediction, halved, updated
from dadp_bench import kit
from support import evaluate, interrupt_third_block
from toy import GAINS, TOY, explore, toy_data

SHORT = {
    "codes.training.updates": 200,
    "filter.training.updates": 5,
    "policy.training.updates": 100,
}
SMALL = {"model_width": 16, "policy_width": 16, "code_size": 3}


def prior(size):
    return Belief(torch.zeros(1, size), torch.eye(size)[None])


def measured(belief, basis, outcome, spread=0.5, forgetting=0.0):
    prediction = Prediction(torch.zeros_like(outcome), basis, torch.full_like(outcome, spread))
    return updated(belief, prediction, outcome, torch.tensor(1.0), torch.tensor(forgetting))


@given(st.integers(1, 5), st.integers(1, 4), st.integers(0, 99))
def test_the_filter_gives_the_posterior_of_bayesian_regression(size, outputs, seed):
    torch.manual_seed(seed)
    bases, outcomes, belief = (
        torch.randn(6, 1, outputs, size),
        torch.randn(6, 1, outputs),
        prior(size),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(algorithm, "FREEDOM", 1e12)  # Gaussian noise.
        for basis, outcome in zip(bases, outcomes, strict=True):
            belief = measured(belief, basis, outcome)
    design, targets = bases.reshape(-1, size).double(), outcomes.ravel().double()
    covariance = torch.linalg.inv(torch.eye(size) + design.T @ design / 0.25)
    np.testing.assert_allclose(belief.covariance[0], covariance, atol=1e-4)
    np.testing.assert_allclose(belief.mean[0], covariance @ design.T @ targets / 0.25, atol=1e-3)


def settled(outcomes, forgetting):
    belief = prior(1)
    for outcome in outcomes:
        belief = measured(belief, torch.ones(1, 1, 1), torch.tensor([[outcome]]), 0.1, forgetting)
    return float(belief.mean)


def test_one_wild_transition_hardly_moves_the_belief():
    assert settled([1.0] * 20 + [1000.0], 0.01) == pytest.approx(1, abs=0.01)


def test_only_a_filter_that_forgets_follows_a_switch():
    outcomes = [1.0] * 200 + [-1.0] * 20
    assert settled(outcomes, 0.05) == pytest.approx(-1, abs=0.01)
    assert settled(outcomes, 0) > 0.9


@given(st.integers(1, 50), st.integers(0, 99))
def test_the_exported_inverse_is_the_inverse(size, seed):
    torch.manual_seed(seed)
    roots = torch.randn(3, size, size, dtype=torch.float64) * torch.logspace(0, 2, size)[:, None]
    matrices = roots @ roots.mT + torch.eye(size)
    np.testing.assert_allclose(halved(matrices), torch.linalg.inv(matrices), atol=1e-9)


@pytest.mark.parametrize("is_linear", [True, False])
def test_the_linear_forms_are_linear(is_linear):
    settings = SMALL | {"linear_in_action": is_linear, "linear_in_code": is_linear}
    scaling = kit.Windows(toy_data(explore)).scaling
    torch.manual_seed(0)
    model = METHOD.build(METHOD.preset("compact", "Toy", settings), TOY, scaling)
    states, line = torch.randn(1, model.sizes[0]).expand(3, -1), torch.tensor([[-1.0], [0], [1]])
    with torch.no_grad():
        bases = model.predict(states, 3 * line.expand(-1, model.sizes[1]), states).basis
        actions = model.action(states, 3 * line.expand(-1, 3)).atanh()
    for low, middle, high in (bases, actions):
        assert not torch.allclose(low, high, atol=1e-3)
        assert torch.allclose(low + high, 2 * middle, atol=1e-4) == is_linear


def test_a_linear_reward_follows_the_state_reached_and_no_other_output_does():
    config = METHOD.preset("compact", "Toy", SMALL | {"linear_reward": True})
    model = METHOD.build(config, TOY, kit.Windows(toy_data(explore)).scaling)
    states, reached = torch.ones(3, 1), torch.tensor([[-1.0], [0], [1]])
    low, middle, high = model.predict(states, states, reached).basis.detach()
    torch.testing.assert_close(low + high, 2 * middle, atol=1e-4, rtol=0)
    assert torch.allclose(low[:-1], high[:-1]) and not torch.allclose(low[-1], high[-1])


def test_the_preset_medium_keeps_the_policy_that_learned_from_true_codes():
    windows, stages = kit.Windows(toy_data(explore)), {}
    for preset in ("compact", "medium"):
        model = METHOD.build(METHOD.preset(preset, "Toy", {}), TOY, windows.scaling)
        stages[preset] = [stage.name for stage in METHOD.objectives(model, windows)]
    assert stages == {"compact": ["codes", "filter", "policy"], "medium": ["codes", "filter"]}


@pytest.fixture(scope="module")
def toy_agent(tmp_path_factory):
    """The driver's push gives the body away, and the right action is 0.25 / gain."""
    data = toy_data(lambda state, gain, rng: explore(state, gain, rng) * 0.8 + 0.2 * np.sign(gain))
    data = replace(data, expert_actions=np.float32(0.25 / GAINS[data.domains, None]))
    windows, folder = kit.Windows(data, clean_actions=True), tmp_path_factory.mktemp("kalman")
    torch.manual_seed(0)
    settings = SHORT | SMALL | {"codes.training.updates": 600}
    config = METHOD.preset("compact", "Toy", dadp_bench.nested(settings.items()))
    model = METHOD.build(config, TOY, windows.scaling)
    for objective in METHOD.objectives(model, windows):
        kit.Trainer(objective, folder, 0, progress=False).fit()
    return KalmanAgent(model.eval().requires_grad_(False))


def test_it_finds_the_right_action_for_each_body(toy_agent):
    toy_agent.reset(2, 0)
    states = np.zeros((2, 1))
    for step in range(8):
        rewards = 1 - np.square(states[:, 0] - 0.5)
        actions = toy_agent.act(states, rewards, np.full(2, step == 0))
        states = 0.5 * states + GAINS[:, None] * actions
    assert actions[:, 0] == pytest.approx(0.25 / GAINS, abs=0.1)


def test_an_action_alone_is_no_evidence(toy_agent):
    """Pushes that are typical of one body's driver, and answers that only the other body gives."""

    def code(body, push):
        states = [0.0]
        for _ in range(7):
            states.append(0.5 * states[-1] + GAINS[body] * push)
        observations = np.array(states)[None, :, None]
        rewards = np.roll(1 - np.square(observations[..., 0] - 0.5), -1, axis=1)
        return toy_agent.encode(observations, np.full_like(observations, push), rewards)[0]

    known = toy_agent.model.few_codes.numpy()
    for body in (0, 1):
        for push in (0.5, -0.5):
            assert np.linalg.norm(known - code(body, push), axis=1).argmin() == body


def test_a_transition_that_no_body_changes_leaves_the_belief_as_it_was():
    belief = measured(prior(3), torch.zeros(1, 4, 3), torch.randn(1, 4))
    torch.testing.assert_close(belief, prior(3))


@pytest.mark.slow
def test_it_trains_on_recovery_data_resumes_exactly_and_exports(tmp_path, monkeypatch):
    def train(folder):
        return dadp_bench.train("kalman", "PointRobot", tmp_path / folder, settings=SHORT | SMALL)

    whole = dadp_bench.read_manifest(train("whole"))
    assert (whole.dataset, whole.reads_parameters) == ("dadp/pointrobot/recovery-v0", False)
    interrupt_third_block(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        train("cut")
    assert dadp_bench.read_manifest(train("cut")).sha256 == whole.sha256
    assert dadp_bench.check("kalman", "PointRobot", tmp_path / "whole") == []
    assert dadp_bench.export("kalman", out=tmp_path / "policies", checkpoints=tmp_path / "whole")


@pytest.mark.slow
def test_it_says_so_if_it_has_no_stage_to_validate(tmp_path, capsys):
    settings = {"codes.training.updates": 20, "filter.training.updates": 2} | SMALL
    options = {"preset": "medium", "settings": settings, "validate_every": 10}
    dadp_bench.train("kalman", "PointRobot", tmp_path, **options)
    assert "No curve has scores on Val" in capsys.readouterr().err


@pytest.mark.slow
def test_it_trains_on_data_without_right_actions(mini, tmp_path):
    folder = dadp_bench.train("kalman", dataset=mini.id, out=tmp_path, settings=SHORT | SMALL)
    assert dadp_bench.read_manifest(folder).config["clean_actions"] is False


def test_the_shipped_agent_runs_in_both_directions_where_no_fixed_policy_can():
    assert evaluate("kalman", task="CheetahDir", splits="Val").scores[0].normalized > 80


def test_its_belief_is_plotted(cli, tmp_path):
    flags = "--agent", "kalman", "--task", "Walker2dRewired", "--out", tmp_path / "belief.png"
    assert cli("analyze", "belief", *flags)[0] == 0
    assert (tmp_path / "belief.png").read_bytes().startswith(b"\x89PNG")
    assert "has no method belief_path" in cli("analyze", "belief", "--agent", "bc", *flags[2:])[2]
