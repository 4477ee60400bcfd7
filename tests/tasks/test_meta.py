"""The suite `meta`: its rewards and physics against Gymnasium's, its splits and its experts."""

from dataclasses import replace

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

import dadp_bench
from dadp_bench import get_task
from dadp_bench.core.references import Reference
from dadp_bench.core.suite import META
from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.catalog import main_dataset, plans_of
from dadp_bench.datasets.verify import dataset_problems
from dadp_bench.experts.policy import shipped_weights
from dadp_bench.experts.sac_training import SacTraining, known_bodies
from dadp_bench.experts.trainer import trainer_of
from dadp_bench.experts.weights import read_stack, write_stack
from dadp_bench.plumbing.errors import UnsoundBodyError
from support import evaluate, make

each_task = pytest.mark.parametrize("name", META.tasks)
TARGETS = {
    "CheetahVel": -50,
    "CheetahDir": 1000,
    "AntDir": 600,
    "HopperParam": 450,
    "WalkerParam": 500,
}
"""For the mean return of the experts on IID."""
UNDER_THE_FLOOR = {"HopperParam": ["IID-2", "IID-28"], "AntDir": ["IID-5", "OOD-3"]}
"""The manual calls these references weak."""


def beside_stock(ours, stock, steps=15):
    """Yields the action, our step and the stock task's, from the same state each time."""
    ours, stock, rng = ours.unwrapped, stock.unwrapped, np.random.default_rng(0)
    stock.model.opt.disableflags = ours.model.opt.disableflags
    ours.reset(seed=0)
    for action in rng.uniform(-1, 1, (steps, *ours.action_space.shape)):
        stock.set_state(*np.split(ours.get_state(), [stock.model.nq]))
        own, theirs = ours.step(action), stock.step(action)
        np.testing.assert_allclose(ours.data.qpos, stock.data.qpos, atol=1e-6)
        yield action, own, theirs


def optimal_return(goal):
    """Each axis closes by a whole stride at every step."""
    return -sum(np.hypot(*np.maximum(np.abs(goal) - 0.1 * step, 0)) for step in range(1, 21))


@each_task
def test_the_splits_are_disjoint_and_inside_the_ranges(name):
    task = get_task(name)
    counts = [len(split.domains) for split in task.splits.values()]
    distinct = len({domain.values for domain in task.scored})
    assert (counts, distinct) == (
        ([2, 2, 2, 0], 2) if name == "CheetahDir" else ([45, 5, 15, 0], 65)
    )
    for domain in task.scored:
        assert all(
            low <= domain.parameters[key] <= high for key, (low, high) in task.ranges.items()
        )


@each_task
@pytest.mark.filterwarnings("ignore:.*infinity")
def test_no_episode_ends_early_and_both_environments_agree(name):
    check_env(make(name).unwrapped, skip_render_check=True)
    single, many = make(name, "Random"), gym.make_vec(f"DADP-{name}-Random-v0", 2)
    single.reset(seed=1), many.reset(seed=0)
    horizon = 20 if name == "PointRobot" else 200
    actions = np.random.default_rng(0).uniform(-1, 1, (horizon, *many.action_space.shape))
    for step, action in enumerate(actions, 1):
        own, batch = single.step(action[1]), many.step(action)
        np.testing.assert_array_equal(np.hstack(own[:2]), np.append(batch[0][1], batch[1][1]))
        assert own[2:4] == (False, step == horizon)


@pytest.mark.parametrize("name", [one for one in META.tasks if one != "PointRobot"])
def test_motors_far_too_strong_for_the_simulator_are_refused(name):
    with pytest.raises(UnsoundBodyError, match="outside its sound range"):
        make(name, domain={"motor_strength": 20})


@pytest.mark.parametrize("name", ["PointRobot", "CheetahVel", "CheetahDir", "AntDir"])
def test_a_goal_shows_in_the_reward_alone(name):
    envs = gym.make_vec(f"DADP-{name}-IID-v0", 2, domain=[0, 1])
    envs.reset(seed=[1, 1])
    observations, rewards, *_ = envs.step(np.full(envs.action_space.shape, 0.5))
    assert np.array_equal(*observations) and rewards[0] != rewards[1]


@given(goal=st.tuples(st.floats(-1, 1), st.floats(-1, 1)))
def test_the_point_that_heads_for_its_goal_earns_the_optimum(goal):
    env = make("PointRobot", domain=dict(zip(("goal_x", "goal_y"), goal, strict=True)))
    place, total = env.reset(seed=0)[0], 0
    for _ in range(20):
        place, reward, *_ = env.step(10 * (np.array(goal) - place))  # The action is clipped.
        total += reward
    assert total == pytest.approx(optimal_return(goal), abs=1e-4)


def test_the_point_is_drawn_where_it_is():
    env = make("PointRobot", domain={"goal_y": 1}, render_mode="rgb_array", width=100, height=100)
    env.reset(seed=0)
    for _ in range(10):
        env.step([-1, 0])
    frame = env.render()
    assert frame[50, 10].argmax() == 2 and frame[10, 50].argmax() == 1  # blue, and green
    assert frame[50, 90].min() == frame[90, 50].min() == 255


@pytest.mark.filterwarnings("ignore:.*settotalmass")
@pytest.mark.parametrize(
    ("name", "goal", "pay"),
    [
        ("CheetahVel", {"goal_speed": 2}, lambda speed: -abs(speed - 2)),
        ("CheetahDir", {"direction": -1}, lambda speed: -speed),
    ],
)
def test_the_cheetah_is_the_stock_one(name, goal, pay):
    stock = gym.make("HalfCheetah-v5").unwrapped
    for action, own, theirs in beside_stock(make(name, domain=goal), stock):
        mujoco.mj_kinematics(stock.model, stock.data)
        np.testing.assert_allclose(own[0], [*theirs[0], *stock.data.body("torso").xpos], atol=1e-4)
        expected = pay(theirs[4]["x_velocity"]) - 0.05 * action @ action
        assert own[1] == pytest.approx(expected, abs=1e-5)


@given(heading=st.floats(0, 6.28))
def test_the_ant_is_paid_along_its_heading(heading):
    ours, plain = make("AntDir", domain={"heading": heading}).unwrapped, make("Ant", domain={})
    ours.reset(seed=0), plain.reset(seed=0)
    before, action = ours.get_state()[:2], np.linspace(-1, 1, 8)
    own, theirs = ours.step(action), plain.step(action)
    x, y = (ours.get_state()[:2] - before) / 0.05
    np.testing.assert_array_equal(own[0], theirs[0])
    assert own[1] == pytest.approx(theirs[1] - x + x * np.cos(heading) + y * np.sin(heading))


@pytest.mark.parametrize(
    ("name", "stock_id", "options"),
    [
        ("HopperParam", "Hopper-v5", {}),
        ("WalkerParam", "Walker2d-v5", {"xml_file": "walker2d.xml", "frame_skip": 5}),
    ],
)
def test_factors_act_as_if_the_stock_model_were_scaled(name, stock_id, options):
    ours, stock = make(name, domain=0), gym.make(stock_id, **options).unwrapped
    factors, model = ours.unwrapped.domain, stock.model
    for link, mass in get_task(name).masses.items():
        model.body(link).inertia *= mass / model.body(link).mass * factors[f"{link}_inertia"]
        model.body(link).mass = mass * factors[f"{link}_mass"]
        model.geom(f"{link}_geom").friction *= factors[f"{link}_friction"]
        if link != "torso":
            model.joint(f"{link}_joint").damping *= factors[f"{link}_damping"]
    model.geom("floor").friction *= factors["floor_friction"]
    model.opt.timestep = 0.004
    mujoco.mj_setConst(model, stock.data)
    for action, own, theirs in beside_stock(ours, stock, 120):  # It falls, and lies on the floor.
        np.testing.assert_allclose(own[0], theirs[0], atol=1e-3)
        expected = theirs[4]["x_velocity"] + 1 - 0.001 * action @ action
        assert own[1] == pytest.approx(expected, abs=1e-4)
    assert own[0][0] < 0.7


@pytest.mark.parametrize("name", TARGETS)
def test_the_experts_meet_their_targets(name):
    task = get_task(name)
    assert np.mean([row.expert for row in task.references["IID"]]) >= TARGETS[name]
    floor = trainer_of(task).recipe().floor
    stuck = [one.name for one in task.scored if task.reference(one).expert < floor]
    assert stuck == UNDER_THE_FLOOR.get(name, [])
    for agent, expected in (("random", 0), ("expert", 100)):
        result = evaluate(agent, task=name, splits="Val", seed=123)
        assert result.scores[0].normalized == pytest.approx(expected, abs=15)
        dadp_bench.verify_result(result)


def test_the_points_experts_are_within_5_percent_of_the_optimum():
    task = get_task("PointRobot")
    best = np.mean([optimal_return([*one.parameters.values()]) for one in task.training.domains])
    assert 1.05 * best <= np.mean([row.expert for row in task.references["IID"]]) <= best


@pytest.mark.slow
def test_data_comes_in_three_qualities_and_only_the_experts_is_labelled(store):
    task, scores = get_task("PointRobot"), {}
    plans = {plan.kind: plan for plan in plans_of(task).values()}
    assert list(plans) == ["expert", "mini", "medium", "mixed", "recovery"]
    assert main_dataset(task) == plans["medium"].id
    for kind in ("expert", "medium", "mixed"):
        plan = replace(plans[kind], id=f"mine/pointrobot/{kind}-v0", episodes=10)
        build_dataset(plan, progress=False)
        assert dataset_problems(plan.id, progress=False) == []
        data = dadp_bench.load_dataset(plan.id, progress=False)
        assert (data.expert_actions is not None) == (kind == "expert")
        returns = data.rewards.reshape(45, 10, 20).sum(axis=2)
        scores[kind] = np.mean(
            list(map(Reference.normalized, task.references["IID"], returns, strict=True)), 0
        )
    assert scores["expert"].mean() > 85 and 40 < scores["medium"].mean() < 60
    np.testing.assert_allclose(
        scores["mixed"], [*scores["medium"][:7], *scores["expert"][7:]], atol=12
    )


@pytest.mark.slow
def test_a_family_learns_from_draws_and_never_from_a_test_task(tmp_path):
    trainer = trainer_of(task := get_task("PointRobot"))
    stage = trainer.recipe().family[0].model_copy(update={"steps": 120, "slots": 8})
    recipe = trainer.recipe().model_copy(update={"family": [stage], "floor": -1000})
    pipeline = trainer.pipeline(recipe, tmp_path)
    pipeline.train_family(0)
    rows = load_file(tmp_path / "family-0.safetensors")["replay"]
    bodies = [known_bodies(task, recipe.family_draws)[int(at)] for at in rows[:, -1]]
    assert len({*bodies}) > 40 and not {one.values for one in bodies} & task.held_out
    # A row that spans one step shows the distance to the goal that it is labelled with.
    single = np.isclose(rows[:, 5], stage.discount)
    goals = np.array([[*one.parameters.values()] for one in bodies])
    assert single.sum() >= 40
    distances = np.linalg.norm(rows[:, 6:8] - goals, axis=1)
    np.testing.assert_allclose(rows[single, 4], -0.1 * distances[single], atol=1e-5)

    pipeline.train_specialist(0)
    assert not list(tmp_path.glob("*round*")), "the family passed, so no round was needed"
    assert len(list(tmp_path.glob("early/*"))) == 2


@pytest.mark.parametrize("ends", [True, False])
def test_a_stage_may_end_episodes_at_a_fall_that_the_task_lets_pass(ends, tmp_path):
    trainer = trainer_of(get_task("WalkerParam"))
    stage = (
        trainer.recipe()
        .family[0]
        .model_copy(update={"steps": 80, "slots": 2, "ends_at_fall": ends})
    )
    run = SacTraining(trainer, [0], stage, tmp_path / "run.safetensors", None)
    list(run.steps())
    rows = run.replay.oldest_first()
    assert (
        bool(run.recent) == ends != trainer.fallen(rows).any()
    )  # A row starts with its observation.


def test_a_stack_stores_each_distinct_layer_once(tmp_path):
    weights = {
        name: array.copy() for name, array in shipped_weights(get_task("PointRobot")).items()
    }
    weights["weight1"][7] += 1
    write_stack(tmp_path / "stack.safetensors", weights)
    assert len(load_file(tmp_path / "stack.safetensors")["weight1"]) == 2
    np.testing.assert_equal(read_stack(tmp_path / "stack.safetensors"), weights)
