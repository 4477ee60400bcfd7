"""The settings and context sources behind the paper's Tables 2, 4, 7 and 8."""

import numpy as np
import pytest
import torch

import dadp_bench
from dadp_agents.dadp.agent import METHOD
from dadp_agents.dadp.algorithm import Dadp
from dadp_bench import InputError, load_result
from dadp_bench.kit.folder import claim_folder
from dadp_bench.kit.windows import Scaling
from dadp_bench.runs.sweep.plan import load_sweep
from dadp_bench.runs.train import find_trainer
from support import ROOT, TINY, evaluate


@pytest.mark.parametrize("path", sorted((ROOT / "sweeps").rglob("*.yaml")), ids=lambda p: p.stem)
def test_every_sweep_names_real_settings(path):
    for run in load_sweep(path):
        changes, method = run.training.settings, find_trainer(run.agent)
        changed, plain = (method.preset("compact", run.task, one) for one in (changes, {}))
        assert (changed != plain) == bool(changes)


@pytest.mark.parametrize("name", ["narrow/narrow", "large/dadp", "large/diffusion"])
def test_a_presets_published_result_has_the_settings_that_it_has_today(name):
    (run,) = load_result(ROOT / f"results/{name}.json").runs
    preset = find_trainer(run.settings["agent"]).preset(name.split("/")[0], run.task, {})
    assert preset == type(preset).model_validate(run.settings["config"])


@pytest.mark.parametrize("preset", ["compact", "paper"])
@pytest.mark.parametrize("conditioned", [False, True])
def test_without_guidance_z_matters_only_to_a_conditioned_policy(preset, conditioned):
    changes = {"policy": {"guidance": 0, "conditioned": conditioned, "depth": 1, "output": "clean"}}
    torch.manual_seed(0)
    model = Dadp(
        METHOD.preset(preset, "Hopper", changes), 2, Scaling(*np.ones((3, 3), np.float32))
    ).eval()
    for weight in model.denoiser.parameters():  # Some start at zero.
        torch.nn.init.normal_(weight, std=0.05)
    rows, noise = torch.randn(2, 17, 5), torch.randn(2, model.noise_size)
    one, other = (model.denoise(rows, torch.randn(2, 5), noise)[-1] for _ in range(2))
    assert torch.equal(one, other) != conditioned


def test_the_clamp_reaches_the_sampler():
    config = METHOD.preset("compact", "Hopper", {"policy": {"output": "noise", "clamp": 0.5}})
    model = Dadp(config, 2, Scaling(*np.ones((3, 3), np.float32)))
    path = model.denoise(torch.randn(2, 17, 5), torch.randn(2, 5), torch.randn(2, model.noise_size))
    assert path[-1].abs().max() == 0.5


@pytest.mark.slow
def test_a_supervised_encoder_learns_the_bodies(cli, mini, tmp_path):
    changes = "encoder.supervised=true", "encoder.training.updates=400", "policy.training.updates=1"
    assert cli(*TINY[: TINY.index("--set") + 1], *changes, "--out", tmp_path)[0] == 0
    curve = np.genfromtxt(tmp_path / "encoder.csv", delimiter=",", names=True)
    assert curve["index"][-1] < np.log(25) / 2 and curve["parameters"][-1] < 0.4


@pytest.mark.parametrize(("source", "prompted_steps"), [("warm", 16), ("persistent", 30)])
def test_a_prompt_is_a_clip_of_the_bodys_first_episode(source, prompted_steps):
    agent, seen = dadp_bench.make_agent(f"dadp_agents.dadp.context:{source}", "Walker2d"), []
    agent.model.encoder.register_forward_pre_hook(
        lambda _, rows: seen.append(rows[0][0, :, 0].clone())
    )
    agent.reset(1, 0)

    def marks(first_mark):
        """For each step, the marks of the 16 observations that the encoder read."""
        for step in range(30):
            agent.act(
                np.full((1, 17), first_mark + step, np.float32), np.zeros(1), np.array([step == 0])
            )
        return (
            (torch.stack(seen[-30:]) * agent.model.scale[0] + agent.model.mean[0]).round().numpy()
        )

    agent.change_body(0)
    marks(0)
    second = marks(100)
    assert (second[:prompted_steps] == second[0]).all() and (second[prompted_steps:] >= 100).all()
    assert (np.diff(second[0]) == 1).all() and second[0].max() < 30
    agent.change_body(0)
    assert (marks(200) >= 200).all()


def test_prompted_agents_are_labelled():
    result = evaluate("dadp_agents.dadp.context:warm", domains=[{}])
    assert result.information == "context" and result.runs[0].settings["context"] == "warm"


def test_a_run_begun_before_a_switch_existed_resumes_only_with_it_off(tmp_path):
    class Earlier(dadp_bench.Settings):
        width: int = 8

    class Later(Earlier):
        conditioned: bool = False

    claim_folder(tmp_path, {}, Earlier(), {})
    claim_folder(tmp_path, {}, Later(), {})
    with pytest.raises(InputError, match="another config"):
        claim_folder(tmp_path, {}, Later(conditioned=True), {})


def test_a_frozen_z_follows_the_history_and_then_stays():
    agent, codes = dadp_bench.make_agent("dadp_agents.dadp.context:frozen", "Walker2d"), []
    rng = np.random.default_rng(0)
    agent.reset(1, 0)
    for step in range(110):
        agent.act(rng.normal(size=(1, 17)), np.zeros(1), np.array([step in (0, 107)]))
        codes.append(agent.state[0, -23:].copy())
    moved = np.diff(codes, axis=0).any(axis=1)
    assert moved[5:100].all() and not moved[100:106].any() and moved[106]
