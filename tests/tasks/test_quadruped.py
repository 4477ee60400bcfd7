"""The suite `quadruped`: its robots, faults, scale, teacher and data."""

from collections import Counter

import gymnasium as gym
import minari
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import dadp_bench
from dadp_bench import InputError, get_task
from dadp_bench.analysis.settings import Setting
from dadp_bench.core.suite import QUADRUPED
from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.catalog import Plan
from dadp_bench.datasets.verify import dataset_problems
from dadp_bench.experts.measure import outcomes
from dadp_bench.experts.policy import expert_of
from dadp_bench.kit import Arena
from dadp_bench.protocol.fresh import fresh_bodies
from dadp_bench.tasks.quadruped import unitree
from support import make, trajectory

DAMAGED, REWIRED = QUADRUPED.tasks
each_task = pytest.mark.parametrize("name", QUADRUPED.tasks)
signs = st.lists(st.sampled_from([-1, 1]), min_size=12, max_size=12)
orders = st.permutations(range(12))


def wired(order, signs):
    body = {f"cable{at + 1}": source + 1 for at, source in enumerate(order)}
    return body | {f"motor{at + 1}": sign for at, sign in enumerate(signs)}


def damage_of(body):
    ((_, shifts),) = body.changes
    return tuple((name.rstrip("0123456789"), value) for name, value in shifts)


@each_task
def test_the_splits_have_their_sizes_and_share_no_robot(name):
    task = get_task(name)
    sizes = {split: len(own.domains) for split, own in task.splits.items()}
    assert sizes == {"IID": 250, "Val": 25, "OOD": 50, "Extrap": 50, "Real": 30, "Random": 0}
    shapes = [body.values[:11] for body in task.scored if body.split != "Real"]
    assert len(set(shapes)) == 375
    assert not {body.values[:11] for body in task.splits["Real"].domains} & set(shapes)


@each_task
def test_only_extrap_and_the_three_large_real_robots_leave_the_ranges(name):
    task = get_task(name)
    outside = [body for body in task.scored if not task.has_in_range(dict(body.settings))]
    real = {unitree.robot_of(body.index) for body in outside if body.split == "Real"}
    assert real == {"Aliengo", "A2", "B2"}
    assert {body.split for body in outside} == {"Extrap", "Real"}


def test_a_real_robot_has_its_published_mass_and_torques():
    model = make(DAMAGED, "Real", domain=6).unwrapped.model  # The Go2.
    assert model.body_mass.sum() == pytest.approx(6.921 + 4 * (0.678 + 1.152 + 0.241))
    assert model.actuator_forcerange[:3, 1].tolist() == [23.7, 23.7, 45.43]


def test_training_damages_one_motor_early_and_extrap_damages_more():
    task = get_task(DAMAGED)
    for bodies in (task.training.domains, task.splits["OOD"].domains, fresh_bodies(task, 3)):
        kinds = Counter(map(damage_of, bodies))
        assert set(kinds) == {(("motor", 0),), (("locked", 1),), (("motor", -1),)}
        assert all(20 <= body.changes[0][0] <= 80 for body in bodies)
    assert len({body.changes[0][1] for body in task.training.domains}) == 36
    unseen = Counter((len(own), own[0][0]) for own in map(damage_of, task.splits["Extrap"].domains))
    assert unseen == {(2, "motor"): 17, (3, "motor"): 17, (2, "cable"): 16}


def test_cables_cross_between_legs_in_extrap_alone():
    for body in get_task(REWIRED).scored:
        assert sorted(body.wiring.sources) == list(range(12))
        crossed = (body.wiring.sources // 3 != np.arange(12) // 3).sum()
        assert crossed == (2 if body.split == "Extrap" else 0)


def test_damage_shows_from_its_step_and_no_sooner():
    body = get_task(DAMAGED).training.domains[0]
    step = body.changes[0][0]
    damaged, healthy = (trajectory(make(DAMAGED, domain=one), 90) for one in (0, body.parameters))
    assert np.array_equal(damaged[:step], healthy[:step])
    assert not np.allclose(damaged[step], healthy[step])


@given(orders, signs)
def test_each_motor_gets_its_cables_action_times_its_own_sign(order, signs):
    action, reached = np.linspace(-0.9, 0.9, 12), []
    for body, given_action in ((wired(order, signs), action), ({}, action[order] * signs)):
        env = make(DAMAGED, domain=body)
        env.reset(seed=0)
        reached.append(env.step(given_action)[0])
    assert np.array_equal(*reached)


@given(orders, signs)
def test_the_teacher_undoes_any_wiring_exactly(order, signs):
    teacher, observation = expert_of(get_task(REWIRED)), make(REWIRED).reset(seed=0)[0][None]
    teacher.reset(3, 0)
    teacher.reveal_body(2, wired(order, signs))
    teacher.keep_slots(np.array([False, False, True]))
    acted = teacher.act(observation, np.zeros(1), np.ones(1, bool))
    assert np.array_equal(acted[:, order] * signs, teacher.actions_for({}, observation))
    np.testing.assert_allclose(
        teacher.actions_for(wired(order, signs), observation), acted, 0, 1e-6
    )


def test_a_cable_that_does_not_exist_is_refused():
    with pytest.raises(InputError, match=r"no cable13\. Use cable1 to cable12"):
        make(REWIRED, domain={"cable13": 1})
    with pytest.raises(InputError, match="whole number from 1 to 12"):
        make(REWIRED, domain={"cable1": 0})


def test_perfect_tracking_earns_one_and_the_velocity_is_the_trunks_own():
    env = make(DAMAGED).unwrapped
    env.reset(seed=0)
    forwards, sideways, turn = env.data.userdata
    env.data.qpos[3:7] = np.sqrt(0.5), 0, 0, np.sqrt(0.5)  # It faces along y.
    for velocity, is_perfect in (((-sideways, forwards), True), ((forwards, sideways), False)):
        env.data.qvel[:6] = *velocity, 0, 0, 0, turn
        mujoco.mj_forward(env.model, env.data)
        lengths = {name: np.array(value) for name, value in env.domain.items()}
        reward, fell = env.task.outcome(env.data, None, None, lengths)
        assert (reward == pytest.approx(1)) == is_perfect
        assert not fell


@each_task
def test_random_actions_score_about_0(name):
    task = get_task(name)
    returns, _ = outcomes(dadp_bench.make_agent("random", name), task.training.domains, 1, "test")
    assert abs(task.bounds("IID", 0).normalized(returns.mean())) < 0.5
    assert task.bounds("Real", 29).normalized(task.horizon) == 100


@each_task
@pytest.mark.filterwarnings("ignore:.*infinity")
def test_a_slot_equals_a_single_environment_bit_for_bit(name):
    check_env(make(name, "Random").unwrapped, skip_render_check=True)
    envs, single = gym.make_vec(f"DADP-{name}-Extrap-v0", 3), make(name, "Extrap")
    assert np.array_equal(envs.reset(seed=4)[0][2], single.reset(seed=6)[0])
    for actions in np.random.default_rng(0).uniform(-0.1, 0.1, (85, 3, 12)):
        (many, rewards, *_), (one, reward, fell, *_) = envs.step(actions), single.step(actions[2])
        assert np.array_equal(many[2], one)
        assert rewards[2] == reward
        if fell:
            break


@each_task
def test_the_teacher_tracks_on_unseen_robots(name):
    bodies = get_task(name).splits["Val"].domains[:12]
    returns, _ = outcomes(expert_of(get_task(name)), bodies, 1, "test")
    assert np.median(returns) > 360


def test_the_arena_says_when_a_body_changes_and_can_undo_wirings():
    arena = Arena(DAMAGED, 8, 0, plain_wiring=True)
    told = [arena.bodies]
    for _ in range(85):
        arena.step(np.zeros((8, 12)))
        differing = [at for at in range(8) if arena.bodies[at] != told[-1][at]]
        assert set(differing) <= set(arena.renewed)
        told.append(arena.bodies)
    strengths = {body[f"motor{at}"] for now in told for body in now for at in range(1, 13)}
    assert strengths == {0, 1}


def test_a_profile_keeps_a_bodys_damage_and_its_signs():
    damaged, rewired = (get_task(name).training.domains[0] for name in QUADRUPED.tasks)
    assert Setting("push", ("push",), 1).on(damaged, 0).changes == damaged.changes
    reversed_motor = f"motor{rewired.wiring.signs.argmin() + 1}"
    weakened = Setting("one motor", (reversed_motor,), 0.5).on(rewired, 0)
    assert weakened.parameters[reversed_motor] == -0.5


@each_task
@pytest.mark.slow
def test_recovery_data_replays_and_its_driver_errs(name, store):
    task = get_task(name)
    plan = Plan(
        id="mine/quadruped-v0",
        task=task,
        episodes=1,
        mistakes=task.card.datasets.recovery.mistakes,
        custom=task.training.domains[:3],
    )
    build_dataset(plan, progress=False)
    assert not dataset_problems(plan.id, progress=False)
    for episode, body in zip(minari.load_dataset(plan.id), plan.custom, strict=True):
        wrong = abs(episode.actions - episode.infos["expert_action"][:-1]).max(axis=1) > 1e-4
        assert wrong[0]
        assert 0 < wrong.mean() < 0.7
        assert all(wrong[step] for step, _ in body.changes)
