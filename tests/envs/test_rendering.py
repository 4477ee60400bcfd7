"""Frames and windows."""

import gc
import os
import shutil
import subprocess
import sys

import gymnasium as gym
import mujoco
import numpy as np
import pytest

from dadp_bench import TASKS, get_task
from support import carry_on, make

pytestmark = pytest.mark.skipif(
    "MUJOCO_GL" not in os.environ, reason="set MUJOCO_GL=egl to test rendering"
)
SMALL = {"render_mode": "rgb_array", "width": 96, "height": 64}


@pytest.mark.parametrize("task", TASKS)
def test_the_picture_follows_the_body(task):
    env = make(task, render_mode="rgb_array", width=96, height=64)
    frames = []
    for domain in (0, len(get_task(task).splits["IID"].domains) - 1, 0):
        env.reset(seed=0, options={"domain": domain})
        frames.append(env.render())
    carry_on(env, 20)
    assert frames[0].shape == (64, 96, 3) and frames[0].std() > 10
    assert (frames[0] == frames[2]).all() and (frames[0] != env.render()).any()
    assert (frames[0] != frames[1]).any() == (task != "Hopper")  # Its damping cannot be seen.
    env.close()
    vector = gym.make_vec(env.spec.id, 2, domain=0, render_mode="rgb_array", width=96, height=64)
    vector.reset(seed=0)
    assert (vector.render()[0] == frames[0]).all()
    vector.close()


def test_a_frame_depends_on_its_own_environment_alone():
    env = make("Walker2d", domain=0, **SMALL)
    env.reset(seed=0)
    alone = env.render()
    for task, ends in (("Ant", "close"), ("Door", "forget")):
        other = make(task, **SMALL)
        for domain in (0, 1):
            other.reset(options={"domain": domain})
            other.render()
            assert (env.render() == alone).all()
        if ends == "close":
            other.close()
        del other
        gc.collect()
        assert (env.render() == alone).all()


@pytest.mark.parametrize("task", ["Walker2d", "HalfCheetah", "Hopper", "Ant"])
def test_the_floor_never_runs_out(task):
    env = make(task, domain=0, **SMALL).unwrapped
    env.reset(seed=0)
    near, state = env.render(), env.get_state()
    state[0] += 1000
    env.set_state(state)
    assert env.render()[-15:].mean() == pytest.approx(near[-15:].mean(), rel=0.35)
    assert not env.data.geom("floor").xpos[:2].any(), "only the drawn floor may move"


def test_mixed_bodies_are_drawn_as_alone_on_one_context(monkeypatch):
    made, context = [], mujoco.MjrContext
    monkeypatch.setattr(mujoco, "MjrContext", lambda *given: made.append(1) or context(*given))
    vector = gym.make_vec("DADP-Door-IID-v0", 4, domain=[0, 1, 0, 1], **SMALL)
    vector.reset(seed=[0] * 4)
    frames = vector.render() + vector.render()
    assert len(made) == 1
    for domain in (0, 1):
        single = make("Door", domain=domain, **SMALL)
        single.reset(seed=0)
        assert np.array_equal(single.render(), frames[4 + domain])


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs xvfb-run")
def test_a_window_stays_through_a_change_of_body_and_anothers_closing():
    code = """
import glfw, gymnasium as gym, dadp_bench
opened, create = [], glfw.create_window
glfw.create_window = lambda *given: opened.append(create(*given)) or opened[-1]
env, other = (gym.make("DADP-Walker2d-IID-v0", render_mode="human") for _ in range(2))
other.reset()
for domain in (0, 24, 3):
    env.reset(options={"domain": domain})
    other.close()
    env.step(env.action_space.sample())
print(len(opened), glfw.get_window_size(opened[1]))
"""
    environment = {name: value for name, value in os.environ.items() if "GL" not in name}
    ended = subprocess.run(
        ["xvfb-run", "-a", sys.executable, "-c", code],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert (ended.returncode, ended.stdout) == (0, "2 (480, 480)\n"), ended.stderr


def test_leaving_without_close_prints_nothing():
    code = (
        "import gymnasium as gym\n"
        "env = gym.make('dadp_bench:DADP-Hopper-IID-v0', render_mode='rgb_array')\n"
        "env.reset(); env.render()"
    )
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ended.returncode == 0
    assert "Traceback" not in ended.stderr
