"""A run is saved once it is trained, and with all that its model and its training declare."""

import json
import shutil
from contextlib import suppress

import numpy as np
import pytest
import torch
from torch import nn
from torch.optim import lr_scheduler
from tqdm import tqdm

import dadp_bench
from dadp_bench import InputError, kit
from support import FIXTURES, interrupt_third_block

TASK = "PointRobot"


class Linear(kit.Model):
    def __init__(self, task, scaling, gain: float = 1.0):
        super().__init__(task.action_space.shape[0], scaling)
        self.layer, self.gain = nn.Linear(*self.sizes), gain

    def step(self, states, reward, memory, noise):
        return self.gain * self.layer(states.to(self.layer.weight.dtype)).float(), memory


def study_in(folder, model=Linear, **options):
    return kit.Study("mine", model, folder, TASK, **{"seeds": [0], "dataset": "mini"} | options)


def learn(run, optimiser, batch):
    run.model.loss(batch).backward()
    optimiser.step()


def train(study, updates=5):
    for run in study:
        optimiser = torch.optim.Adam(run.model.parameters(), 0.01)
        for batch in run.batches(optimiser, updates, 8, progress=False):
            learn(run, optimiser, batch)
    return study.agent(TASK)


def test_runs_that_are_only_listed_or_skipped_are_not_finished(tmp_path):
    study = study_in(tmp_path)
    assert len(list(study)) == 1
    for _ in study:
        continue
    with pytest.raises(InputError, match="not trained yet"):
        study.agent(TASK)
    assert train(study)
    assert list(study) == []


@pytest.mark.parametrize("wrap", [iter, enumerate, tqdm], ids=lambda wrap: wrap.__name__)
def test_a_run_whose_error_is_caught_is_not_finished(tmp_path, wrap, capsys):
    for run in (study := study_in(tmp_path)):
        optimiser = torch.optim.Adam(run.model.parameters())
        with suppress(ZeroDivisionError):
            for left, _ in zip(range(150, -1, -1), wrap(run.batches(optimiser, 300)), strict=False):
                run.model.layer.bias.data += 1 / left
    assert "left after 100 of 300 updates" in capsys.readouterr().err
    with pytest.raises(InputError, match="not trained yet"):
        study.agent(TASK)


@pytest.mark.parametrize("wrap", [lambda batches: batches, tqdm], ids=["plain", "tqdm"])
def test_break_keeps_the_weights_that_validated_best(tmp_path, wrap):
    for run in (study := study_in(tmp_path)):
        optimiser = torch.optim.Adam(run.model.parameters())
        batches = wrap(run.batches(optimiser, 10_000, validate_every=100))
        nn.init.zeros_(run.model.layer.weight)
        for update, _ in enumerate(batches):
            nn.init.constant_(run.model.layer.bias, 0.0 if update < 100 else 1.0)  # Off it goes.
            if update == 250:
                break
    assert not study.agent(TASK).model.layer.bias.any()


SCHEDULERS = {
    "step": lambda own: lr_scheduler.MultiStepLR(own, [50, 250], 0.5),
    "cycle": lambda own: lr_scheduler.OneCycleLR(own, 0.1, total_steps=401),
    "lambda": lambda own: lr_scheduler.LambdaLR(own, lambda step: 1 / (1 + step)),
    "joined": lambda own: lr_scheduler.SequentialLR(
        own,
        [lr_scheduler.LinearLR(own, 0.1, 1, 150), lr_scheduler.CosineAnnealingLR(own, 250)],
        [150],
    ),
}


@pytest.mark.parametrize("make", SCHEDULERS.values(), ids=SCHEDULERS)
def test_a_scheduler_resumes_where_it_was(tmp_path, monkeypatch, make):
    def rates(folder, make=make):
        module, seen = nn.Linear(1, 1), []
        optimiser = torch.optim.Adam(module.parameters(), 0.01)
        scheduler = make(optimiser)
        for _ in kit.Loop(module, optimiser, 400, folder, progress=False):
            seen.append(optimiser.param_groups[0]["lr"])
            optimiser.step()
            scheduler.step()
        return seen

    whole = rates(tmp_path / "whole")
    interrupt_third_block(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        rates(tmp_path / "cut")
    with pytest.raises(InputError, match="schedulers cannot be restored"):
        rates(tmp_path / "cut", lambda own: lr_scheduler.StepLR(own, 3))
    assert rates(tmp_path / "cut") == whole[200:]


def test_a_models_context_and_rewards_are_honoured(tmp_path):
    class Remembering(Linear):
        state_size, context_size, few_shot, reads_rewards = 3, 2, True, True

    agent = train(study := study_in(tmp_path, Remembering))
    assert agent.model.layer.in_features == 3
    assert study.evaluate("Val", progress=False).information == "few-shot"


def test_what_training_read_is_recorded_for_good(tmp_path):
    train(study_in(tmp_path / "declared", reads_parameters=True))
    for run in study_in(tmp_path / "read"):
        run.model.layer.bias.data += run.windows.domain_parameters[0]["goal_x"]
    train(study_in(tmp_path / "neither"))
    for name, reads in (("declared", True), ("read", True), ("neither", False)):
        assert study_in(tmp_path / name).agent(TASK).describe()["reads_parameters"] is reads


def test_a_study_of_0_2_0_is_still_finished(tmp_path):
    study = study_in(shutil.copytree(FIXTURES / "study-2", tmp_path / "study"))
    assert list(study) == []
    agent = study.agent(TASK)
    agent.reset(1, 0)
    action = agent.act(np.full((1, 2), 0.3), np.zeros(1), np.ones(1, bool))
    np.testing.assert_allclose(
        action, json.loads((tmp_path / "study/action.json").read_text()), atol=1e-6
    )
    assert "reads_parameters" not in agent.describe()


def test_numpy_settings_and_bfloat16_weights_are_saved(tmp_path):
    def halved(task, scaling):
        model = Linear(task, scaling)
        model.layer.bfloat16()
        return model

    agent = train(study_in(tmp_path, halved, settings={"rate": np.float32(0.5), "k": np.int64(2)}))
    assert agent.describe()["config"] == {"history": 0, "rate": 0.5, "k": 2}
    assert agent.model.layer.weight.dtype == torch.bfloat16


def test_mistaken_arguments_are_named_or_understood(tmp_path):
    with pytest.raises(InputError, match=r"as \[0, 1, 2\] does, not 3"):
        study_in(tmp_path, seeds=3)
    with pytest.raises(InputError, match="JSON values"):
        list(study_in(tmp_path, settings={"loss": print}))
    assert kit.Arena(TASK, 4, seed=0).observations.shape == (4, 2)


MODEL = """
from typing import TYPE_CHECKING
from torch import nn
from dadp_bench import kit

if TYPE_CHECKING:
    from dadp_bench import TaskInfo

class Small(kit.Model):
    def __init__(self, task: TaskInfo, scaling, width=4):
        super().__init__(task.action_space.shape[0], scaling)
        self.layers = nn.Sequential(nn.Linear(2, width), nn.Linear(width, 2))

    def step(self, states, reward, memory, noise):
        return self.layers(states), memory
"""
GRID = """
agents: [own_model:Small]
tasks: [PointRobot]
dataset: mini
protocol: quick
settings:
  small: {width: [3, 5], training.updates: 20}
"""


def test_a_model_in_a_plain_file_trains_and_is_scored(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_model.py").write_text(MODEL)
    agent, data = ("--agent", "own_model:Small"), ("--dataset", "dadp/pointrobot/mini-v0")
    assert (
        cli("train", *agent, *data, "--out", "run", "--set", "width=7", "training.updates=20")[0]
        == 0
    )
    assert dadp_bench.load_agent("run").model.layers[0].out_features == 7
    assert "own_model:Small (zero-shot)" in cli("eval", *agent, "--checkpoint", "run")[1]
    assert (
        "Did you mean 'width'" in cli("train", *agent, *data, "--out", "x", "--set", "widht=7")[2]
    )


@pytest.mark.slow
def test_a_sweep_tries_a_grid_and_scores_a_retrained_checkpoint_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_model.py").write_text(MODEL)
    (tmp_path / "grid.yaml").write_text(GRID)
    first = dadp_bench.sweep("grid.yaml", "out")
    assert [run.setting for run in first.runs] == ["small+width-3", "small+width-5"]
    assert not first.failures
    folder = first.results[0].parent
    for name in ("run.json", "checkpoint.json", "weights.safetensors", "policy.state.safetensors"):
        (folder / name).rename(tmp_path / name)
    monkeypatch.setattr(kit.Training, "rate", lambda self, update, total: 0.3)
    settings = {"width": 3, "training.updates": 20}
    dadp_bench.train(
        "own_model:Small", None, folder, dataset="dadp/pointrobot/mini-v0", settings=settings
    )
    assert dadp_bench.sweep("grid.yaml", "out").skipped == 1
    scored = dadp_bench.load_result(first.results[0]).runs[0].settings["sha256"]
    assert scored == dadp_bench.read_manifest(folder).sha256
