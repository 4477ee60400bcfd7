"""Each baseline's own mechanism, and that it learns."""

import importlib
import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from dadp_agents.common.decision import Steps
from dadp_agents.common.offline_sac import OfflineSac
from dadp_agents.common.pooled import pooling_episodes
from dadp_agents.corro.losses import Generator, info_nce, with_noisy_rewards
from dadp_agents.dadp.agent import DadpAgent
from dadp_agents.focal.train import metric_loss
from dadp_agents.oracle.agent import OracleAgent
from dadp_bench import PrivilegedAgent
from dadp_bench.kit.model import ModelAgent
from dadp_bench.kit.trainer import Trainer
from dadp_bench.kit.windows import Windows
from dadp_bench.protocol.policy import policy_agent
from toy import BODIES, CPU, GAINS, TOY, explore, hold_at_a_half, teach, toy_data

SHORT = {"training": {"updates": 200, "batch": 32, "learning_rate": 3e-3}, "width": 32}
AGENTS = {
    "bc": (ModelAgent, SHORT),
    "oracle": (OracleAgent, SHORT),
    "diffusion": (DadpAgent, {"history": 4, "horizon": 2, "policy": SHORT}),
    "prompt_dt": (ModelAgent, {"policy": SHORT}),
    "meta_dt": (ModelAgent, {"encoder": SHORT, "policy": SHORT}),
    "corro": (ModelAgent, {"generator": SHORT, "encoder": SHORT, "policy": SHORT}),
    "focal": (ModelAgent, {"encoder": SHORT, "policy": SHORT}),
    "unicorn": (ModelAgent, {"encoder": SHORT, "policy": SHORT}),
}
ACTOR_CRITICS = "corro", "focal", "unicorn"


def method(name):
    return importlib.import_module(f"dadp_agents.{name}.agent").METHOD


def untrained(name, data, preset="compact", **overrides):
    config = method(name).preset(preset, TOY.name, AGENTS[name][1] | overrides)
    windows = Windows(data, getattr(config, "history", 0), CPU, config.clean_actions)
    torch.manual_seed(0)
    return method(name).build(config, TOY, windows.scaling).eval(), windows


def trained(name, data, folder, **overrides):
    model, windows = untrained(name, data, **overrides)
    for objective in method(name).objectives(model, windows):
        Trainer(objective, folder, 0, progress=False).fit()
    return model, windows


def replay(agent, data, steps=12):
    """The agent's actions (steps, 2) on the first episode of each body, which it cannot alter."""
    agent.reset(2, 0)
    for slot in range(2) if isinstance(agent, PrivilegedAgent) else ():
        agent.reveal_body(slot, BODIES[slot])
    actions = []
    for step in range(steps):
        rows = data.boundaries[:2] + step
        reward = data.rewards[rows - 1] * (step > 0)
        actions.append(agent.act(data.observations[rows], reward, np.full(2, step == 0))[:, 0])
        teach(agent, data.actions[rows])
    return np.array(actions)


@pytest.mark.parametrize("name", [name for name in AGENTS if name not in ACTOR_CRITICS])
@pytest.mark.slow
def test_it_learns_and_only_bc_cannot_tell_the_bodies_apart(name, tmp_path):
    data = toy_data(hold_at_a_half)
    agent = AGENTS[name][0](trained(name, data, tmp_path)[0], {})
    actions = replay(agent, data)[6:]
    if name == "bc":
        assert actions.mean() == pytest.approx((0.25 / GAINS).mean(), abs=0.15)
    else:
        assert abs(actions - 0.25 / GAINS).mean() < 0.1  # Blind to the body: 0.55.


@pytest.mark.parametrize("name", AGENTS)
def test_the_paper_preset_has_a_gradient_at_every_stage(name):
    changes = {"training": {"batch": 4}}
    changes = changes if name in ("bc", "oracle") else {"policy": changes}
    config = method(name).preset("paper", TOY.name, changes)
    windows = Windows(toy_data(explore), getattr(config, "history", 0), CPU)
    model = method(name).build(config, TOY, windows.scaling)
    for objective in method(name).objectives(model, windows):
        objective.losses(*objective.fetch(np.random.default_rng(0)))["loss"].backward()
        slopes = [one.grad for one in objective.module.parameters() if one.grad is not None]
        assert 0 < sum(slope.abs().sum() for slope in slopes) < math.inf


@pytest.mark.parametrize("name", ["diffusion", "prompt_dt", "meta_dt", *ACTOR_CRITICS])
def test_a_new_episode_forgets_the_last(name):
    agent = AGENTS[name][0](untrained(name, toy_data(explore))[0], {})

    def after(past, first):
        agent.reset(2, 0)
        for step in range(3):
            agent.act(np.float32([[0], [past + step]]), np.full(2, past), np.full(2, step == 0))
        agent.keep_slots(np.array([False, True]))
        return agent.act(np.float32([[0.3]]), np.zeros(1), np.array([first])).item()

    assert after(1.0, first=True) == after(-1.0, first=True)
    assert after(1.0, first=False) != after(-1.0, first=False)


@pytest.mark.parametrize("preset", ["paper", "compact"])
def test_diffusion_is_dadps_policy_without_a_representation(preset):
    plain, full = (method(name).preset(preset, "Walker2d", {}) for name in ("diffusion", "dadp"))
    assert plain.encoder is None and plain.policy.guidance == 0
    differences = {"guidance": True, "output": True, "training": {"updates"}}
    assert plain.policy.model_dump(exclude=differences) == full.policy.model_dump(
        exclude=differences
    )


def test_the_oracle_ignores_a_parameter_that_never_varied_in_training():
    model = untrained("oracle", toy_data(explore))[0]
    model.standardise(BODIES)
    found = model.bodies([*BODIES, {"size": 2.0, "colour": 30.0}])
    torch.testing.assert_close(found, torch.tensor([[-1.0, 0], [1, 0], [1, 0]]), atol=1e-2, rtol=0)


@pytest.mark.parametrize("name", ["prompt_dt", "meta_dt"])
def test_a_decision_transformer_acts_on_the_steps_that_training_saw(name, monkeypatch):
    data, seen = toy_data(explore), []
    model, windows = untrained(name, data)
    model.aim_at_mean_return(windows)
    mean_return = data.rewards.sum() / 60
    act = model.act
    monkeypatch.setattr(
        model, "act", lambda steps, _: seen.append([part.clone() for part in steps]) or act(steps)
    )
    replay(ModelAgent(model, {}), data)
    for step, (rows, rewards, returns, times) in enumerate(seen):
        expected = Steps.ending_at(windows, windows.firsts[:2] + step, model.memory)
        torch.testing.assert_close(rows[:, :-1], expected.rows[:, :-1])
        torch.testing.assert_close(rewards[:, :-1], expected.rewards[:, :-1])
        torch.testing.assert_close(times, expected.times)
        shortfall = torch.tensor(windows.returns_to_go[windows.firsts[:2], None] - mean_return)
        torch.testing.assert_close(returns + shortfall, expected.returns, atol=1e-3, rtol=0)


def test_prompt_dt_reads_its_prompt_but_no_padding_or_later_token():
    model, windows = untrained("prompt_dt", toy_data(explore))
    steps, prompt = (Steps.ending_at(windows, windows.firsts[:2] + 2, size) for size in (4, 3))
    before = model.prompted(steps, prompt)[:, 1:]
    steps.rows[:, 0], steps.rows[:, -1, 1:] = 9, 9  # Padding, and the action to be predicted.
    torch.testing.assert_close(model.prompted(steps, prompt)[:, 1:], before)
    prompt.rows[:, 0] = 9
    assert not torch.allclose(model.prompted(steps, prompt)[:, 1:], before)


@pytest.mark.parametrize("lag", [1, 8])
def test_meta_dts_world_model_predicts_the_transition_one_lag_on(lag):
    data = toy_data(explore)
    data.actions[:, 0] = np.arange(len(data.actions)) % 20  # Each step's time.
    model, windows = untrained("meta_dt", data, encoder={"lag": lag})
    objective = next(method("meta_dt").objectives(model, windows))
    past, transition, _ = objective.fetch(np.random.default_rng(0))
    assert (transition[:, 0, 1] - past.times[:, -1] == lag).all()


@pytest.mark.parametrize("name", ACTOR_CRITICS)
@pytest.mark.slow
def test_an_actor_critic_learns_from_random_actions_which_way_to_push_each_body(name, tmp_path):
    data = toy_data(explore)
    longer = SHORT | {"training": SHORT["training"] | {"updates": 700}}
    policy = longer | {"cloning_weight": 0, "discount": 0, "entropy_weight": 0.1}
    model, _ = trained(name, data, tmp_path, encoder=longer, policy=policy)
    pushes = replay(ModelAgent(model, {}), data, steps=20)[10:].mean(axis=0)
    assert (pushes * np.sign(GAINS) > 0.25).all()  # The data's actions average 0.


def test_info_nce_matches_its_closed_form():
    anchor, other = torch.eye(2)[:, None]
    loss = info_nce(anchor, anchor, other.expand(1, 3, 2), temperature=0.5)
    assert loss == pytest.approx(math.log(1 + 3 * math.exp(-2)))


def test_real_negatives_are_the_positives_of_other_bodies_alone():
    codes, bodies = torch.eye(2)[[0, 0, 1]], torch.tensor([0, 0, 1])
    loss = info_nce(codes, codes, codes[:, None][:, :0], 0.5, bodies[:, None] != bodies)
    rivals = np.array([1, 1, 2])
    assert loss == pytest.approx(np.log(1 + rivals * math.exp(-2)).mean())


def test_real_negatives_part_the_codes_where_made_up_ones_teach_nothing(tmp_path):
    """Negatives that equal their anchor, as the generator's do if the state shows the goal."""
    data, gaps = toy_data(explore), {}
    torch.manual_seed(0)
    for real in (False, True):
        changes = {"encoder": SHORT, "reward_noise": 1e-6, "real_negatives": real}
        config, windows = method("corro").preset("compact", TOY.name, changes), Windows(data)
        model = method("corro").build(config, TOY, windows.scaling)
        trainer = Trainer(next(method("corro").objectives(model, windows)), tmp_path / str(real), 0)
        trainer.fit()
        gaps[real] = trainer.loop.curve[-1]["same_body"] - trainer.loop.curve[-1]["other_bodies"]
    assert gaps[True] > 0.1 and abs(gaps[False]) < 0.01


def test_corros_negatives_keep_the_state_and_action_and_redraw_the_outcome():
    generator = Generator(untrained("corro", toy_data(explore))[0].config.generator, (1, 1))
    transitions = torch.randn(5, 4)
    negatives = generator.negatives(transitions, 16)
    assert (negatives[..., :2] == transitions[:, None, :2]).all()
    assert (negatives[..., 2:].std(dim=1) > 0).all()


def test_noisy_negatives_differ_in_the_reward_alone_and_need_no_generator():
    transitions = torch.randn(5, 4)
    changed = with_noisy_rewards(transitions, 16, 2, 0.5) != transitions[:, None]
    assert changed.any(dim=1).tolist() == [[False, False, True, False]] * 5
    config = method("corro").preset("paper", "CheetahDir", {})
    windows = Windows(toy_data(explore))
    stages = method("corro").objectives(
        method("corro").build(config, TOY, windows.scaling), windows
    )
    assert [stage.name for stage in stages] == ["encoder", "policy"]


@pytest.mark.parametrize("source", ["episode", "body"])
def test_a_training_context_is_from_the_steps_own_body(source):
    data = toy_data(explore)
    data.actions[:, 0] = np.arange(len(data.actions)) // 20  # Each step's episode.
    model, windows = untrained("focal", data, policy={"context_from": source})
    *_, objective = method("focal").objectives(model, windows)
    rows, _, _, context, *_ = objective.fetch(np.random.default_rng(0))
    own, others = rows[:, :1, 1], context[..., 1]
    assert (own % 2 == others % 2).all()
    assert ((own == others) == (source == "episode")).all()


@pytest.mark.parametrize("name", ["corro", "focal"])
def test_it_pools_online_as_it_does_in_training(name):
    data = toy_data(explore)
    model, windows = untrained(name, data)
    agent = ModelAgent(model, {})
    replay(agent, data, steps=9)
    rows, rewards = windows.take(windows.firsts[:2], 0, 9), data.rewards.reshape(60, 20)[:2, :8]
    transitions = model.transitions(rows[:, :-1], torch.tensor(rewards), rows[:, 1:, :1])
    torch.testing.assert_close(
        torch.from_numpy(agent.state[:, 3:-1]), model.pool(model.encode(transitions))
    )


@pytest.mark.parametrize("name", ["corro", "focal"])
def test_few_shot_pools_whole_episodes_and_no_step_between_two(name):
    model, _ = untrained(name, toy_data(explore))
    agent, transitions = policy_agent(pooling_episodes(model, {})), []
    agent.reset(1, 0)
    for obs, rewards in np.random.default_rng(0).standard_normal((2, 2, 4, 1), np.float32):
        actions = [agent.act(obs[[at]], rewards[at], np.array([at == 0]))[0] for at in range(3)]
        agent.episode_ended(0, obs[3], rewards[3, 0], False)
        states = model.standardised(torch.tensor(obs))
        rows = torch.cat((states[:3], torch.tensor(np.array(actions))), dim=1)
        transitions.append(model.transitions(rows, torch.tensor(rewards[1:, 0]), states[1:]))
    expected = model.pool(model.encode(torch.cat(transitions)[None]))
    torch.testing.assert_close(torch.from_numpy(agent.state[:, 3:-1]), expected)


def test_corros_actor_loss_trains_neither_the_critics_nor_the_pooling():
    model, windows = untrained("corro", toy_data(explore))
    *_, objective = method("corro").objectives(model, windows)
    sac, losses = objective.module, objective.losses(*objective.fetch(np.random.default_rng(0)))
    assert isinstance(sac, OfflineSac)
    weights = [*sac.critics.parameters(), *model.score.parameters()]
    slopes = [
        torch.autograd.grad(losses[key], weights, retain_graph=True) for key in ("loss", "critic")
    ]
    torch.testing.assert_close(*slopes)


@pytest.mark.parametrize("name", ["prompt_dt", "meta_dt", "corro"])
@pytest.mark.slow
def test_it_imitates_the_experts_action_and_not_the_drivers(name, tmp_path):
    data = toy_data(explore)
    data = replace(data, expert_actions=np.full_like(data.actions, 0.6))
    policy = SHORT | ({"cloning_weight": 100} if name == "corro" else {})
    model = trained(name, data, tmp_path, clean_actions=True, policy=policy)[0]
    # A first step, which has no z, is too rare for so short a training. The driver averages 0.
    assert replay(ModelAgent(model), data)[1:] == pytest.approx(np.full((11, 2), 0.6), abs=0.1)


def test_focals_metric_loss_matches_its_closed_form():
    z, domains = torch.tensor([[0.0, 0], [1, 1], [3, 3]]), torch.tensor([4, 4, 7])
    push = (1 / 9.1 + 1 / 4.1) / 2
    assert metric_loss(z, domains) == pytest.approx(math.sqrt(1.001) + push)
    assert metric_loss(z[1:], domains[1:]) == pytest.approx(1 / 4.1)  # No pair shares a body.


def separation(name, data, folder, **encoder):
    """The gap between the bodies' z after the encoder's stage, over the spread within a body."""
    model, windows = untrained(name, data, encoder=SHORT | encoder)
    Trainer(next(method(name).objectives(model, windows)), folder, 0, progress=False).fit()
    z = model.pool(model.encode(model.recorded(windows, windows.firsts[:, None] + np.arange(20))))
    return ((z[::2].mean(0) - z[1::2].mean(0)).norm() / z[::2].std(0).norm()).item()


def test_focal_tells_bodies_apart_by_their_labels_and_unicorn_needs_none(tmp_path):
    labelled = toy_data(explore)
    unlabelled = replace(labelled, domains=np.zeros_like(labelled.domains))
    assert separation("focal", labelled, tmp_path / "labelled") > 10
    assert separation("focal", unlabelled, tmp_path / "unlabelled") < 4
    assert separation("unicorn", unlabelled, tmp_path / "decoded", metric_weight=0) > 6
