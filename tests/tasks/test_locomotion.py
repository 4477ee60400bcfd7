"""HalfCheetah, Hopper and Ant: against the stock tasks, and their own parameters."""

import gymnasium as gym
import mujoco
import numpy as np
import pytest

from dadp_bench import get_task

STOCK_CHEETAH = {
    "back_leg_mass": 1.5,
    "torso_length": 1.0,
    "head_length": 0.15,
    "front_thigh_length": 0.133,
    "front_shin_length": 0.106,
    "front_foot_length": 0.07,
}
STOCK_HOPPER = {"thigh_damping": 1, "leg_damping": 1, "foot_damping": 1, "friction": 2}


def body(task, **parameters):
    return gym.make(f"DADP-{task}-IID-v0", domain=parameters).unwrapped


@pytest.mark.filterwarnings("ignore:.*settotalmass")
@pytest.mark.parametrize(
    ("task", "parameters", "reward_gap"),
    # Ant-v5 reads its speed and contact forces one physics step apart from ours.
    [("Hopper", STOCK_HOPPER, 1e-6), ("HalfCheetah", STOCK_CHEETAH, 1e-6), ("Ant", {}, 0.03)],
)
def test_stock_parameters_give_the_stock_task(task, parameters, reward_gap):
    ours, stock = body(task, **parameters), gym.make(f"{task}-v5").unwrapped
    for field in ("body_pos", "geom_pos", "geom_size"):  # HalfCheetah's links are laid end to end.
        np.testing.assert_allclose(
            getattr(ours.model, field), getattr(stock.model, field), atol=0.025
        )
    for field in ("body_pos", "geom_pos", "body_mass", "body_inertia", "body_ipos", "body_iquat"):
        getattr(stock.model, field)[:] = getattr(ours.model, field)
    stock.model.opt.disableflags = ours.model.opt.disableflags
    mujoco.mj_setConst(stock.model, stock.data)
    ours.reset(seed=0)
    stock.set_state(ours.data.qpos, ours.data.qvel)
    rewards = []
    for action in np.random.default_rng(0).uniform(-0.2, 0.2, (30, *ours.action_space.shape)):
        (found, reward, fell, *_), (expected, *stock_outcome) = (
            ours.step(action),
            stock.step(action),
        )
        np.testing.assert_allclose(
            found.clip(-10, 10), expected[: len(found)].clip(-10, 10), atol=1e-4
        )
        assert fell == stock_outcome[1]
        rewards.append((reward, stock_outcome[0]))
    assert ours.data.qpos[ours.task.hidden_positions] < ours.model.qpos0[ours.task.hidden_positions]
    np.testing.assert_allclose(*np.transpose(rewards), atol=reward_gap)


def test_the_cheetahs_mass_is_not_rescaled_to_a_fixed_total():
    light, heavy = (body("HalfCheetah", back_leg_mass=mass).model for mass in (3, 6))
    assert heavy.body_mass.sum() - light.body_mass.sum() == pytest.approx(9)
    assert heavy.body("torso").mass == pytest.approx(6.36)


@pytest.mark.parametrize("task", ["HalfCheetah", "Hopper"])
def test_training_levels_are_balanced(task):
    for name in get_task(task).ranges:
        values = [domain.parameters[name] for domain in get_task(task).splits["IID"].domains]
        assert sorted(np.unique(values, return_counts=True)[1]) == [8, 8, 9]


def test_an_ants_capsules_grow_with_their_leg_alone():
    stock, grown = body("Ant").model, body("Ant", leg1_scale=1.5).model
    growth = {
        stock.geom(index).name: grown.geom_size[index, 1] / stock.geom_size[index, 1]
        for index in np.flatnonzero(grown.geom_size[:, 1] != stock.geom_size[:, 1])
    }
    assert growth == pytest.approx({"aux_1_geom": 1.5, "left_leg_geom": 1.5})
    assert grown.body("aux_1").pos == pytest.approx([0.3, 0.3, 0])


def test_an_ant_pays_for_contact_forces():
    env = body("Ant")
    env.reset(seed=0)
    rewards = [env.step(np.zeros(8))[1] for _ in range(200)]
    assert 0.98 < rewards[-1] < 0.999  # At rest, the alive bonus less the contact cost.


def test_no_ant_is_thrown_out_of_its_episode_by_the_reset():
    domains = get_task("Ant").scored * 2
    env = gym.make_vec("DADP-Ant-IID-v0", len(domains), domain=[one.parameters for one in domains])
    env.reset(seed=0)
    falls = sum(env.step(np.zeros(env.action_space.shape))[2].sum() for _ in range(20))
    assert falls <= 0.02 * len(domains)
