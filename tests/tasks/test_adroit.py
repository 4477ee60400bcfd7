"""Door and Relocate: against gymnasium-robotics' physics, and ODRL's fingers and rewards."""

import gymnasium as gym
import mujoco
import numpy as np
import pytest

from support import python


def hand(task, scale=1.0):
    env = gym.make(f"DADP-{task}-IID-v0", domain={"finger_scale": scale}).unwrapped
    env.reset(seed=0)
    return env


def reaching(env, steps=60):
    """Noisy actions that drive the hand into the door, or onto the table."""
    actions = np.random.default_rng(0).uniform(-0.3, 0.3, (steps, *env.action_space.shape))
    actions[:, :3] += (0.3, 0, 0) if env.task.name == "Door" else (0, -0.7, -0.1)
    actions[:, 3] += 0 if env.task.name == "Door" else 0.25
    return actions


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("task", ["Door", "Relocate"])
def test_the_stock_hand_has_the_stock_physics_and_observation(task):
    ours = hand(task)
    stock = gym.make(ours.task.stock_id).unwrapped
    stock.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_WARMSTART
    if task == "Relocate":
        stock.model.geom("sphere").solref = [0.01, 1]
    np.testing.assert_allclose(ours.reset(seed=3)[0], stock.reset(seed=3)[0], atol=1e-6)
    touches = 0
    for action in reaching(ours):
        observation, reward, *_ = ours.step(action)
        expected, stock_reward, *_ = stock.step(action)
        np.testing.assert_allclose(observation, expected, atol=2e-3)
        # Upstream adds the palm's distance from the object, where ODRL subtracts it.
        reach = np.linalg.norm(expected[35:38] if task == "Door" else expected[30:33])
        assert reward == pytest.approx(stock_reward - 0.2 * reach, abs=1e-3)
        names = [
            ours.model.geom(geom).name
            for geom in ours.data.contact.geom[ours.data.contact.dim > 1].ravel()
        ]
        touches += any(name.startswith("C_") for name in names)
    assert touches > 5


@pytest.mark.parametrize("task", ["Door", "Relocate"])
def test_fingers_shrink_but_the_thumb_radii_and_masses_stay(task):
    stock, small = hand(task).model, hand(task, 0.125).model
    assert small.body("lfdistal").pos[2] == pytest.approx(0.003125)
    assert small.body("lfknuckle").pos[2] == pytest.approx(0.044 / 8)
    assert small.geom("C_ffproximal").size[:2] == pytest.approx([0.01, 0.0225 / 8])
    assert small.geom("C_ffproximal").rbound == pytest.approx(0.01 + 0.0225 / 8)
    assert (small.geom("C_thdistal").size == stock.geom("C_thdistal").size).all()
    assert (small.body_mass == stock.body_mass).all() and (
        small.body_inertia == stock.body_inertia
    ).all()


def put_ball(env, place):
    state = env.get_state()
    state[30:33] = place - env.model.body("Object").pos
    env.set_state(state)


@pytest.mark.parametrize("scale", [0.125, 0.5])
def test_shrunk_fingers_still_collide_and_a_touch_can_be_restored(scale):
    env, twin = hand("Relocate", scale), hand("Relocate", scale)
    put_ball(env, env.data.geom("C_mfdistal").xpos + np.array([0, 0.04, 0]))
    assert env.model.geom("C_mfdistal").id in env.data.contact.geom
    env.step(np.zeros(30))
    twin.reset(seed=5)
    twin.set_state(env.get_state())
    for action in reaching(env, 10):
        assert (env.step(action)[0] == twin.step(action)[0]).all()


def reward_now(env):
    return env.task.outcome(env.data, env.data.qpos, np.zeros(env.action_space.shape), {})[0]


def test_relocate_rewards_nearness_lifting_and_the_target():
    env = hand("Relocate")
    palm, target = (env.data.site(name).xpos.copy() for name in ("S_grasp", "target"))
    for place in ([0, -0.1, 0.035], [0, 0.3, 0.035]):
        put_ball(env, np.array(place))
        assert reward_now(env) == pytest.approx(-0.1 * np.linalg.norm(palm - place))
    for miss, bonus in ((0.2, 0), (0.07, 10), (0.03, 30)):
        ball = target + np.array([miss, 0, 0])
        put_ball(env, ball)
        distances = (
            0.1 * np.linalg.norm(palm - ball) + 0.5 * np.linalg.norm(palm - target) + 0.5 * miss
        )
        assert reward_now(env) == pytest.approx(1 + bonus - distances)
        assert env.task.at_goal(env.data) == (bonus > 0)


@pytest.mark.parametrize(("angle", "bonus"), [(0.1, 0), (0.5, 2), (1.2, 10), (1.4, 20)])
def test_door_rewards_nearness_and_opening(angle, bonus):
    env = hand("Door")
    state = env.get_state()
    state[env.model.joint("door_hinge").qposadr] = angle
    env.set_state(state)
    reach = np.linalg.norm(env.data.site("S_grasp").xpos - env.data.site("S_handle").xpos)
    assert reward_now(env) == pytest.approx(bonus - 0.1 * reach - 0.1 * (angle - 1.57) ** 2)
    assert env.task.observe(env.data)[-1] == (1 if angle > 1 else -1)
    assert env.task.at_goal(env.data) == (bonus == 20)


def test_the_latch_holds_the_door_until_it_is_turned():
    def opening(latch):
        env = hand("Door")
        for _ in range(100):
            env.data.joint("latch").qpos, env.data.joint("door_hinge").qfrc_applied = latch, 10
            env.step(-np.eye(28)[0])
        return env.data.joint("door_hinge").qpos[0]

    assert opening(0.0) < 0.2 and opening(1.7) > 0.6


def test_gymnasium_robotics_is_never_imported():
    code = "import sys, gymnasium as g; g.make('dadp_bench:DADP-Door-IID-v0'); print(*sys.modules)"
    assert "gymnasium_robotics" not in python(code).split()
