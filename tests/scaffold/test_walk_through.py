"""The manual's way from a robot to a policy, with short training."""

import json
from pathlib import Path

import numpy as np
import pytest

import dadp_bench
from dadp_bench.experts.policy import expert_of

pytestmark = pytest.mark.slow
SHORT = "--set", "reinforcement.rounds=40"


@pytest.mark.parametrize(("agent", "robot"), [("rma", "swimmer"), ("dr", "pendulum")])
def test_four_commands_give_a_policy_that_beats_random_and_its_profile(cli, assets, agent, robot):
    source = ["--mjcf", f"{assets}/swimmer.xml"] if robot == "swimmer" else ["--gym", "Pendulum-v1"]
    task = "--agent", agent, "--task", robot
    assert cli("new", robot.title(), *source, "--out", robot)[0] == 0
    assert cli("train", *task, "--out", "run", *SHORT)[0] == 0
    assert dadp_bench.read_manifest("run").preset == "scratch"
    assert cli("export", *task, "--checkpoint", "run", "--out", "policy.onnx")[0] == 0
    flags = "--shift", "sensor_noise=5", "--format", "json", "--plot", "profile.png"
    status, output, _ = cli("profile", "--agent", "policy.onnx", "--task", robot, *flags)
    usual, blind = json.loads(output)
    assert status == 0 and Path("profile.png").exists()
    assert usual["return"] > usual["random_return"] and blind["high"] < 80


def test_a_teacher_gives_experts_data_and_kalman(cli, store):
    folder = dadp_bench.new("Swing", "swing", gym="Pendulum-v1")
    card = (folder / "task.yaml").read_text().replace("episodes: 40", "episodes: 2")
    (folder / "task.yaml").write_text(card.replace("draw: 25", "draw: 8").replace("15,", "3,"))
    train = "train", "--agent", "rma", "--task", "swing"
    assert "experts adopt" in cli("train", "--agent", "kalman", "--task", "swing", "--out", "k")[2]
    assert cli(*train, "--out", "blind", "--set", "reinforcement.rounds=1")[0] == 0
    adopt = "experts", "adopt", "--task", "swing", "--checkpoint"
    assert "not told the body" in cli(*adopt, "blind")[2]
    assert cli(*train, "--preset", "teacher", "--out", "told", *SHORT)[0] == 0
    assert cli(*adopt, "told")[0] == 0
    assert "has experts" in cli(*adopt, "told")[2]

    task, actions = dadp_bench.get_task("Swing"), []
    for agent in (dadp_bench.load_agent("told"), expert_of(task)):
        agent.reset(2, 0)
        agent.reveal_body(0, task.scored[3].parameters)
        agent.reveal_body(1, task.scored[3].parameters | {"g": 9.87})  # This one is in no list.
        actions.append(agent.act(np.float32([[1, 0.1, 0.2]] * 2), np.zeros(2), np.ones(2, bool)))
    np.testing.assert_allclose(*actions, atol=1e-4)

    brief = (f"{stage}.training.updates=20" for stage in ("codes", "filter", "policy"))
    assert (
        cli("train", "--agent", "kalman", "--task", "swing", "--out", "k", "--set", *brief)[0] == 0
    )
    assert cli("datasets", "verify", "dadp/swing/recovery-v0")[0] == 0
    result = dadp_bench.score("kalman", checkpoints="k", splits="OOD")
    assert result.scores[0].normalized is not None
