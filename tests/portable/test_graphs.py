"""Checkpoints act through their exported steps, and no such graph is stale."""

import copy
import runpy
import shutil

import numpy as np
import pytest
import torch

import dadp_bench
from dadp_agents.bc.model import Cloning
from dadp_agents.shipped import bc
from dadp_bench.players.exported import current_graph
from dadp_bench.players.resolve import find_players
from dadp_bench.plumbing.threads import limited_to
from dadp_bench.portable.graph import GraphStep
from dadp_bench.protocol.policy import as_agent
from support import ROOT, python

SHIPPED = list(runpy.run_path(str(ROOT / "scripts/export_graphs.py"))["shipped_agents"]())
WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["torch", "onnxscript", "sklearn"]))
from dadp_bench.cli.main import main
sys.stderr = sys.stdout
"""


def graph_of(factory, task):
    folder, info = factory.checkpoint(task), dadp_bench.task_info(task)
    return current_graph(as_agent(factory.in_torch(info)), info, folder, factory.graph(folder))


@pytest.mark.parametrize(
    ("factory", "task"), [own[1:] for own in SHIPPED], ids=[f"{own[0]}-{own[2]}" for own in SHIPPED]
)
def test_no_shipped_graph_is_stale_or_repeats_the_weights(factory, task):
    assert graph_of(factory, task), "Run python scripts/export_graphs.py"
    assert factory.graph(factory.checkpoint(task)).stat().st_size < 40_000


def test_a_change_to_a_models_code_shows_its_graph_to_be_stale(monkeypatch):
    monkeypatch.setattr(
        Cloning, "step", lambda self, obs, _, memory, noise: (0.9 * self(obs), memory)
    )
    assert graph_of(bc, "Hopper") is None


def test_any_number_of_cores_and_any_copy_give_the_same_actions():
    observations = np.random.default_rng(0).normal(size=(300, 11))
    found = []
    for cores in (1, 3):
        agent = dadp_bench.make_agent("dadp", "Hopper")
        agent.reset(300, 0)
        with limited_to(cores):
            agent.act(observations, np.zeros(300), np.ones(300, bool))
            found.append(copy.deepcopy(agent).act(observations, np.zeros(300), np.zeros(300, bool)))
    np.testing.assert_array_equal(*found)


@pytest.mark.slow
def test_a_users_checkpoint_is_exported_once_for_long_scoring(checkpoint, tmp_path, monkeypatch):
    folder = shutil.copytree(checkpoint, tmp_path / "run")

    def step_for(purpose):
        _, (player,) = find_players("dadp", ["Walker2d"], checkpoints=folder, purpose=purpose)
        return player.agent.policy.step

    assert isinstance(step_for("acting"), torch.nn.Module)
    assert isinstance(step_for("long scoring"), GraphStep)
    monkeypatch.setattr(torch.onnx, "export", None)
    assert isinstance(step_for("long scoring"), GraphStep)


def test_shipped_agents_are_scored_without_the_extras():
    code = "main('eval --agent dadp --task PointRobot'.split())\nmain('compare dadp bc'.split())"
    output = python(WITHOUT_EXTRAS + code)
    assert "dadp (zero-shot)" in output
    assert "OOD differences" in output


def test_a_command_that_needs_an_extra_says_which_in_one_line():
    commands = (
        "train --agent bc --task PointRobot --out run",
        "export --agent bc --task PointRobot --out bc.onnx",
        "eval --agent oracle --task Hopper",
        "analyze probe --task Hopper",
    )
    code = f"for command in {commands}: assert main(command.split()) == 2"
    lines = python(WITHOUT_EXTRAS + code).splitlines()
    assert [line.endswith('pip install ".[train]"') for line in lines] == [True] * len(commands)
