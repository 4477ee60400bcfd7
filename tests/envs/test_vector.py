"""The native vector environment against Gymnasium's loop over single ones."""

import os
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode

from dadp_bench import TASKS, InputError
from dadp_bench.envs.vector import DomainVectorEnv
from support import python

ID = "DADP-Walker2d-IID-v0"


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("split", "mode", "threads"),
    [
        ("IID", "NextStep", 1),
        ("Random", "NextStep", 2),
        ("OOD", "SameStep", 3),
        ("IID", "Disabled", 2),
    ],
)
def test_episodes_equal_the_single_environments_bit_for_bit(task, split, mode, threads):
    name, mode = f"DADP-{task}-{split}-v0", AutoresetMode(mode)
    ours = gym.make_vec(name, 5, max_episode_steps=22, autoreset_mode=mode, num_threads=threads)
    singles = [lambda: gym.make(name, max_episode_steps=22)] * 5
    theirs = gym.vector.SyncVectorEnv(singles, autoreset_mode=mode)
    assert isinstance(ours, DomainVectorEnv)
    assert (ours.reset(seed=7)[0] == theirs.reset(seed=7)[0]).all()
    ends = 0
    for action in np.random.default_rng(0).uniform(-1.2, 1.2, (70, *ours.action_space.shape)):
        (*found, info), (*expected, expected_info) = ours.step(action), theirs.step(action)
        assert data_equivalence(found, expected, exact=True)
        assert set(info) == set(expected_info)
        assert all((info[key] == expected_info[key]).all() for key in info if "final" not in key)
        ended = found[2] | found[3]
        ends += ended.sum()
        if ended.any() and mode is AutoresetMode.SAME_STEP:
            assert data_equivalence(
                list(info["final_obs"]), list(expected_info["final_obs"]), exact=True
            )
            final, expected_final = info["final_info"], expected_info["final_info"]
            assert (final["domain"] == expected_final["domain"])[ended].all()
        if ended.any() and mode is AutoresetMode.DISABLED:
            observations = [env.reset(options={"reset_mask": ended})[0] for env in (ours, theirs)]
            assert (observations[0] == observations[1]).all()
    assert ends >= 15


def test_each_slot_takes_its_own_body():
    env = gym.make_vec(ID, 3, domain=[4, {"friction": 0.5}, 9])
    assert env.reset(seed=0)[1]["domain"].tolist() == [4, -1, 9]
    assert env.domains[1]["friction"] == 0.5
    assert env.reset(options={"domain": [None, 2, None]})[1]["domain"].tolist() == [4, 2, 9]
    with pytest.raises(InputError, match="each of the 3 slots"):
        env.reset(options={"domain": [1, 2]})


def test_a_finished_slot_rests_until_it_is_reset():
    env = gym.make_vec(ID, 2, max_episode_steps=3, autoreset_mode="Disabled")
    with pytest.raises(InputError, match="reset"):
        env.step(np.zeros((2, 6)))
    env.reset(seed=0)
    steps = [env.step(np.ones((2, 6))) for _ in range(4)]
    assert steps[2][3].all() and not steps[3][3].any()
    assert (steps[3][0] == steps[2][0]).all() and not steps[3][1].any()


def test_a_pickled_vector_environment_continues_alike():
    env = gym.make_vec("DADP-Walker2d-Random-v0", 3)
    env.reset(seed=0)
    env.step(np.ones((3, 6)))
    twin = pickle.loads(pickle.dumps(env))
    for _ in range(40):
        assert data_equivalence(twin.step(-np.ones((3, 6))), env.step(-np.ones((3, 6))), exact=True)


def test_gymnasiums_vector_wrappers_work():
    env = gym.wrappers.vector.RecordEpisodeStatistics(gym.make_vec(ID, 2, max_episode_steps=4))
    env.reset(seed=0)
    steps = [env.step(np.zeros((2, 6))) for _ in range(4)]
    np.testing.assert_allclose(steps[-1][4]["episode"]["r"], sum(step[1] for step in steps))


def test_keywords_attributes_and_metadata_are_the_sync_modes():
    keywords = {"max_episode_steps": -1, "disable_env_checker": True, "render_mode": "rgb_array"}
    ours, theirs = (
        gym.make_vec("DADP-Door-IID-v0", 2, mode, **keywords) for mode in (None, "sync")
    )
    for env in (ours, theirs):
        env.reset(seed=4)
        assert not any(env.step(np.zeros((2, 28)))[3].any() for _ in range(201))
    assert ours.np_random_seed == theirs.np_random_seed == (4, 5)
    assert [rng.random() for rng in ours.np_random] == [rng.random() for rng in theirs.np_random]
    assert ours.metadata == theirs.metadata | {"render_modes": ["rgb_array", "depth_array"]}
    for name in ("domain", "dt", "render_mode", "action_space"):
        assert ours.get_attr(name) == theirs.get_attr(name)
    infos = [
        env.reset(options={"reset_mask": np.array([False, True])})[1] for env in (ours, theirs)
    ]
    assert all(infos[0][key][1] == infos[1][key][1] for key in infos[1])
    assert all(infos[0][key][0] == infos[1][key][0] for key in ("domain", "_domain", "_at_goal"))


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda: gym.make_vec(ID, 2, render_mode="rgb"), "render mode"),
        (lambda: gym.make_vec(ID, 2, render_mode="human"), "sync"),
        (lambda: gym.make_vec(ID, 2, max_episode_steps=0), "-1"),
        (lambda: gym.make_vec(ID, 2, autoreset_mode="Never"), "NextStep"),
        (lambda: gym.make_vec(ID, 2).get_attr("model"), "sync"),
        (lambda: gym.make_vec(ID, 2).set_attr("domain", 1), "reset"),
    ],
)
def test_what_it_cannot_do_is_refused_with_what_to_use(use, cause):
    with pytest.raises(InputError, match=cause):
        use()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_steps_as_its_parent_does_and_exits():
    code = """
import os, sys, gymnasium as gym, numpy as np, dadp_bench
env = gym.make_vec("DADP-Ant-IID-v0", 4, num_threads=2)
env.reset(seed=0), env.step(np.ones((4, 8)))
if os.fork():
    os.wait()
print(env.step(np.ones((4, 8)))[1].tolist())
env.close()
"""
    child, parent = python(code, timeout=120).splitlines()
    assert child == parent
