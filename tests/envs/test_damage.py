"""Each motor's strength, locked joints, sensor noise, slope and pushes."""

import copy

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given
from hypothesis import strategies as st

import dadp_bench
from dadp_bench import InputError, MujocoTask
from dadp_bench.core.suite import OURS
from support import carry_on, make, trajectory

ROBOTS = [
    name
    for suite in OURS
    for name in suite.tasks
    if isinstance(dadp_bench.get_task(name), MujocoTask)
]
NOMINAL = {"motor1": 1, "locked2": 0, "sensor_noise": 0, "slope": 0, "push": 0}
DAMAGED = {
    "domain": {"motor1": (-1, 1), "locked2": (0, 1), "sensor_noise": (0, 0.1), "push": 0.3},
    "changes": {4: {"slope": 3, "motor3": 0, "locked1": 1}, 9: {"sensor_noise": 0.3}},
}
IN_THE_AIR = np.r_[0, 50.0, np.zeros(10)]


@pytest.mark.parametrize("task", ROBOTS)
def test_nominal_values_change_nothing(task):
    plain, shifted = (trajectory(make(task, domain=body), 8) for body in ({}, NOMINAL))
    assert plain.tobytes() == shifted.tobytes()


@pytest.mark.parametrize("task", ROBOTS)
def test_both_environments_agree_bit_for_bit(task, monkeypatch):
    monkeypatch.setattr("dadp_bench.envs.disturbances.PUSH_SECONDS", 0.1)
    monkeypatch.setattr("dadp_bench.envs.disturbances.BLOCK", 5)
    name = f"DADP-{task}-IID-v0"
    ours, theirs = (
        gym.make_vec(name, 3, mode, max_episode_steps=12, **DAMAGED) for mode in (None, "sync")
    )
    assert (ours.reset(seed=3)[0] == theirs.reset(seed=3)[0]).all()
    for action in np.random.default_rng(0).uniform(-1, 1, (20, *ours.action_space.shape)):
        assert data_equivalence(ours.step(action)[:4], theirs.step(action)[:4], exact=True)


@pytest.mark.parametrize("task", ["Hopper", "Door"])
@pytest.mark.parametrize("strength", [0, 0.4])
def test_a_motor_scales_its_own_force_alone(task, strength):
    forces = []
    for body in ({}, {"motor2": strength}):
        env = make(task, domain=body).unwrapped
        env.reset(seed=0)
        env.data.ctrl = 0.1
        mujoco.mj_forward(env.model, env.data)
        forces.append(env.data.actuator_force.copy())
    assert forces[0][1] and forces[1][1] == pytest.approx(strength * forces[0][1])
    assert (np.delete(forces[0], 1) == np.delete(forces[1], 1)).all()


def test_a_negative_motor_is_the_rewired_tasks_reversal():
    body = dadp_bench.get_task("Walker2dRewired").lender().parameters
    shifted = make("Walker2d", domain=body | {"motor2": -1, "motor5": -0.5})
    rewired = make("Walker2dRewired", domain={"motor2": -1, "motor5": -0.5})
    np.testing.assert_allclose(trajectory(shifted), trajectory(rewired), atol=1e-4)
    assert abs(trajectory(shifted) - trajectory(make("Walker2d", domain=body))).max() > 1


@pytest.mark.parametrize("task", ["HalfCheetah", "Ant", "Relocate"])
def test_a_locked_joint_stays_where_it_was(task):
    env = make(task, changes={10: {"locked3": 1}, 40: {"locked3": 0}}).unwrapped
    env.reset(seed=0)
    at, angles = env.model.jnt_qposadr[env.model.actuator_trnid[2, 0]], []
    for action in np.random.default_rng(0).uniform(-1, 1, (60, *env.action_space.shape)):
        env.step(action)
        angles.append(env.data.qpos[at])
    assert np.ptp(angles[12:40]) < 1e-4 and np.ptp(angles[40:]) > 0.01
    assert abs(angles[39] - angles[9]) < 0.2


def test_sensor_noise_has_its_spread_and_leaves_the_rewards_alone():
    plain = trajectory(make("HalfCheetah", domain={}), 300)
    noisy = trajectory(make("HalfCheetah", domain={"sensor_noise": 0.5}), 300)
    errors = (noisy - plain)[:, :-1]
    assert (noisy[:, -1] == plain[:, -1]).all() and errors.std() == pytest.approx(0.5, rel=0.05)
    assert abs(errors.mean()) < 0.03 and len(np.unique(errors.round(3), axis=0)) == 300
    other = trajectory(make("HalfCheetah", domain={"sensor_noise": 0.5}), 1, seed=1)
    assert abs(other - noisy[:1]).mean() > 0.2


def test_an_episode_after_a_noisy_one_is_clean():
    env = make("Hopper")
    trajectory(env, 3, domain={"sensor_noise": 1, "motor1": -1})
    assert (trajectory(env, 5, domain=0) == trajectory(make("Hopper"), 5, domain=0)).all()


@given(st.floats(-30, 30))
def test_uphill_gravity_pulls_backwards(degrees):
    env = make("Hopper", domain={"slope": degrees}).unwrapped
    env.set_state(IN_THE_AIR)
    angle, velocity = np.radians(degrees), env.step(np.zeros(3))[0][5:7]
    expected = -9.81 * env.dt * np.array([np.sin(angle), np.cos(angle)])
    assert velocity == pytest.approx(expected, abs=1e-4)


def test_pushes_have_their_speed_and_come_about_every_two_seconds():
    env = make("Hopper", domain={"push": 0.7, "gravity": 0}, max_episode_steps=-1).unwrapped
    env.reset(seed=0)
    env.set_state(np.r_[IN_THE_AIR, 0])
    speeds = [env.step(np.zeros(3))[0][5] for _ in range(round(100 / env.dt))]
    kicks = np.diff(speeds)[abs(np.diff(speeds)) > 1e-3]
    assert abs(kicks) == pytest.approx(0.7, abs=1e-3)
    assert 30 < len(kicks) < 70 and kicks.min() < 0 < kicks.max()


def test_a_saved_state_goes_on_with_the_same_noise_and_pushes(monkeypatch):
    monkeypatch.setattr("dadp_bench.envs.disturbances.PUSH_SECONDS", 0.1)
    env, other = (make("HalfCheetah", domain={"sensor_noise": 0.1, "push": 1}) for _ in range(2))
    trajectory(env, 120), trajectory(other, 7)
    other.unwrapped.set_state(env.unwrapped.get_state())
    twin, expected = copy.deepcopy(env), carry_on(env, 20)
    assert (carry_on(other, 20) == expected).all() and (carry_on(twin, 20) == expected).all()


def test_scores_and_data_on_damaged_bodies_replay(cli, store, tmp_path):
    (tmp_path / "bodies.yaml").write_text("- {Sensor_Noise: 2e-2, push: 0.5, motor1: 0.5}\n")
    common = "--domains", tmp_path / "bodies.yaml", "--task", "Hopper"
    assert cli("eval", "--agent", "expert", *common, "--out", tmp_path / "r.json")[0] == 0
    assert "2 episodes replayed" in cli("leaderboard", "verify", tmp_path / "r.json")[1]
    assert cli("datasets", "build", "mine/noisy-v0", *common, "--episodes", 2)[0] == 0
    assert cli("datasets", "verify", "mine/noisy-v0")[0] == 0
    assert len(dadp_bench.load_dataset("mine/noisy-v0", task="Hopper").boundaries) == 3


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"motor4": 0}, "has 3 motors.*motor1 to motor3"),
        ({"locked0": 1}, "locked1 to locked3"),
        ({"locked1": 0.5}, "0 or 1"),
        ({"sensor_noise": -1}, "from 0"),
        ({"slope": 120}, "-90 to 90"),
    ],
)
def test_bad_shifts_are_refused(body, cause):
    with pytest.raises(InputError, match=cause):
        make("Hopper", domain=body)
