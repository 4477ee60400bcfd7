"""Door's shaped reward, and Relocate's script, its tuning and its distillation."""

import numpy as np
import pytest
import yaml
from safetensors.numpy import load_file

from dadp_bench import get_task
from dadp_bench.core.bodies import custom_domain
from dadp_bench.envs.vector import DomainVectorEnv
from dadp_bench.experts.policy import shipped_weights
from dadp_bench.experts.sac_training import SacTraining
from dadp_bench.experts.trainer import trainer_of
from dadp_bench.experts.weights import expert_actions
from dadp_bench.tasks.door.training import HINGE, LATCH, PALM_TO_HANDLE, door_progress
from dadp_bench.tasks.relocate.grasp import FIRST_GUESS, FIRST_SPREAD, PALM_TO_BALL, grasp_actions
from dadp_bench.tasks.relocate.imitate import imitate
from dadp_bench.tasks.relocate.recipe import Imitation, Search
from dadp_bench.tasks.relocate.search import search_round


def test_each_step_towards_an_open_door_pays_more():
    stages = np.zeros((4, 39))
    stages[0, PALM_TO_HANDLE], stages[2, LATCH], stages[3, HINGE] = 0.2, 1.0, 0.5
    assert (np.diff(door_progress(stages, np.zeros(4))) > 0).all()


def test_the_training_reward_is_capped_and_charges_for_slamming():
    stage = trainer_of(get_task("Door")).recipe().specialist.model_copy(update={"slam_cost": 100})
    left, doors = np.zeros((2, 3, 39))
    left[:, HINGE], doors[:, HINGE] = (1, 0.935, 0.905), 1
    assert np.diff(
        trainer_of(get_task("Door")).reward(stage, left, doors, np.zeros(3))
    ) == pytest.approx([0, -3])
    stage = stage.model_copy(update={"reward_cap": 4, "step_cost": 1})
    assert trainer_of(get_task("Hopper")).reward(
        stage, left, doors, np.array([-2.0, 3, 9])
    ).tolist() == [
        -3,
        2,
        3,
    ]


def test_doors_critics_get_speeds_that_its_policy_never_reads(tmp_path):
    changes = {"steps": 22, "slots": 1, "restart_every": 10}
    stage = trainer_of(get_task("Door")).recipe().specialist.model_copy(update=changes)
    run = SacTraining(trainer_of(get_task("Door")), [0], stage, tmp_path / "run.safetensors", None)
    assert len(list(run.steps())) == 22 and len(run.recent) == 2
    hinted = run.replay.oldest_first()[:, :48]
    assert np.flatnonzero(~hinted[:, :9].any(axis=1)).tolist() == [0, 10]  # At rest, after a reset.
    features = run.sac.features(hinted, np.zeros(len(hinted), int))
    mean_actions = np.tanh(run.sac.average(features[:, 9:])[:, :28])
    shipped = expert_actions(run.sac.specialist(0), hinted[:, 9:])
    np.testing.assert_allclose(shipped, mean_actions, atol=2e-3)
    assert run.sac.roughness_gradient(features).any() and run.sac.actor_gradient(features)[0].any()


def closest_approach(policy):
    env = DomainVectorEnv(6, "Relocate", domain={})
    previous = observation = env.reset(seed=0)[0]
    gaps = []
    for _ in range(70):
        previous, observation = observation, env.step(policy(observation, previous))[0]
        gaps.append(np.linalg.norm(observation[:, PALM_TO_BALL], axis=1))
    assert np.mean(gaps[0]) > 0.2
    return np.min(gaps, axis=0).mean()


def test_the_untuned_script_reaches_the_ball_and_so_does_its_imitator():
    assert closest_approach(lambda *seen: grasp_actions(FIRST_GUESS, *seen)) < 0.06
    settings = Imitation(rounds=2, episodes=10, updates=800, learning_rate=2e-3, disturbance=0.05)
    weights = imitate(
        FIRST_GUESS, custom_domain(get_task("Relocate"), {}), settings, np.random.default_rng(0)
    )
    assert closest_approach(lambda observation, _: expert_actions(weights, observation)) < 0.1


def test_the_search_moves_towards_scripts_that_earn_more():
    # Only the height of the grasp is free, and it starts far above the ball.
    height = 2 * 30 + 2
    mean, spread = FIRST_GUESS.copy(), np.zeros_like(FIRST_SPREAD)
    mean[height], spread[height] = 0.15, 0.04
    search = Search(finger_scale=1, rounds=1, candidates=12, episodes=1, steps=50)
    moved, _, reached = search_round(search, mean, spread, np.random.default_rng(0))
    assert moved[height] < 0.14 and reached == 0
    assert np.delete(moved, height) == pytest.approx(np.delete(mean, height))


def test_the_script_pipeline_writes_every_specialist_and_resumes(cli, tmp_path):
    search = {"rounds": 2, "candidates": 4, "episodes": 1, "steps": 3}
    recipe = {
        "curriculum": [search | {"finger_scale": scale} for scale in (1, 0.3)],
        "imitation": {
            "rounds": 1,
            "episodes": 1,
            "updates": 2,
            "learning_rate": 1e-3,
            "disturbance": 0,
        },
        "reference_episodes": 1,
    }
    path, out = tmp_path / "recipe.yaml", tmp_path / "out"
    path.write_text(yaml.safe_dump(recipe))
    command = "experts", "train", "--task", "Relocate", "--recipe", path, "--out", out
    assert cli(*command)[0] == 0
    weights, shipped = (
        load_file(out / "relocate.safetensors"),
        shipped_weights(get_task("Relocate")),
    )
    assert all(weights[name].shape == shipped[name].shape for name in shipped)
    trained = {file: file.stat().st_mtime_ns for file in out.glob("*/*.safetensors")}
    assert cli(*command)[0] == 0
    assert len(trained) == 8 and trained == {file: file.stat().st_mtime_ns for file in trained}
