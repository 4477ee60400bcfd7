"""The Walker2d bodies are what their parameters say."""

import itertools

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dadp_bench import DivergenceError, InputError, get_task

ID = "DADP-Walker2d-IID-v0"


def body(**parameters):
    return gym.make(ID, domain=parameters).unwrapped


def test_stock_parameters_give_the_stock_task():
    ours = body(torso_length=0.4, foot_length=0.2, thigh_length=0.45, knee_height=0.6, friction=1.9)
    stock = gym.make("Walker2d-v5").unwrapped
    # The documented departures: fixed masses, and velocities that are not clipped.
    stock.model.body_inertia[1:] *= (ours.model.body_mass[1:] / stock.model.body_mass[1:])[:, None]
    stock.model.body_mass[:] = ours.model.body_mass
    mujoco.mj_setConst(stock.model, stock.data)
    np.testing.assert_allclose(ours.reset(seed=1)[0], stock.reset(seed=1)[0], atol=1e-6)
    for action in np.random.default_rng(0).uniform(-0.3, 0.3, (60, 6)):
        observation, reward, fell, _, _ = ours.step(action)
        expected, expected_reward, expected_fall, _, _ = stock.step(action)
        np.testing.assert_allclose(observation.clip(-10, 10), expected, atol=1e-5)
        assert (reward, fell) == (pytest.approx(expected_reward, abs=1e-6), expected_fall)


@given(*[st.floats(0.15, 0.9)] * 4)
def test_lengths_place_the_joints(torso, foot, thigh, knee):
    env = body(torso_length=torso, foot_length=foot, thigh_length=thigh, knee_height=knee)
    mujoco.mj_resetData(env.model, env.data)
    mujoco.mj_forward(env.model, env.data)
    for side in ("", "_left"):
        heights = [
            env.data.joint(f"{link}{side}_joint").xanchor[2] for link in ("thigh", "leg", "foot")
        ]
        assert heights == pytest.approx([knee + thigh, knee, 0.1])
        assert env.data.geom(f"foot{side}_geom").xpos == pytest.approx([foot / 2, 0, 0.1])
        assert env.model.geom(f"foot{side}_geom").rbound == pytest.approx(foot / 2 + 0.06)
    assert env.data.geom("torso_geom").xpos[2] == pytest.approx(knee + thigh + torso / 2)
    assert env.reset(seed=0)[0][0] == pytest.approx(1.25, abs=0.0051)


def test_inertia_follows_mass_and_size():
    light, heavy = body(left_leg_mass=3).model, body(left_leg_mass=6).model
    for link in ("thigh", "leg", "foot"):
        assert heavy.body(f"{link}_left").mass == pytest.approx(6)
        assert heavy.body(f"{link}_left").inertia == pytest.approx(
            2 * light.body(f"{link}_left").inertia
        )
        assert heavy.body(link).mass == pytest.approx(2.991)
    short, long = (body(thigh_length=length).model.body("thigh") for length in (0.3, 0.6))
    assert long.inertia.max() > 2.5 * short.inertia.max()


def test_a_fallen_robot_gets_no_survival_bonus():
    env = body()
    for pitch, bonus in ((0.0, 1.0), (1.2, 0.0)):
        state = np.zeros(18)
        state[1:3] = 1.9, pitch  # In the air, so it does not move forward.
        env.set_state(state)
        _, reward, fell, _, _ = env.step(np.zeros(6))
        assert (reward, fell) == (pytest.approx(bonus, abs=1e-9), not bonus)


def test_the_training_grid_and_test_bodies_are_the_papers():
    splits = {name: split.domains for name, split in get_task("Walker2d").splits.items()}
    keys = "left_leg_mass", "torso_length", "friction"
    grid = itertools.product((2.991, 4.472, 6.687), (0.299, 0.447, 0.669), (1.316, 1.732, 2.280))
    assert [tuple(map(one.parameters.get, keys)) for one in splits["IID"]] == list(grid)[2:]
    assert [one.parameters["friction"] for one in splits["OOD"][:5]] == [
        1.553,
        1.32,
        1.848,
        1.599,
        2.254,
    ]


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"left_leg_mass": -1}, "left_leg_mass .* above 0"),
        ({"friction": float("nan")}, "friction .* not nan"),
        ({"friction": True}, "friction"),
        ({"knee_height": 0.05}, "ankle"),
        ({"torso_length": "long"}, "not 'long'"),
        ({"fricton": 1}, "Did you mean 'friction'"),
        ({"mass_scale": 1e-30}, "sound range"),
    ],
)
def test_impossible_bodies_are_refused(parameters, cause):
    with pytest.raises(InputError, match=cause):
        body(**parameters)


def test_divergence_is_reported_by_both_environments():
    for env in (gym.make(ID, domain=0).unwrapped, gym.make_vec(ID, 2, domain=0)):
        action = np.ones(env.action_space.shape)
        env.reset(seed=0)
        state = env.get_state()
        state.flat[-3:] = 1e9
        env.set_state(state)
        with pytest.raises(DivergenceError, match=r"'friction': 2\.28"):
            env.step(action)
        env.reset(seed=0)
        assert np.isfinite(env.step(action)[0]).all()
