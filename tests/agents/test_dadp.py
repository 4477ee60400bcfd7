"""DADP's mathematics against closed forms, its data, and that it learns."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dadp_agents.common.lag import LaggedPairs
from dadp_agents.common.layers import TransitionPool
from dadp_agents.dadp import algorithm
from dadp_agents.dadp.agent import METHOD, DadpAgent
from dadp_agents.dadp.algorithm import Dadp, LaggedPrediction
from dadp_agents.dadp.train import encoder_objective, policy_objective
from dadp_bench import TASKS, InputError
from dadp_bench.core.suite import META
from dadp_bench.kit.history import memorise, recall
from dadp_bench.kit.trainer import Trainer
from dadp_bench.kit.windows import Windows
from toy import CPU, GAINS, explore, first_actions, hold_at_a_half, toy_data


def preset(name, **overrides):
    return METHOD.preset(name, "Walker2d", overrides)


def test_the_schedule_is_the_cosine_schedule():
    t = torch.linspace(0, 1, 50, dtype=torch.float64)
    alpha, sigma = algorithm.schedule(t)
    torch.testing.assert_close(alpha**2 + sigma**2, torch.ones_like(t))
    assert alpha[0] == 1 and 0 < alpha[-1] < 0.01 and (alpha.diff() < 0).all()
    assert algorithm.schedule(torch.tensor(0.5))[0] == pytest.approx(
        math.cos(math.pi / 4), abs=0.005
    )


@given(st.floats(0.001, 1), st.floats(0, 5))
def test_diffusing_is_eq_9_and_its_target_is_eq_13(time, guidance):
    clean, z, noise = torch.randn(3, 4, 7, generator=torch.Generator().manual_seed(0))
    t = torch.full((4, 1), time)
    alpha, sigma = algorithm.schedule(t)
    noisy, target = algorithm.diffuse(clean, guidance * z, t, noise)
    torch.testing.assert_close(noisy, alpha * (clean - guidance * z) + guidance * z + sigma * noise)
    torch.testing.assert_close(target, noisy - alpha * clean)


@pytest.mark.parametrize("steps", [1, 5, 20])
def test_the_sampler_is_eq_14_from_the_biased_prior(steps):
    bias, noise = torch.randn(
        2, 3, 4, dtype=torch.float64, generator=torch.Generator().manual_seed(0)
    )

    def composite(x, t):
        return 0.9 * x + 0.1 * t.double() * x.sin()

    def clean(x, t):
        return (x - composite(x, t)) / algorithm.schedule(t)[0].double()

    def epsilon(x, t):
        alpha, sigma = (part.double() for part in algorithm.schedule(t))
        return (composite(x, t) - (1 - alpha) * bias) / sigma

    times, x = torch.linspace(1, 0, steps + 1), bias + noise
    alpha, sigma = (part.double() for part in algorithm.schedule(times))
    for k in range(steps):
        guess = composite(x, times[k])
        x = alpha[k + 1] / alpha[k] * (x - guess) + sigma[k + 1] / sigma[k] * guess
    for output, network in {"composite": composite, "clean": clean, "noise": epsilon}.items():
        found = algorithm.sample(network, bias, noise, steps, output)
        torch.testing.assert_close(found, x, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("output", ["noise", "composite"])
def test_a_clamp_keeps_the_first_step_from_magnifying_an_error(output):
    noise = torch.randn(50, 3, generator=torch.Generator().manual_seed(0))

    def after_one_step(clamp):
        path = []

        def slightly_wrong(x, t):  # For data that is always 0.
            path.append(x)
            return (x / algorithm.schedule(t)[1] if output == "noise" else x) + 0.2

        algorithm.sample(slightly_wrong, torch.zeros_like(noise), noise, 5, output, clamp)
        return path[1]

    alpha, sigma = algorithm.schedule(torch.tensor(0.8))
    assert after_one_step(0).mean() < -6
    torch.testing.assert_close(after_one_step(3), sigma * noise - 3 * alpha, rtol=0, atol=0.03)
    torch.testing.assert_close(after_one_step(100), after_one_step(0))


def test_the_exact_denoiser_of_a_gaussian_samples_that_gaussian():
    mean, std = 0.7, 0.3

    def posterior_mean(x, t):
        alpha, sigma = algorithm.schedule(t)
        return mean + alpha * std**2 / (alpha**2 * std**2 + sigma**2) * (x - alpha * mean)

    noise = torch.randn(20_000, 1, generator=torch.Generator().manual_seed(0))
    x = algorithm.sample(posterior_mean, torch.zeros_like(noise), noise, 200, "clean")
    assert (x.mean(), x.std()) == (pytest.approx(mean, abs=0.01), pytest.approx(std, abs=0.01))


def test_the_paper_preset_is_table_6():
    config = preset("paper")
    encoder, policy = config.encoder, config.policy
    assert (config.history, config.horizon, encoder.lag, encoder.train_ratio) == (16, 4, "inf", 0.8)
    assert (encoder.width, encoder.depth, encoder.heads, encoder.training.batch) == (256, 4, 8, 128)
    assert (policy.width, policy.depth, policy.heads, policy.training.batch) == (256, 6, 8, 256)
    assert (policy.steps, policy.guidance, policy.training.updates) == (5, 0.1, 10**6)
    assert (policy.output, policy.action_weight) == ("composite", 1)


@pytest.mark.parametrize("task", [*TASKS, *META.tasks])
def test_the_narrow_preset_differs_from_the_papers_in_size_and_schedule_alone(task):
    free = dict.fromkeys(["width", "depth", "heads", "head_width", "dropout", "training"], True)
    narrow, paper = (
        METHOD.preset(name, task, {}).model_dump(exclude={"encoder": free, "policy": free})
        for name in ("narrow", "paper")
    )
    assert narrow == paper


@pytest.mark.parametrize("name", ["paper", "compact"])
def test_history_is_inpainted_and_z_enters_through_the_prior_alone(name):
    windows = Windows(toy_data(explore), 16, CPU)
    model, seen = Dadp(preset(name), 1, windows.scaling).eval(), []
    model.denoiser.register_forward_pre_hook(lambda module, inputs: seen.append(inputs))
    window = windows.take(windows.anchors(4)[:3], 16, 4)
    for z in (0.0, 1.0):
        torch.manual_seed(0)
        model.losses(window, torch.full((3, 2), z))
    (noisy, t, prepared), (shifted, _, same) = seen
    assert noisy.shape == (3, 4 * 2 - 1) and (prepared == same).all()
    torch.testing.assert_close(shifted - noisy, (0.1 * (1 - algorithm.schedule(t)[0])).expand(3, 7))
    window[:, 16, 1:], window[:, 17:] = 9, 9  # The answer must not be among the clean entries.
    assert (model.denoiser.prepare(window[:, :17]) == prepared).all()


@given(st.integers(1, 6), st.integers(0, 2**16))
def test_a_pool_that_follows_an_episode_gives_what_it_would_for_each_window(history, seed):
    torch.manual_seed(seed)
    pool = TransitionPool(3, torch.ones(2), 8, 4, kept=history).eval()
    past, total = torch.zeros(2, 3 * history), torch.zeros(2, pool.sum_size)
    for step in range(3 * history + 2):
        steps = torch.full((2, 1), float(step))
        rows = recall(past, torch.randn(2, 2), steps == 0, 1)
        pooled, total = pool.follow(rows, total, steps)
        torch.testing.assert_close(pooled, pool(rows))
        past = memorise(rows, torch.randn(2, 1))


def test_acting_sees_the_windows_that_training_saw():
    data = toy_data(explore, episodes=2)
    windows, past = Windows(data, 16, CPU), torch.zeros(1, 32)
    for step, anchor in enumerate(windows.anchors(1)):
        observation = (data.observations[[step]] - windows.scaling.mean) / windows.scaling.scale
        rows = recall(past, torch.tensor(observation), torch.tensor([[step in data.boundaries]]), 1)
        window = windows.take(np.array([anchor]), 16, 1).flatten(1)
        assert torch.equal(rows.flatten(1)[:, :-1], window[:, :-1])
        past = memorise(rows, torch.tensor(data.actions[[step]]))
        assert torch.equal(past, window[:, 2:])


@pytest.mark.parametrize("lag", [1, 4, 20, "inf"])
def test_the_predicted_transition_lies_one_lag_after_the_context(lag):
    windows = Windows(toy_data(explore), 16, CPU)
    pairs = LaggedPairs(windows, lag, 0.8)
    contexts, targets = pairs.draw(500, np.random.default_rng(0))
    source, target = windows.episode_of(contexts), windows.episode_of(targets)
    assert (windows.domains[source] == windows.domains[target]).all()
    assert np.isin(targets, windows.anchors(1)).all()
    assert max(source.max(), target.max()) < 0.8 * 60, "held-out episodes were used"
    if lag == "inf":
        assert (source != target).all()
    else:
        assert (source == target).all() and (targets - (contexts - 1) == lag).all()


def test_a_lag_longer_than_every_episode_is_refused():
    with pytest.raises(InputError, match="Lower the lag"):
        LaggedPairs(Windows(toy_data(explore), 16, CPU), 21)


def small(name, **policy):
    training = {"updates": 300, "batch": 64, "learning_rate": 3e-3}
    size = {"width": 32, "training": training} | (
        {"depth": 1, "heads": 2} if name == "paper" else {}
    )
    policy = size | {"depth": 1, "training": training | {"updates": 600}} | policy
    return preset(name, history=4, horizon=2, encoder=size | {"head_width": 32}, policy=policy)


@pytest.mark.parametrize("name", ["paper", "compact"])
def test_the_encoder_learns_the_hidden_gain(name, tmp_path):
    # z is as long as a row and normalised, which would leave a row of two numbers only a sign.
    config, windows = small(name), Windows(toy_data(explore, episodes=300, axes=6), 4, CPU)
    torch.manual_seed(0)
    model = Dadp(config, 6, windows.scaling)
    prediction = LaggedPrediction(model.encoder, config.encoder, model.sizes, model.change_scale)
    Trainer(
        encoder_objective(prediction, config.encoder, windows), tmp_path, 0, progress=False
    ).fit()
    held_out = windows.firsts[240:, None] + np.arange(4, 20)
    z = model.encoder(windows.take(held_out.ravel(), 4, 0)).detach().numpy()
    labels = windows.domains[240:].repeat(16)
    centres = np.array([z[labels == domain].mean(axis=0) for domain in (0, 1)])
    assert (np.square(z[:, None] - centres).sum(axis=2).argmin(axis=1) == labels).mean() > 0.95


@pytest.mark.parametrize(
    ("name", "bfloat16"), [("paper", False), ("compact", False), ("compact", True)]
)
@pytest.mark.slow
def test_the_policy_learns_each_bodys_action_from_its_history(name, bfloat16, tmp_path):
    # Dividing a composite by alpha(1) magnifies its error 119 times, so it needs longer.
    updates = 2000 if name == "paper" else 300
    training = {"updates": updates, "batch": 64, "learning_rate": 3e-3, "bfloat16": bfloat16}
    config, windows = small(name, training=training), Windows(toy_data(hold_at_a_half), 4, CPU)
    torch.manual_seed(0)
    model = Dadp(config, 1, windows.scaling).eval()
    Trainer(policy_objective(model, windows, progress=False), tmp_path, 0, progress=False).fit()
    rows = windows.take(windows.firsts + 10, 4, 1)
    with torch.no_grad():
        actions = first_actions(model, rows)[:, 0].numpy()
    assert abs(actions - 0.25 / GAINS[windows.domains]).mean() < 0.1  # Blind to the body: 0.5.


def test_the_agent_forgets_a_slot_at_first_and_drops_idle_ones():
    torch.manual_seed(0)
    agent = DadpAgent(Dadp(small("compact"), 1, Windows(toy_data(explore), 4, CPU).scaling), {})

    def after(past, first):
        agent.reset(2, 0)
        agent.act(np.float32([[0.0], [past]]), np.zeros(2), np.ones(2, bool))
        agent.keep_slots(np.array([False, True]))
        return agent.act(np.float32([[0.3]]), np.zeros(1), np.array([first])).item()

    assert after(1.0, first=True) == after(-1.0, first=True)
    assert after(1.0, first=False) != after(-1.0, first=False)
