"""`profile`, `watch`, and loading an agent for a loop of one's own."""

import json
import os

import numpy as np
import pytest
from PIL import Image

import dadp_bench
from dadp_bench.scores.statistics import percent_of
from support import HOSTILE, Constant, make

draws = pytest.mark.skipif("MUJOCO_GL" not in os.environ, reason="needs MUJOCO_GL")


def test_a_nominal_level_keeps_all_and_a_harmful_one_does_not():
    shifts = ["slope=0", "motors=1", "Motors=0", "sensor_noise=1", "friction"]
    found = dadp_bench.profile("expert", "CheetahVel", shifts[:4], episodes=10, progress=False)
    same, whole, limp, blind = found.lines
    assert same.kept == whole.kept == pytest.approx((100, 100, 100))
    assert limp.kept.high < 100 and blind.kept.high < 90
    assert found.unshifted.low > found.random.high
    with pytest.raises(dadp_bench.InputError, match="friction"):
        dadp_bench.profile("expert", "CheetahVel", shifts[4])


def test_the_share_of_negative_returns_is_that_of_the_lead_over_random():
    found = dadp_bench.profile("expert", "PointRobot", "action_delay=10", progress=False)
    (line,), usual, random = found.lines, found.unshifted.value, found.random.value
    assert line.mean_return < usual < 0
    assert line.kept.value == pytest.approx(100 * (line.mean_return - random) / (usual - random))


def test_its_interval_holds_the_true_share():
    rng, hits = np.random.default_rng(0), 0
    for _ in range(400):
        wholes = rng.normal(100, 20, 15)
        kept = percent_of(0.6 * wholes + rng.normal(0, 25, 15), wholes)
        hits += kept.low < 60 < kept.high
    assert 0.92 < hits / 400 < 0.98


def test_an_agent_with_no_lead_and_an_unsound_level_get_no_share(cli, tmp_path):
    flags = "--task", "Hopper", "--shift", "friction=15", "push", "--episodes", 4
    status, output, _ = cli("profile", "--agent", "random", *flags, "--plot", tmp_path / "p.svg")
    assert status == 0 and "no lead to keep" in output and "outside its sound range" in output
    records = json.loads(cli("profile", "--agent", "random", *flags, "--format", "json")[1])
    assert [one["kept"] for one in records] == [None] * 5 and (tmp_path / "p.svg").exists()


def test_names_stay_text(tmp_path):
    def policy(obs):
        return -obs

    policy.__name__ = f"{HOSTILE} $x^$"
    found = dadp_bench.profile(policy, "PointRobot", "sensor_noise=1", progress=False)
    assert "<img" not in found._repr_html_() and r"\input" not in found.to_text("latex")
    found.plot(tmp_path / "p.png")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--task", "Hopper", "--shift", "motor7"], "no motor7"),
        (["--task", "Hopper", "--shift", "slope=steep"], "must be a number"),
        (["--task", "Hopper", "--split", "Switch"], "change in mid-episode"),
        (["--task", "Hopper", "--plot", "p.doc"], ".png"),
        ([], "Give the task"),
    ],
)
def test_bad_input_is_refused_before_any_episode(cli, flags, cause):
    status, _, errors = cli("profile", "--agent", "random", *flags)
    assert status == 2 and cause in errors and "step" not in errors.partition("error:")[0]


def test_a_film_shows_the_episode_that_the_agent_plays(tmp_path):
    watched = dadp_bench.watch(Constant(1, 2), "PointRobot", tmp_path / "a.gif", size=100)
    env = make("PointRobot", "OOD", domain=0, render_mode="rgb_array", width=100, height=100)
    env.reset(seed=0)
    assert watched == (20, pytest.approx(sum(env.step(np.ones(2))[1] for _ in range(20))), False)
    with Image.open(tmp_path / "a.gif") as film:
        film.seek(film.n_frames - 1)
        assert film.n_frames > 10 and (np.array(film.convert("RGB")) == env.render()).all()


@draws
def test_a_shift_comes_at_its_step_and_an_mp4_runs_in_real_time(cli, tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    flags = "--task", "Walker2d", "--size", 64, "--seconds", 4, "--out", tmp_path / "a.mp4"
    assert "played 500 steps" in cli("watch", "--agent", "expert", *flags)[1]
    assert ffmpeg.count_frames_and_secs(tmp_path / "a.mp4") == (101, pytest.approx(4, abs=0.1))
    damage = "--shift", "motor1=-1", "motor4=-1", "--at", 200
    output = cli("watch", "--agent", "expert", *flags, *damage)[1]
    assert 200 < int(output.partition("fell after ")[2].split()[0]) < 400


def test_a_shipped_agent_acts_in_a_single_environment_as_in_a_batch():
    single, batch = (dadp_bench.load_agent("kalman", "Hopper") for _ in range(2))
    batch.reset(1, 0)
    env = make("Hopper", domain=0)
    for _ in range(2):
        (obs, _), reward = env.reset(seed=0), 0.0
        for step in range(5):
            action = single.act(obs, reward, step == 0)
            assert (
                action == batch.act(obs[None], np.array([reward]), np.array([step == 0]))[0]
            ).all()
            obs, reward, *_ = env.step(action)
    with pytest.raises(dadp_bench.InputError, match="which task"):
        dadp_bench.load_agent("kalman")
