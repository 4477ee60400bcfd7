"""Every shipped checkpoint acts and is the one that was scored; published results verify."""

import json

import numpy as np
import pytest

import dadp_bench
from dadp_bench import get_task
from dadp_bench.core.suite import BODIES, REWIRED
from dadp_bench.leaderboard.folder import entry_stem
from support import ROOT

MANIFESTS = [
    json.loads(path.read_bytes())
    for path in sorted((ROOT / "agents").glob("dadp_agents/*/weights/*/checkpoint.json"))
]
REWIRED_AGENTS = "dadp", "dadp-plus", "diffusion", "corro", "prompt-dt", "meta-dt", "bc"


@pytest.mark.parametrize("manifest", MANIFESTS, ids=lambda one: f"{one['agent']}-{one['task']}")
def test_a_shipped_checkpoint_is_seed_0_and_acts(manifest):
    task = get_task(manifest["task"])
    agent = dadp_bench.make_agent(manifest["agent"], task.name)
    agent.reset(2, 0)
    observations = np.zeros((2, task.observation_size), np.float32)
    actions = agent.act(observations, np.zeros(2), np.ones(2, bool))
    assert actions.shape == (2, task.action_size) and 0 < abs(actions).max() <= 1
    assert agent.describe()["train_seed"] == 0


@pytest.mark.parametrize("agent", [*REWIRED_AGENTS, "oracle", "rma", "dr"])
def test_the_leaderboards_seed_0_is_what_ships(agent):
    suites = [BODIES] + [REWIRED] * (agent in REWIRED_AGENTS)
    paths = (ROOT / "leaderboard" / f"{entry_stem(agent, one.name)}.json" for one in suites)
    runs = [run for path in paths for run in json.loads(path.read_bytes())["runs"]]
    scored = {run["task"]: run["settings"]["sha256"] for run in runs if run["train_seed"] == 0}
    assert scored == {one["task"]: one["sha256"] for one in MANIFESTS if one["agent"] == agent}
    assert set(scored) == {task for suite in suites for task in suite.tasks}


@pytest.mark.parametrize("folder", sorted((ROOT / "results").iterdir()), ids=lambda one: one.name)
def test_an_experiments_results_verify(cli, folder):
    status, output, _ = cli("leaderboard", "verify", "--dir", folder)
    assert status == 0 and all(path.name in output for path in folder.iterdir())
