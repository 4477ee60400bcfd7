"""DADP's settings beyond the paper, and training on the expert's clean actions."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dadp_agents.bc.agent import METHOD as BC
from dadp_agents.dadp.agent import METHOD, DadpAgent
from dadp_agents.dadp.algorithm import averaged
from dadp_agents.dadp.train import policy_objective, remember
from dadp_bench import InputError
from dadp_bench.kit import ModelAgent
from dadp_bench.kit.trainer import Trainer
from dadp_bench.kit.windows import Windows
from support import TINY
from toy import CPU, GAINS, TOY, explore, first_actions, hold_at_a_half, teach, toy_data

SHORT = {"training": {"updates": 200, "batch": 32, "learning_rate": 3e-3}, "width": 32}
Z_ALONE = {"conditioned": True, "ignores_history": True, "memory": 1000, "jitter": 0.1, "steps": 2}


def untrained(windows, **policy):
    policy = SHORT | Z_ALONE | {"head_width": 32} | policy
    changes = {"history": windows.history, "horizon": 1, "encoder": SHORT, "policy": policy}
    torch.manual_seed(0)
    return METHOD.build(METHOD.preset("compact", TOY.name, changes), TOY, windows.scaling).eval()


def test_memory_is_the_mean_until_its_span_then_fades_and_forgets_at_a_reset():
    mean, found = torch.zeros(()), []
    for z, steps in zip([3.0, 5.0, 10.0, 0.0, 7.0], [0, 1, 2, 3, 0], strict=True):
        mean = averaged(mean, torch.tensor(z), torch.tensor(steps), 3)
        found.append(mean.item())
    assert found == pytest.approx([3, 4, 6, 4, 7])


@given(st.lists(st.integers(1, 9), min_size=1, max_size=5))
def test_the_training_table_never_averages_across_episodes_or_over_the_future(lengths):
    table = torch.arange(sum(lengths), dtype=torch.float32)[:, None]
    steps = np.concatenate([np.arange(length) for length in lengths])
    remember(table, steps, 100)
    np.testing.assert_allclose(table[:, 0], np.arange(len(steps)) - steps / 2, atol=1e-4)


def test_acting_computes_the_z_that_training_does(monkeypatch):
    data = toy_data(explore, episodes=2)
    windows = Windows(data, 4, CPU)
    model, seen = untrained(windows, memory=6), []
    monkeypatch.setattr("dadp_bench.kit.sampler.Sampler.places", lambda *_: np.arange(20, 40))
    _, trained_on = policy_objective(model, windows, progress=False).fetch(None)
    prepare = model.denoiser.prepare
    monkeypatch.setattr(
        model.denoiser, "prepare", lambda rows, z: seen.append(z) or prepare(rows, z)
    )
    agent = DadpAgent(model, {})
    agent.reset(1, 0)
    for row in range(40):
        agent.act(data.observations[[row]], np.zeros(1), np.array([row % 20 == 0]))
        teach(agent, data.actions[[row]])
    torch.testing.assert_close(torch.cat(seen[20:]), trained_on, atol=3e-3, rtol=0)


def test_it_tells_the_bodies_apart_through_z_alone(tmp_path):
    data = toy_data(hold_at_a_half)
    windows = Windows(data, 4, CPU)
    # At a higher rate the tanh on the action can saturate, and stay so.
    model = untrained(windows, training={"updates": 400, "batch": 32, "learning_rate": 5e-4})
    for objective in METHOD.objectives(model, windows):
        Trainer(objective, tmp_path, 0, progress=False).fit()
    rows, z = windows.take(windows.firsts + 10, 4, 1), torch.randn(60, 2)
    shuffled = torch.cat((rows[:, :-1].flip(0), rows[:, -1:]), dim=1)
    assert torch.equal(model.denoiser.prepare(rows, z), model.denoiser.prepare(shuffled, z))
    actions = first_actions(model, rows)[:, 0].detach().numpy()
    assert abs(actions - 0.25 / GAINS[windows.domains]).mean() < 0.1  # Blind to the body: 0.55.


def labelled_noise():
    data = toy_data(explore)
    return replace(data, expert_actions=0.5 * np.tanh(data.observations))


def test_clean_actions_replace_the_targets_but_not_the_history():
    data = labelled_noise()
    windows = Windows(data, 4, CPU, clean_actions=True)
    anchor = windows.firsts[1:2] + 6
    expected = np.concatenate((data.actions[22:26], data.expert_actions[26:28]))
    np.testing.assert_array_equal(windows.lesson(anchor, 4, 2)[0, :, 1:], expected)
    np.testing.assert_array_equal(windows.take(anchor, 4, 2)[0, :, 1:], data.actions[22:28])


@pytest.mark.parametrize("clean", [False, True])
def test_cloning_learns_the_expert_only_from_clean_actions(clean, tmp_path):
    windows = Windows(labelled_noise(), 0, CPU, clean)
    model = BC.build(BC.preset("compact", TOY.name, SHORT), TOY, windows.scaling)
    Trainer(next(BC.objectives(model, windows)), tmp_path, 0, progress=False).fit()
    action = model((torch.ones(1, 1) - model.mean) / model.scale).item()
    assert (abs(action - 0.5 * np.tanh(1)) < 0.05) == clean


def test_clean_actions_need_data_that_has_them(cli, mini, tmp_path):
    status, _, errors = cli(*TINY, "clean_actions=true", "--out", tmp_path)
    assert status != 0 and "noisy or recovery data" in errors
    with pytest.raises(InputError, match="finite"):
        data = labelled_noise()
        Windows(replace(data, expert_actions=np.nan * data.actions), 0, CPU, clean_actions=True)


def test_with_the_filter_acting_gets_the_z_that_training_does(monkeypatch):
    data = toy_data(explore, episodes=2)
    windows, changes = Windows(data, 4, CPU), {"history": 4, "horizon": 1, "kalman": "Compact"}
    model, seen = (
        METHOD.build(METHOD.preset("compact", TOY.name, changes), TOY, windows.scaling),
        [],
    )
    assert model.config.encoder is None
    monkeypatch.setattr("dadp_bench.kit.sampler.Sampler.places", lambda *_: np.arange(20, 40))
    *_, policy = METHOD.objectives(model, windows)
    _, trained_on = policy.fetch(None)

    def replayed(prepared, z, noise):
        seen.append(z)
        return [torch.tensor(data.actions[None, 19 + len(seen)])]

    monkeypatch.setattr(model, "_path", replayed)
    agent = ModelAgent(model.eval())
    agent.reset(1, 0)
    for row in range(20, 40):
        agent.act(data.observations[None, row], data.rewards[None, row - 1], np.array([row == 20]))
    assert trained_on[1:].abs().min() > 0
    np.testing.assert_allclose(torch.cat(seen), trained_on, atol=1e-4)
    with pytest.raises(InputError, match="encoder would have no effect"):
        METHOD.preset("compact", TOY.name, changes | {"encoder": {"lag": 3}})
