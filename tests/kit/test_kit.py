"""The parts for a user's own training loop."""

import json
import runpy

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import dadp_bench
from dadp_bench import InputError, kit
from support import ROOT, TINY, interrupt_third_block
from toy import explore, toy_data

EXAMPLE = runpy.run_path(str(ROOT / "examples/gru.py"))


@given(st.integers(4, 12), st.floats(0.01, 0.99), st.integers(0, 9))
def test_a_split_keeps_episodes_whole_and_every_body_on_both_sides(episodes, share, seed):
    def whole(data):
        parts = np.split(data.observations, data.boundaries[1:-1])
        return [
            (one.tobytes(), last.tobytes())
            for one, last in zip(parts, data.final_observations, strict=True)
        ]

    data = toy_data(explore, episodes, steps=3)
    train, held = kit.split_episodes(data, share, seed)
    assert sorted(whole(train) + whole(held)) == sorted(whole(data))
    assert set(train.domains) == set(held.domains) == {0, 1}


def test_a_batch_is_consecutive_steps_of_one_episode_after_its_padding():
    data = toy_data(explore, episodes=4, steps=5)
    data.rewards[:] = np.arange(1, 21)
    windows = kit.Windows(data, history=2)
    batch = kit.Sampler(windows, steps=3).batch(200, np.random.default_rng(0))
    anchors = batch.rewards[:, 2].long().numpy() - 1
    assert set(anchors % 5) == {0, 1, 2} and (batch.domains.numpy() == data.domains[anchors]).all()
    rows, starts = anchors[:, None] + np.arange(-2, 3), (anchors // 5 * 5)[:, None]
    observations = batch.observations.numpy() * windows.scaling.scale + windows.scaling.mean
    np.testing.assert_allclose(observations, data.observations[np.maximum(rows, starts)], atol=1e-6)
    np.testing.assert_array_equal(batch.actions, data.actions[rows] * (rows >= starts)[..., None])


def fitted(folder, width=4, scores=None, **options):
    torch.manual_seed(0)
    layers = torch.nn.Linear(2, width), torch.nn.BatchNorm1d(width), torch.nn.Dropout()
    module, seen = torch.nn.Sequential(*layers), []
    optimiser = torch.optim.Adam(list(module.parameters())[::-1])

    def validate():
        seen.append(module[0].weight.detach().clone())
        return scores.pop(0)

    loop = kit.Loop(
        module, optimiser, 350, folder, validate=scores and validate, validate_every=100, **options
    )
    for _ in loop:
        optimiser.zero_grad()
        loss = (module(torch.randn(8, 2)) - loop.rng.normal()).square().mean()
        loss.backward()
        optimiser.step()
        loop.log(loss=loss)
    return module, seen


def test_a_loop_resumes_exactly_and_keeps_what_validated_best(tmp_path, monkeypatch):
    whole, seen = fitted(tmp_path / "whole", scores=[1, 3, 2, 0])
    assert torch.equal(whole[0].weight, seen[1]) and not torch.equal(seen[1], seen[3])
    interrupt_third_block(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        fitted(tmp_path / "cut", scores=[1, 3])
    resumed, later = fitted(tmp_path / "cut", scores=[2, 0])
    torch.testing.assert_close(
        (resumed.state_dict(), later), (whole.state_dict(), seen[2:]), atol=0, rtol=0
    )
    curve = np.genfromtxt(tmp_path / "cut/policy.csv", delimiter=",", names=True)
    assert curve[["update", "val"]].tolist() == [(100, 1), (200, 3), (300, 2), (350, 0)]
    with pytest.raises(InputError, match="another network"):
        fitted(tmp_path / "cut", width=5)


@pytest.mark.slow
def test_validating_and_tensorboard_leave_a_reference_agent_as_it_is(cli, checkpoint, tmp_path):
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    assert cli(*TINY, "--validate-every", 200, "--tensorboard", "--out", tmp_path)[0] == 0
    assert dadp_bench.read_manifest(tmp_path).sha256 == dadp_bench.read_manifest(checkpoint).sha256
    logged = events.EventAccumulator(str(tmp_path / "tensorboard/policy")).Reload().Scalars("val")
    curve = np.genfromtxt(tmp_path / "policy.csv", delimiter=",", names=True)
    assert [one.step for one in logged] == [200, 300]
    assert [one.value for one in logged] == pytest.approx(curve["val"][1:])


@pytest.mark.slow
def test_the_gru_example_goes_from_data_to_an_entry_that_holds(cli, mini, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = kit.Study("gru", EXAMPLE["Gru"], "runs", "Walker2d", seeds=[0], dataset="mini")
    with pytest.raises(InputError, match="not trained yet"):
        study.agent("Walker2d")
    EXAMPLE["main"](study, updates=200)
    losses = np.genfromtxt("runs/walker2d/seed-0/policy.csv", delimiter=",", names=True)["loss"]
    assert losses[1] < losses[0] and list(study) == []
    assert dadp_bench.check(study.agent("Walker2d"), "Walker2d") == []
    assert cli("leaderboard", "rerun", "gru")[0] == 0
    declared = json.loads((tmp_path / "leaderboard/gru.json").read_text())["submission"]
    assert (declared["dataset"], declared["reads_parameters"]) == ("mini", False)
    study.settings = {"rate": 0.1}
    with pytest.raises(InputError, match="another config"):
        list(study)
