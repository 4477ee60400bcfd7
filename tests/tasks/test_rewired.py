"""The suite `rewired`: its wirings, its exact expert, and its `recovery` data."""

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dadp_bench
from dadp_bench import InputError, get_task
from dadp_bench.core.suite import REWIRED
from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.catalog import Plan, plans_of
from dadp_bench.datasets.verify import dataset_problems
from dadp_bench.experts.policy import expert_of
from support import make

each_task = pytest.mark.parametrize("name", REWIRED.tasks)


def wirings(domains):
    return [tuple(dict(domain.settings).values()) for domain in domains]


@each_task
def test_the_splits_are_disjoint_and_balanced(name):
    splits = get_task(name).splits
    own = [wirings(splits[split].domains) for split in ("IID", "Val", "OOD")]
    assert list(map(len, own)) == [25, 5, 15] and len({*own[0], *own[1], *own[2]}) == 45
    assert all((abs(np.sum(one, axis=0)) == 1).all() for one in own)
    switches = splits["Switch"].domains
    assert [one.values for one in switches] == [one.values for one in splits["OOD"].domains]
    assert (np.not_equal(wirings(switches), own[2]).sum(axis=1) == 1).all()
    assert not {*wirings(switches)} & {*own[0], *own[1]}
    assert len({one.switch.values[0][0] for one in switches}) == get_task(name).action_size


@each_task
@given(bits=st.integers(0, 255))
def test_the_expert_undoes_any_wiring_exactly(name, bits):
    task, lender = get_task(name), get_task(name).lender()
    wiring = {one.name: 1 - 2 * (bits >> at & 1) for at, one in enumerate(task.parameters)}
    paths = []
    for own, domain, body in (
        (task, wiring, wiring),
        (lender.task, lender.index, lender.parameters),
    ):
        env, expert = make(own.name, domain=domain), expert_of(own)
        observation, rewards = env.reset(seed=3)[0], []
        for _ in range(5):
            observation, reward, *_ = env.step(expert.actions_for(body, observation[None])[0])
            rewards.append(reward)
        paths.append([*observation, *rewards])
    assert paths[0] == paths[1]


@each_task
def test_a_wiring_hides_until_a_motor_acts(name):
    size, ends = get_task(name).action_size, []
    envs = gym.make_vec(f"DADP-{name}-IID-v0", 2, domain=[0, 24])
    for action in (0, 0.5):
        envs.reset(seed=[1, 1])
        ends.append(envs.step(np.full((2, size), action))[0])
    assert np.array_equal(*ends[0]) and not np.allclose(*ends[1])


@each_task
def test_every_wiring_has_the_lenders_references(name):
    task, lender = get_task(name), get_task(name).lender()
    assert {*map(task.reference, task.scored)} == {lender.task.reference(lender)}


def test_a_drawn_polarity_is_one_or_minus_one_and_random_spares_the_held_out_wirings():
    with pytest.raises(InputError, match="from -1 to 1, not 2"):
        make("Walker2dRewired", domain={"motor2": 2})
    env, drawn = make("Walker2dRewired", "Random"), []
    for seed in range(60):
        env.reset(seed=seed)
        drawn.append(tuple(env.unwrapped.domain.values()))
    assert set(np.ravel(drawn)) == {-1, 1} and len(set(drawn)) > 10
    splits = get_task("Walker2dRewired").splits
    assert not {*drawn} & {
        *wirings(one for name in ("Val", "OOD", "Switch") for one in splits[name].domains)
    }


def test_nearest_knows_only_the_training_wirings():
    task, observation = get_task("Walker2dRewired"), np.ones((1, 17), np.float32)
    nearest, expert = (dadp_bench.make_agent(one, task.name) for one in ("nearest", "expert"))
    for split, right in (("IID", True), ("OOD", False)):
        body = task.splits[split].domains[3].parameters
        actions = (one.actions_for(body, observation) for one in (nearest, expert))
        assert np.array_equal(*actions) == right


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_recovery_data_has_mistakes_and_the_right_actions(tmp_path):
    task = get_task("Walker2dRewired")
    mistakes = plans_of(task)["dadp/walker2drewired/recovery-v0"].mistakes
    plan = Plan(id="mine/walker2drewired/few-v0", task=task, episodes=1, mistakes=mistakes)
    build_dataset(plan, progress=False)
    data = dadp_bench.load_dataset(plan.id, progress=False)
    assert not dataset_problems(plan.id, progress=False) and data.has_mistakes
    assert data.domain_parameters == [one.parameters for one in task.training.domains]
    np.testing.assert_array_equal(abs(data.actions), abs(data.expert_actions))
    wrong = data.actions != data.expert_actions
    assert 0.35 < wrong[data.boundaries[:-1]].mean() < 0.65  # The first guess tells nothing.
    assert 0.02 < wrong.mean() < 0.3

    for given_setting, clean in (({}, True), ({"clean_actions": False}, False)):
        settings = {"training.updates": 1, "width": 8} | given_setting
        out = dadp_bench.train("bc", out=tmp_path / str(clean), dataset=plan.id, settings=settings)
        assert dadp_bench.load_checkpoint(out, "bc", task.name)[0].config["clean_actions"] == clean
