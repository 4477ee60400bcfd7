"""Gravity, motor strength, delay, ranges, subsets and changes within an episode."""

import copy

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given
from hypothesis import strategies as st

import dadp_bench
from dadp_bench import TASKS, InputError
from support import carry_on, make, trajectory

EVENTFUL = {
    "domain": {"friction": (0.5, 2.0), "action_delay": (0, 3)},
    "changes": {4: {"mass_scale": 1.5, "gravity": (3, 9)}, 9: {"action_delay": 1}},
}


def test_a_body_in_the_air_falls_at_its_gravity():
    env = make("Hopper", domain={"gravity": 3.7}).unwrapped
    env.set_state(np.r_[0, 3.0, np.zeros(10)])
    assert env.step(np.zeros(3))[0][6] == pytest.approx(-3.7 * env.dt, rel=1e-3)


@pytest.mark.parametrize("task", TASKS)
def test_motor_strength_scales_every_actuators_force(task):
    forces = []
    for strength in (1, 0.6):
        env = make(task, domain={"motor_strength": strength}).unwrapped
        env.reset(seed=0)
        env.data.ctrl = env.task.controls(np.full(env.action_space.shape, 0.5))
        mujoco.mj_forward(env.model, env.data)
        forces.append(env.data.qfrc_actuator.copy())
    assert forces[0].any() and forces[1] == pytest.approx(0.6 * forces[0])


@given(st.integers(0, 5))
def test_a_delay_plays_the_same_actions_later(delay):
    late, prompt = make("Hopper", domain={"action_delay": delay}), make("Hopper", domain={})
    actions = np.random.default_rng(0).uniform(-1, 1, (12, 3))
    for _ in range(2):  # Nothing is left in the queue from the episode before.
        late.reset(seed=0), prompt.reset(seed=0)
        for given_now, taking_effect in zip(
            actions, [*np.zeros((delay, 3)), *actions], strict=False
        ):
            assert data_equivalence(late.step(given_now), prompt.step(taking_effect), exact=True)


def test_a_change_holds_from_its_step_and_ends_with_the_episode():
    env = make("Walker2d", domain=3, changes={10: {"mass_scale": 1.5}})
    plain = trajectory(make("Walker2d", domain=3), 15)
    for _ in range(2):
        assert env.reset(seed=0)[1] == {"domain": 3} and env.unwrapped.domain["mass_scale"] == 1
        changed = carry_on(env, 15)
        assert (changed == plain).all(axis=1).tolist() == [True] * 10 + [False] * 5
        assert env.unwrapped.domain["mass_scale"] == 1.5


def test_ranges_are_drawn_at_each_reset_and_subsets_hold():
    env = make("Hopper", domain={"friction": [0.5, 2], "action_delay": (1, 3)})
    drawn = [(env.reset(seed=seed), env.unwrapped.domain)[1] for seed in (*range(40), 0)]
    frictions = [body["friction"] for body in drawn]
    assert 0.5 <= min(frictions) < 0.6 < 1.7 < max(frictions) <= 2 and drawn[0] == drawn[-1]
    assert {body["action_delay"] for body in drawn} == {1, 2, 3}
    for domains, indices in (([0, 7, 24], {0, 7, 24}), ([{"friction": 1}, {}], {0, 1})):
        assert (
            set(gym.make_vec("DADP-Hopper-IID-v0", 50, domains=domains).reset(seed=0)[1]["domain"])
            == indices
        )


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    "keywords", [EVENTFUL, {"domains": [0, 1], "changes": {3: {"motor_strength": 0.5}}}]
)
def test_both_environments_agree_bit_for_bit(task, keywords):
    name = f"DADP-{task}-IID-v0"
    ours, theirs = (
        gym.make_vec(name, 4, mode, max_episode_steps=12, **keywords) for mode in (None, "sync")
    )
    assert (ours.reset(seed=3)[0] == theirs.reset(seed=3)[0]).all()
    for action in np.random.default_rng(0).uniform(-1, 1, (30, *ours.action_space.shape)):
        assert data_equivalence(ours.step(action)[:4], theirs.step(action)[:4], exact=True)
        assert ours.get_attr("domain") == theirs.get_attr("domain")
    for padded, own in zip(ours.get_state(), theirs.call("get_state"), strict=True):
        assert (padded[: len(own)] == own).all() and not padded[len(own) :].any()


@pytest.mark.parametrize("steps", [2, 6, 11])
def test_a_saved_state_holds_the_queue_and_the_step_count(steps):
    keywords = EVENTFUL | {"domain": {"action_delay": 3}}
    env, other = make("Hopper", **keywords), make("Hopper", **keywords)
    trajectory(env, steps), trajectory(other, 7)
    other.unwrapped.set_state(env.unwrapped.get_state())
    twin = copy.deepcopy(env)
    expected = carry_on(env, 12)
    assert (carry_on(other, 12) == expected).all() and (carry_on(twin, 12) == expected).all()
    with pytest.raises(InputError, match="same body"):
        make("Hopper").unwrapped.set_state(env.unwrapped.get_state())


def test_todays_parameters_are_all_that_a_plain_body_shows():
    names = "thigh_damping", "leg_damping", "foot_damping", "friction", "mass_scale"
    assert (
        dadp_bench.task_info("Hopper").parameters == names == tuple(make("Hopper").unwrapped.domain)
    )


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"changes": {5: {"thigh_length": 0.3}}}, "cannot change within an episode"),
        ({"changes": {1000: {"friction": 1}}}, "horizon"),
        ({"changes": {2.5: {"friction": 1}}}, "whole step"),
        ({"domain": {"friction": (2, 1)}}, "reversed"),
        ({"domain": {"action_delay": 1.5}}, "whole number"),
        ({"domain": {"action_delay": -1}}, "from 0"),
        ({"domains": []}, "at least one"),
        ({"domains": [0, 25]}, "from 0 to 24"),
        ({"domains": [0], "domain": 0}, "not both"),
    ],
)
def test_bad_bodies_are_refused_by_both(keywords, cause):
    for build in (gym.make, gym.make_vec):
        with pytest.raises(InputError, match=cause):
            build("DADP-Walker2d-IID-v0", **keywords)
