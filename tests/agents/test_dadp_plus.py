"""`dadp-plus`: its belief about the body, and the actions that follow from it."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from gymnasium.spaces import Box

from dadp_agents.dadp_plus.agent import METHOD, DadpPlusAgent
from dadp_bench import InputError, Parameter, TaskInfo
from dadp_bench.kit.trainer import Trainer
from dadp_bench.kit.windows import Windows
from dadp_bench.protocol.agent import information_of
from toy import CPU, GAINS, TOY, explore, toy_data

SHORT = {"training": {"updates": 500, "batch": 64, "learning_rate": 4e-3}, "width": 32}
PUSHES = np.array([0.6, -0.2])


def trained(data, folder, task=TOY, **changes):
    changes = {"policy": SHORT, "dynamics": SHORT, "trust": 0.3} | changes
    windows = Windows(data, 0, CPU, changes.get("clean_actions", False))
    torch.manual_seed(0)
    model = METHOD.build(METHOD.preset("compact", TOY.name, changes), task, windows.scaling)
    for objective in METHOD.objectives(model, windows):
        Trainer(objective, folder, 0, progress=False).fit()
    return model.eval()


def shaky_expert(state, gain, rng):
    """It averages `PUSHES`. Only actions that both bodies have tried can tell them apart."""
    share = (np.where(gain > 0, *PUSHES) + 1) / 2
    return 2 * rng.beta(3 * share, 3 * (1 - share)) - 1


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return trained(toy_data(shaky_expert), tmp_path_factory.mktemp("plus"))


def with_settings(model, **changes):
    other = METHOD.build(
        model.config.model_copy(update=changes), TOY, Windows(toy_data(explore), 0, CPU).scaling
    )
    other.load_state_dict(model.state_dict())
    return other.eval()


def play(agent, gains_by_step):
    """The agent's actions (steps, 2) on two points, whose gains may change."""
    agent.reset(2, 0)
    states, actions = np.zeros((2, 1)), []
    for step, gains in enumerate(gains_by_step):
        actions.append(agent.act(states, np.zeros(2), np.full(2, step == 0)))
        states = 0.5 * states + gains[:, None] * actions[-1]
    return np.array(actions)[..., 0]


@pytest.mark.parametrize("averages", ["bodies", "actions"])
def test_it_finds_out_its_body_and_acts_as_that_bodys_expert(model, averages):
    agent = DadpPlusAgent(with_settings(model, averages=averages), {})
    actions = play(agent, [GAINS] * 20)
    assert information_of(agent) == "zero-shot" and actions[0, 0] == pytest.approx(actions[0, 1])
    assert abs(actions[10:] - PUSHES).mean() < 0.15  # Blind to the body: 0.4.


def test_the_other_bodys_actions_do_not_mislead_it(model):
    agent = DadpPlusAgent(model, {})
    swapped = toy_data(lambda state, gain, rng: shaky_expert(state, -gain, rng), episodes=10)
    steps = (part.reshape(10, 20, 1) for part in (swapped.observations, swapped.actions))
    sizes = agent.encode(*steps, np.zeros((10, 20)))[:, 0]
    np.testing.assert_allclose(sizes, np.tile([-1, 1], 5), atol=0.2)


def test_a_short_memory_follows_a_change_of_body_sooner(model):
    def error(memory):
        agent = DadpPlusAgent(with_settings(model, memory=memory), {})
        actions = play(agent, [GAINS] * 200 + [GAINS[::-1]] * 20)
        return abs(actions[-5:] - PUSHES[::-1]).mean()

    assert error(4) < 0.2 < error(1e6)


def test_averaged_actions_are_the_beliefs_mixture_of_each_bodys(model):
    model, states = with_settings(model, averages="actions"), torch.zeros(3, 1)
    first, second, mixed = model.act(states, torch.tensor([[1, 0], [0, 1], [0.75, 0.25]]).log())
    torch.testing.assert_close(mixed, 0.75 * first + 0.25 * second)


def test_a_new_episode_forgets_the_last(model):
    def after(gains, first):
        agent = DadpPlusAgent(model, {})
        play(agent, [gains] * 8)
        agent.keep_slots(np.array([False, True]))
        return agent.act(np.float32([[0.3]]), np.zeros(1), np.array([first])).item()

    assert after(GAINS, first=True) == after(GAINS[::-1], first=True)
    assert after(GAINS, first=False) != after(GAINS[::-1], first=False)


def test_the_candidates_are_bodies_with_episodes_and_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr("dadp_agents.dadp_plus.train.MOST_CANDIDATES", 3)
    data, bodies = toy_data(explore), [{"size": size + 1.0, "colour": 1.0} for size in range(9)]
    data = replace(data, domains=(np.arange(60) % 5).repeat(20), domain_parameters=bodies)
    once = {"training": {"updates": 1}}
    model = trained(data, tmp_path, policy=once, dynamics=once)
    torch.testing.assert_close(model.candidates, model.policy.bodies(bodies)[[0, 2, 4]])


def test_data_without_parameters_is_refused(tmp_path):
    with pytest.raises(InputError, match="each body's parameters"):
        trained(replace(toy_data(explore), domain_parameters=None), tmp_path)


def rewired_toy():
    """Two axes, each with a motor of its own. No training wiring has both reversed."""
    motors = tuple(Parameter(f"m{at}", "", "", 1, -1, 1, levels=(-1, 1)) for at in range(2))
    spaces = Box(-np.inf, np.inf, (2,)), Box(-1, 1, (2,))
    rng, wirings = np.random.default_rng(0), np.array([[1, 1], [1, -1], [-1, 1]])
    data = toy_data(explore, axes=2)
    received = data.actions * GAINS[data.domains, None] / 0.9
    domains = rng.integers(3, size=60).repeat(20)
    data = replace(
        data,
        actions=np.float32(received * wirings[domains]),
        expert_actions=np.float32(PUSHES * wirings[domains]),
        domains=domains,
        domain_parameters=[{"m0": one, "m1": other} for one, other in wirings],
    )
    return data, TaskInfo("Toy", *spaces, 20, ("m0", "m1"), motors)


def test_it_finds_an_unseen_wiring_and_follows_a_flip(tmp_path):
    data, task = rewired_toy()
    agent = DadpPlusAgent(trained(data, tmp_path, task, clean_actions=True, flips=0.01))
    agent.reset(1, 0)
    state, received = np.zeros((1, 2)), []
    for step in range(40):
        action = agent.act(state, np.zeros(1), np.array([step == 0]))
        received.append(action[0] * ([-1, -1] if step < 30 else [1, -1]))
        state = 0.5 * state + 0.9 * received[-1]
    right = np.isclose(received, PUSHES, atol=0.1).all(axis=1)
    assert right[5:30].all() and right[34:].all() and not right[[0, 30]].any()


def test_a_belief_over_wirings_needs_a_rewired_task(tmp_path):
    with pytest.raises(InputError, match="is for rewired tasks"):
        trained(toy_data(explore), tmp_path, flips=0.01)
