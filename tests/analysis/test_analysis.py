"""The instruments, on encoders whose answers are known, and DADP's ablation settings."""

import json
import os
import runpy

import numpy as np
import pytest
from PIL import Image

import dadp_bench
from dadp_bench import AgentError, InputError, get_task
from dadp_bench.analysis.contexts import (
    Contexts,
    apply_to,
    cut_contexts,
    make_policy,
    play,
    varied_parameters,
)
from dadp_bench.analysis.probe import probe
from dadp_bench.analysis.switch import reward_plot
from support import FIXTURES, ROOT


def labels():
    domains, episodes, steps = np.mgrid[:25, :4, :10].reshape(3, -1)
    return Contexts(*[np.zeros((len(domains), 1, 1))] * 3, domains, episodes, steps)


def test_the_probe_finds_the_body_only_where_it_holds_across_episodes():
    contexts, rng = labels(), np.random.default_rng(0)
    told = probe(get_task("Ant"), contexts, varied_parameters(get_task("Ant"))[contexts.domains])
    assert told.accuracy == 100 and told.reconstruction < 0.05
    # A code for each episode would score 100 if the probe were tested on the episodes it fitted.
    by_episode = rng.standard_normal((25, 4, 60))[contexts.domains, contexts.episodes]
    blind = probe(get_task("Ant"), contexts, by_episode)
    assert blind.accuracy < 15 and blind.chance == 4 and blind.reconstruction > 0.9


def test_contexts_are_consecutive_steps_and_every_episode_weighs_the_same():
    episodes = play(make_policy("random", "Hopper"), get_task("Hopper").splits["Val"].domains, 2, 0)
    contexts = cut_contexts(episodes, 4, 3)
    assert np.bincount(contexts.domains).tolist() == [6] * 5
    np.testing.assert_array_equal(contexts.actions[2], episodes[0].actions[-4:])
    np.testing.assert_array_equal(contexts.observations[2], episodes[0].observations[-5:-1])
    with pytest.raises(InputError, match="No episode lasts"):
        cut_contexts(episodes, 900, 3)


def test_the_shared_policy_is_the_same_on_every_body():
    policy = make_policy("Shared", get_task("Walker2d"))
    policy.reset(2, 0)
    for slot, body in enumerate(get_task("Walker2d").splits["IID"].domains[::24]):
        policy.reveal_body(slot, body.parameters)
    np.testing.assert_array_equal(*policy.act(np.zeros((2, 17), np.float32), None, None))


def test_a_wrong_answer_is_named():
    class Flat:
        def encode(self, observations, actions, rewards):
            return np.zeros(3)

    with pytest.raises(AgentError, match=r"shape \(3,\)"):
        apply_to(Flat(), labels())


def test_a_users_own_encoder_is_probed(cli, tmp_path, monkeypatch):
    (tmp_path / "own_encoder.py").write_text(
        "class Mean:\n"
        "    context_length = 4\n"
        "    def __init__(self, task): pass\n"
        "    def encode(self, observations, actions, rewards):\n"
        "        assert observations.shape[1:] == (4, 39) and rewards.shape[1:] == (4,)\n"
        "        return 0 * actions.mean(axis=1)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    flags = "--task", "relocate", "--agent", "own_encoder:Mean", "--episodes", "2"
    assert cli("analyze", "probe", *flags, "--out", tmp_path / "probe.json")[0] == 0
    found, released = (
        json.loads(path.read_text())
        for path in (tmp_path / "probe.json", FIXTURES / "probe-1.json")
    )
    assert (
        found["accuracy"] == 50
        and found["format"] == released["format"]
        and [*found] == [*released]
    )


@pytest.mark.parametrize("command", ["tsne", "adaptation", "denoising"])
@pytest.mark.slow
def test_the_plots_are_drawn(cli, tmp_path, command):
    assert cli("analyze", command, "--task", "Relocate", "--out", tmp_path / "plot.PNG")[0] == 0
    assert np.asarray(Image.open(tmp_path / "plot.PNG")).std() > 5


def test_scores_are_plotted_against_each_parameter(cli, tmp_path):
    command = "analyze", "sensitivity", "--task", "Walker2d", "--out", tmp_path / "plot.svg"
    assert cli(*command, ROOT / "leaderboard/dadp.json")[0] == 0
    assert "knee_height" in (tmp_path / "plot.svg").read_text()
    assert "no scored split of Walker2d" in cli(*command, FIXTURES / "result-1.json")[2]


@pytest.mark.skipif("MUJOCO_GL" not in os.environ, reason="set MUJOCO_GL=egl to test rendering")
@pytest.mark.slow
def test_gaits_become_a_strip_or_a_video(cli, tmp_path):
    flags = "--task", "Hopper", "--agent", "random", "--domain", "0", "3"
    for name, size in (("strip.jpg", (1280, 320)), ("video.gif", (320, 160))):
        assert cli("analyze", "gaits", *flags, "--out", tmp_path / name)[0] == 0
        assert Image.open(tmp_path / name).size == size
    assert Image.open(tmp_path / "video.gif").n_frames > 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("probe --task Walker2d --agent bc", "has no method encode"),
        ("tsne --task Relocate --out plot.txt", "End plot.txt with .png"),
        ("tsne --task Walker2d --agent diffusion --out plot.png", "same answer"),
        ("probe --task Relocate --episodes 101", "2 to 100"),
        ("adaptation --task Relocate --domain 2 --out plot.png", "from 0 to 1"),
    ],
)
def test_bad_input_gets_its_remedy(cli, command, cause):
    status, _, errors = cli("analyze", *command.split())
    assert status == 2 and cause in errors.splitlines()[-1]


def test_lag_leaves_only_gravity_in_the_falling_balls_code():
    unexplained = runpy.run_path(str(ROOT / "examples/falling_ball.py"))["unexplained_by_gravity"]
    assert unexplained(lagged=True) < 0.01 < 0.1 < unexplained(lagged=False)


def test_the_plot_of_a_switch_shows_who_recovers(cli, tmp_path):
    bodies = dadp_bench.get_task("Walker2dRewired").splits["Switch"].domains[:2]
    names = "expert", "random"
    played = {one: play(dadp_bench.make_agent(one, bodies[0].task), bodies, 1, 0) for one in names}
    expert, fallen = (line.get_ydata() for line in reward_plot(played).axes[0].lines[:2])
    assert expert.mean() == pytest.approx(100, abs=5) and not fallen.any()
    command = ["analyze", "switch", "--agent", "expert", "--out", tmp_path / "plot.png"]
    assert cli(*command, "--task", "Walker2dRewired", "--beside", "random", "--domain", 0)[0] == 0
    assert (tmp_path / "plot.png").exists()
    assert "has no split that switches" in cli(*command, "--task", "Ant")[2]
