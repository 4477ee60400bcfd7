"""Every shipped checkpoint acts and is the one that was scored; published results verify."""

import functools
import json

import numpy as np
import pytest

import dadp_bench
from dadp_bench import get_task
from dadp_bench.core.suite import BODIES, META, QUADRUPED, REWIRED
from dadp_bench.leaderboard.folder import entry_stem
from dadp_bench.leaderboard.parts import shipped_agent
from dadp_bench.players.installed import alias_for
from dadp_bench.runs.sweep.plan import load_sweep
from dadp_bench.runs.train import find_trainer
from support import ROOT

MANIFESTS = [
    json.loads(path.read_bytes())
    for path in sorted((ROOT / "agents").glob("dadp_agents/*/weights/*/checkpoint.json"))
]
EVERYWHERE = "dadp", "corro", "prompt-dt", "meta-dt", "bc", "kalman"
SHIPPED = {
    BODIES: (
        *EVERYWHERE,
        *("dadp-plus", "diffusion", "oracle", "rma", "dr"),
        *("dadp-recovery", "dadp-plus-recovery", "bc-recovery"),
    ),
    REWIRED: (*EVERYWHERE, "dadp-plus", "diffusion", "rma", "dr"),
    META: (*EVERYWHERE, "focal", "unicorn", "kalman-medium", "dadp-recovery", "bc-recovery"),
    QUADRUPED: ("kalman", "dadp", "bc", "rma", "dr"),
}
ON_RECOVERY_ALONE = *REWIRED.tasks, *QUADRUPED.tasks


def selecting(manifest):
    """The name of the agent that loads it."""
    return alias_for(manifest["agent"], manifest["dataset"].split("/")[-1].removesuffix("-v0"))


@pytest.mark.parametrize("manifest", MANIFESTS, ids=lambda one: f"{selecting(one)}-{one['task']}")
def test_a_shipped_checkpoint_is_seed_0_and_acts(manifest):
    task = get_task(manifest["task"])
    agent = dadp_bench.make_agent(selecting(manifest), task.name)
    agent.reset(2, 0)
    observations = np.zeros((2, task.observation_size), np.float32)
    actions = agent.act(observations, np.zeros(2), np.ones(2, bool))
    assert actions.shape == (2, task.action_size) and 0 < abs(actions).max() <= 1
    assert agent.describe()["train_seed"] == 0 and agent.describe()["sha256"] == manifest["sha256"]


@pytest.mark.parametrize("agent", sorted({one for own in SHIPPED.values() for one in own}))
def test_the_leaderboards_seed_0_is_what_ships(agent):
    suites = [suite for suite, agents in SHIPPED.items() if agent in agents]
    paths = (ROOT / "leaderboard" / f"{entry_stem(agent, one.name)}.json" for one in suites)
    runs = [run for path in paths for run in dadp_bench.load_result(path).runs]
    scored = {run.task: run.settings["sha256"] for run in runs if run.train_seed == 0}
    tasks = [task for suite in suites for task in suite.tasks]
    assert scored == {one: dadp_bench.make_agent(agent, one).describe()["sha256"] for one in tasks}
    # Nothing ships that was not scored. On these tasks, both names select the same weights.
    own = [
        one for one in MANIFESTS if one["task"] not in ON_RECOVERY_ALONE and selecting(one) == agent
    ]
    own += [one for one in MANIFESTS if one["task"] in ON_RECOVERY_ALONE and one["agent"] == agent]
    assert scored == {one["task"]: one["sha256"] for one in own}


@pytest.mark.parametrize("agent", ["meta-dt", "prompt-dt", "focal", "unicorn", "corro"])
def test_both_tracks_play_the_same_networks_with_todays_preset(agent):
    alone, shown = (
        dadp_bench.load_result(ROOT / f"leaderboard/{agent}{track}-meta.json").runs
        for track in ("", "-demonstration")
    )
    assert [run.settings["sha256"] for run in alone] == [run.settings["sha256"] for run in shown]
    for run in alone:
        preset = find_trainer(agent).preset("compact", run.task, {})
        assert preset == type(preset).model_validate(run.settings["config"])


@pytest.mark.parametrize("name", ["dadp", "dadp-recovery", "dadp-rewired", "focal-few-shot-meta"])
def test_a_re_run_plays_the_weights_of_the_entrys_own_data(name):
    result = dadp_bench.load_result(path := ROOT / "leaderboard" / f"{name}.json")
    run = next(one for one in result.runs if one.train_seed == 0)
    assert shipped_agent(result, run.task, path.name).describe()["sha256"] == run.settings["sha256"]


@pytest.mark.parametrize(
    ("agent", "suite"),
    [(agent, suite.name) for suite, agents in SHIPPED.items() for agent in agents],
)
def test_an_entrys_command_trains_each_of_its_runs(agent, suite):
    entry = dadp_bench.load_result(ROOT / "leaderboard" / f"{entry_stem(agent, suite)}.json")
    planned = [
        (job.agent, job.task, job.seed, job.training.preset, job.training.dataset or "simulator")
        for job in sweep_of(entry.submission.command)
        if not job.training.settings
    ]
    for run in entry.runs:
        keys = "agent", "task", "train_seed", "preset", "dataset"
        assert tuple(run.settings[key] for key in keys) in planned


@functools.cache
def sweep_of(command):
    return load_sweep(ROOT / command.removeprefix("dadp-bench sweep ").split()[0])


def test_a_name_never_stands_for_weights_of_other_data():
    with pytest.raises(
        dadp_bench.UnsupportedTaskError, match=r"recovery data .* --agent dadp-plus "
    ):
        dadp_bench.make_agent("dadp-plus-recovery", "PointRobot")


@pytest.mark.parametrize(
    "folder",
    sorted({path.parent for path in ROOT.glob("results/*/*.json*")}),
    ids=lambda one: one.name,
)
def test_an_experiments_results_verify(cli, folder):
    status, output, _ = cli("leaderboard", "verify", "--dir", folder)
    assert status == 0 and all(path.name.removesuffix(".gz") in output for path in folder.iterdir())
