"""The split `Fresh`, and its references."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dadp_bench
from dadp_bench.core.suite import OURS
from dadp_bench.experts.fresh_bounds import fresh_bounds, plays_for_bounds
from dadp_bench.experts.policy import expert_of
from dadp_bench.protocol.estimated import _Process, left_out_errors
from dadp_bench.protocol.fresh import fresh_bodies
from support import evaluate

TASKS = [name for suite in OURS for name in suite.tasks]


@given(st.sampled_from(TASKS), st.integers(0, 2**52))
def test_its_bodies_are_unlisted_in_range_and_follow_the_seed(name, seed):
    task = dadp_bench.get_task(name)
    bodies, others = ([body.values for body in fresh_bodies(task, s)] for s in (seed, seed + 1))
    assert all(task.has_in_range(dict(values)) for values in bodies)
    if name == "CheetahDir":
        assert bodies == [body.values for body in task.splits["OOD"].domains] * 15
    else:
        assert len(set(bodies)) == len(bodies) >= 19 and bodies != others
        assert not set(bodies) & {body.values for body in task.scored}


def test_a_left_out_estimate_is_the_one_from_the_other_bodies():
    places = np.random.default_rng(0).uniform(-1, 1, (40, 2))
    values = np.sin(2 * places[:, 0]) + places[:, 1]
    whole, rest = _Process(places, values), _Process(places[1:], values[1:])
    assert whole.left_out()[0] == pytest.approx(rest.at(places[:1])[0], abs=2e-3)
    assert 0 < abs(whole.left_out() - values).mean() < 0.05


@pytest.mark.parametrize("name", TASKS)
def test_every_task_has_references_that_are_played_exact_or_closely_estimated(name):
    task = dadp_bench.get_task(name)
    assert plays_for_bounds(task) == name.endswith("Param")
    if task.card.bounds:
        assert set(fresh_bounds(task, 0)) == {task.card.bounds}
    elif not plays_for_bounds(task):
        assert np.sqrt(np.square(left_out_errors(task)).mean()) < 10
        assert all(bounds.lead > 0 for bounds in fresh_bounds(task, 0))


@pytest.mark.parametrize("task", ["PointRobot", "CheetahVel", "HopperParam"])
def test_an_expert_that_is_told_the_body_scores_about_100(task):
    assert expert_of(dadp_bench.get_task(task)).family
    result = evaluate("expert", task=task, splits="Fresh", seed=5)
    assert result.scores[0].normalized == pytest.approx(100, abs=5)
    assert expert_of(dadp_bench.get_task("Walker2d")).family is None


def test_a_result_holds_its_scale_verifies_and_compares(cli, tmp_path):
    path, flags = tmp_path / "r.json", ("--task", "PointRobot", "--split", "fresh", "--seed", 3)
    status, output, _ = cli("eval", "--agent", "kalman", *flags, "--per-domain", "--out", path)
    goal = fresh_bodies(dadp_bench.get_task("PointRobot"), 3)[7].parameters["goal_x"]
    assert status == 0 and f"{goal:g}" in output
    assert dadp_bench.load_result(path).to_frame()["goal_x"][7] == goal
    assert cli("leaderboard", "verify", path)[0] == 0
    assert "Fixed" in cli("compare", path, "--split", "Fresh")[1]
    content = json.loads(path.read_text())
    del content["episodes"][0]["bounds"]
    path.write_text(json.dumps(content))
    assert "each must" in cli("leaderboard", "verify", path)[2]
