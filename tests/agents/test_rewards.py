"""Agents that read rewards, for goals that show in nothing else."""

import numpy as np
import pytest
import torch

import dadp_bench
from dadp_agents.common.decision import Steps
from dadp_agents.meta_dt.agent import METHOD
from dadp_agents.meta_dt.model import ContextEncoder, WorldModel
from dadp_bench.kit.windows import Windows, with_last_rewards

DATA = "dadp/pointrobot/mini-v0"


@pytest.mark.parametrize("reads", [True, False])
def test_dadp_acts_on_rewards_only_if_set_to(cli, reads, tmp_path):
    short = "encoder.training.updates=2", "policy.training.updates=20", f"reads_rewards={reads}"
    flags = "--task", "PointRobot", "--dataset", DATA, "--out", tmp_path
    assert cli("train", "--agent", "dadp", *flags, "--set", *short)[0] == 0
    agent, actions = dadp_bench.make_agent("dadp", "PointRobot", tmp_path), []
    for reward in (-0.2, -1.0):
        agent.reset(1, 0)
        for step in range(3):
            action = agent.act(
                np.full((1, 2), 0.1 * step), np.array([reward]), np.array([step == 0])
            )
        actions.append(action)
    assert np.array_equal(*actions) != reads
    clips = np.zeros((3, 16, 2))
    assert agent.encode(clips, clips, clips[..., 0]).shape == (3, 4 + reads)


def test_training_sees_each_reward_where_acting_does():
    data = dadp_bench.load_dataset(DATA, progress=False)
    windows = Windows(with_last_rewards(data), history=2)
    scaling, second = windows.scaling, windows.firsts[1:2]
    seen = windows.take(second, 2, 21)[0, :, 2].numpy() * scaling.scale[2] + scaling.mean[2]
    np.testing.assert_allclose(seen, [0, 0, 0, *data.rewards[20:40]], atol=1e-5)


@pytest.mark.parametrize(("task", "predicts"), [("PointRobot", True), ("HopperParam", False)])
def test_meta_dts_world_model_predicts_the_reward_where_a_goal_varies(task, predicts):
    config = METHOD.preset("compact", task, {}).encoder
    world = WorldModel(ContextEncoder(config, (2, 2)), config, (2, 2))
    past = Steps(torch.ones(5, config.steps, 4), *torch.ones(3, 5, config.steps))
    low, high = (
        world.losses(past, torch.ones(5, 2, 4), torch.full((5,), one)) for one in (0.0, 9.0)
    )
    assert bool(high["loss"] > low["loss"]) == predicts


def test_meta_dts_release_reads_the_next_state_and_predicts_only_the_reward():
    config = METHOD.preset("paper", "PointRobot", {}).encoder
    world = WorldModel(ContextEncoder(config, (2, 2)), config, (2, 2))
    past = Steps(torch.ones(5, config.steps, 4), *torch.ones(3, 5, config.steps))
    transition = torch.ones(5, 2, 4, requires_grad=True)
    world.losses(past, transition, torch.zeros(5))["loss"].backward()
    assert transition.grad[:, 1, :2].abs().sum() > 0 and world.decoder[-1].out_features == 1
    with pytest.raises(dadp_bench.InputError, match="turn on predicts_state"):
        METHOD.preset("paper", "PointRobot", {"encoder": {"predicts_reward": False}})
