"""`rma` and `dr`, and the kit's parts for training in the simulator."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import dadp_bench
from dadp_agents.dr.agent import METHOD as DR
from dadp_agents.rma.agent import METHOD as RMA
from dadp_agents.rma.config import Style, WiringEstimate
from dadp_agents.rma.model import Rma
from dadp_agents.rma.reinforce import FASTEST_RATE, Ppo, advantages, style_pay
from dadp_agents.rma.rollout import Player, Steps
from dadp_agents.rma.wiring import WiringBelief
from dadp_bench.core.suite import QUADRUPED, REWIRED
from dadp_bench.envs.stepper import Stepper
from dadp_bench.kit import Arena, Scaling
from dadp_bench.plumbing.threads import usable_cores
from support import interrupt_third_block

HOPPER = dadp_bench.task_info("Hopper")
PLAIN = Scaling(*np.float32([[0] * 11, [1] * 11, [1] * 11]))
SMALL = {"rounds": 4, "slots": 4, "steps": 10, "batch": 20}
TINY = {"width": 8, "imitation": SMALL | {"updates": 2}, "reinforcement": SMALL | {"warmup": 1}}


def untrained():
    torch.manual_seed(0)
    return Rma(RMA.preset("compact", "Hopper", TINY), HOPPER, PLAIN)


def test_an_arena_holds_only_training_bodies_and_counts_its_steps():
    task, arena = dadp_bench.get_task("Hopper"), Arena(HOPPER, 6, 0, drawn=0.5, longest=5)
    listed, starts = [one.parameters for one in task.training.domains], 0
    for _ in range(20):
        assert [body in listed for body in arena.bodies] == [False] * 3 + [True] * 3
        outcome = arena.step(np.zeros((6, 3)))
        assert ((outcome.reached != arena.observations).any(axis=1) == arena.first).all()
        starts += arena.first.sum()
    assert (arena.steps, starts, arena.splits) == (120, 24, {"IID", "Random"})


def test_the_estimate_weighs_each_guess_by_its_precision_and_age(monkeypatch):
    model, size = untrained(), len(HOPPER.parameters)
    guesses = iter([(9.0, 0.1), (1.0, 0.5), (-1.0, 1.0)])  # The first has no transition behind it.

    def guess(rows, reached, obeyed):
        mean, spread = next(guesses)
        return torch.full((1, size), mean), torch.full((1, size), spread).log()

    monkeypatch.setattr(model, "guess", guess)
    states, memory, estimates = torch.zeros(1, 11), torch.zeros(1, model.state_size), []
    for _ in range(3):
        inputs, sums = model.perceive(states, memory)
        memory = model.remember(states, torch.zeros(1, 3), sums)
        estimates.append(float(inputs[0, -1]))
    assert estimates == pytest.approx([0, 4 / 5, (0.995 * 4 - 1) / (0.995 * 4 + 2)])


def test_training_sees_what_acting_will():
    model, arena = untrained(), Arena(HOPPER, 2, 0, longest=4)
    steps = Player(model, arena, HOPPER).play(10, lambda actions: actions)
    agent, first = dadp_bench.kit.ModelAgent(model), np.ones(2, bool)
    agent.reset(2, 0)
    for inputs, actions, ended in zip(steps.inputs, steps.actions, steps.ended, strict=True):
        acted = agent.act(inputs[:, :11].numpy(), np.zeros(2), first)
        np.testing.assert_allclose(acted, actions, atol=1e-6)
        first = ended.bool().numpy()


def test_advantages_stop_at_falls_and_look_past_cuts():
    config = untrained().config.reinforcement.model_copy(update={"discount": 0.5, "trace": 0.5})
    ended = torch.tensor([[0.0, 0, 0], [0, 1, 1], [0, 0, 0]])
    steps = Steps(*[None] * 6, ended * torch.tensor([0, 0, 1]), ended)
    found = advantages(torch.ones(3, 3), torch.zeros(3, 3), torch.full((3, 3), 2.0), steps, config)
    assert found[:2].tolist() == [[2.625, 2.5, 2.25], [2.5, 2, 1]]


def test_ppo_moves_the_policy_towards_the_actions_that_paid():
    model = untrained()
    ppo, arena = Ppo(model, len(HOPPER.parameters), 1), Arena(HOPPER, 32, 0, longest=1)
    steps = Player(model, arena, HOPPER).play(8, lambda actions: torch.normal(actions, 0.2))
    steps = steps._replace(rewards=1e3 * (steps.actions[..., 0] - steps.actions[..., 1]))
    ppo.losses(ppo.lessons(steps), 0.2, warming=False)["loss"].backward()
    slope = model.actor[-1].bias.grad
    assert slope[0] < -2 * abs(slope[2]) and slope[1] > 2 * abs(slope[2])


@pytest.mark.parametrize(("wanted", "factor"), [(0.001, 0.5), (0.096, 0.8), (0.9, 1.5)])
def test_the_actors_rate_is_steered_to_the_wanted_divergence(wanted, factor):
    ppo, inputs = Ppo(untrained(), len(HOPPER.parameters), 1), torch.randn(20, 16)
    before, old_means = float(ppo.actor_rate), ppo.model(inputs) + 0.1**0.5 * 0.2
    assert float(ppo.steer([inputs, inputs, old_means], 0.2, wanted)) == pytest.approx(0.15, 1e-4)
    assert float(ppo.actor_rate) == pytest.approx(factor * before, 1e-4)


def test_a_policy_that_cannot_change_does_not_drive_the_rate_without_end():
    ppo, inputs = Ppo(untrained(), len(HOPPER.parameters), 1), torch.randn(20, 16)
    for _ in range(100):
        ppo.steer([inputs, inputs, ppo.model(inputs)], 0.2, 0.02)
    assert float(ppo.actor_rate) == pytest.approx(FASTEST_RATE)


def test_threads_also_limits_the_simulation_inside_a_trainer(cli, tmp_path, monkeypatch):
    asked, opened = set(), Stepper.__init__

    def record(self, task, slots, threads=1, draft=False):
        asked.add(threads)
        opened(self, task, slots, threads, draft)

    monkeypatch.setattr(Stepper, "__init__", record)
    monkeypatch.setattr("os.process_cpu_count", lambda: 3)
    stages = [f"{one}.{key}=2" for one in ("imitation", "reinforcement") for key in SMALL]
    flags = "--threads", 1, "--set", "width=8", "imitation.updates=1", *stages
    assert cli("train", "--agent", "dr", "--task", "Hopper", "--out", tmp_path, *flags)[0] == 0
    assert asked == {1} and usable_cores() == 3


@pytest.mark.parametrize("task", [*dadp_bench.TASKS, *REWIRED.tasks, *QUADRUPED.tasks])
def test_dr_has_the_training_of_rma(task):
    ours = RMA.preset("compact", task, {}).model_copy(update={"estimate": None})
    assert DR.preset("compact", task, {}) == ours


@pytest.mark.parametrize("agent", ["rma", "dr"])
@pytest.mark.slow
def test_a_run_resumes_records_its_steps_and_exports(agent, tmp_path, monkeypatch, store):
    begun = interrupt_third_block(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        dadp_bench.train(agent, "Hopper", tmp_path / "run", settings=TINY)
    out = dadp_bench.train(agent, "Hopper", tmp_path / "run", settings=TINY)
    assert begun == [0, 1, 2, 2, 3, 0, 1, 2, 3] and not store.exists()
    assert [*csv.DictReader((out / "policy.csv").read_text().splitlines())][-1]["val"]
    trained = dadp_bench.make_agent(agent, "Hopper", out)
    facts = trained.describe()
    assert (facts["simulator_steps"], facts["simulator_splits"]) == (9 * 40, ["IID", "Random"])
    assert (trained.policy.state_size > 0) == (agent == "rma")
    (gap,) = dadp_bench.export(agent, "Hopper", tmp_path / "a.onnx", checkpoints=[out]).values()
    assert gap < 1e-4


def test_an_online_agent_takes_no_dataset(cli, tmp_path):
    command = "train", "--agent", "rma", "--task", "Hopper", "--out", tmp_path
    assert "no --dataset" in cli(*command, "--dataset", "dadp/hopper/mini-v0")[2]
    assert "Drop --domains" in cli(*command, "--domains", 0)[2]


def test_from_scratch_it_meets_sensor_noise_on_a_task_that_has_none():
    arena = Arena("Hopper", 8, 0, drawn=1, sensor_noise=0.03)
    levels = [body["sensor_noise"] for body in arena.bodies]
    assert 0 <= min(levels) < max(levels) <= 0.03
    assert "sensor_noise" not in Arena("Hopper", 1, 0).bodies[0]


def test_style_pays_less_for_effort_and_jerks_but_never_below_0():
    actions = torch.tensor([0.0, 0.5, 0.5, -1.0, 1.0]).view(5, 1, 1)
    ended = torch.tensor([0.0, 0, 0, 1, 0]).view(5, 1)
    reached = torch.tensor([1.0, 0, 0, 0, 0]).view(5, 1, 1)
    steps = Steps(None, actions, None, reached, None, None, None, ended)
    model = SimpleNamespace(mean=torch.zeros(1), scale=torch.full((1,), 2.0))
    style = Style(bonus=1, effort=0.4, jerk=0.4, states=[0.1])
    assert style_pay(steps, model, style).ravel().tolist() == pytest.approx([0.6, 0.8, 0.9, 0, 0.6])


def believed(wirings, deaf=()):
    """After each wiring's steps: the commands, and what the motors then receive."""
    wiring = WiringBelief(WiringEstimate(width=4, changes=1e-3), 3, 3)
    generator, belief = torch.Generator().manual_seed(0), wiring.prior.reshape(1, -1)
    for sources, signs in wirings:
        for _ in range(30):
            commands = torch.tensor([[0.9, -0.4, 0.1]]) * torch.rand(1, 3, generator=generator)
            sent = wiring.undo(belief, commands)
            received = sent[:, sources] * torch.tensor(signs)
            shown, log_spread = received.clone(), torch.full((1, 3), -4.0)
            shown[:, deaf], log_spread[:, deaf] = 0, -1
            belief = wiring.update(belief, (shown, log_spread), sent, torch.ones(1, 1))
        yield commands, received


def test_a_belief_finds_the_wiring_undoes_it_and_follows_a_change():
    for commands, received in believed([([2, 0, 1], [1, -1, -1]), ([0, 2, 1], [-1, 1, 1])]):
        np.testing.assert_allclose(received, commands, atol=1e-3)


def test_a_motor_that_shows_nothing_does_not_take_the_action_of_another():
    ((commands, received),) = believed([([0, 1, 2], [1, 1, 1])], deaf=[0])
    np.testing.assert_allclose(received[:, 1:], commands[:, 1:], atol=1e-3)


def test_in_training_the_motors_obey_what_the_belief_sends_through_the_true_wiring():
    task, scaling = dadp_bench.task_info("QuadrupedRewired"), np.ones((3, 36), np.float32)
    model = Rma(RMA.preset("compact", task.name, TINY), task, Scaling(*scaling))
    arena, raw = (Arena(task, 2, 0, plain_wiring=plain) for plain in (True, False))
    steps = Player(model, arena, task).play(3, lambda actions: actions)
    agent = dadp_bench.kit.ModelAgent(model)
    agent.reset(2, 0)
    for reached in steps.reached:
        outcome = raw.step(agent.act(raw.observations, np.zeros(2), raw.first))
        np.testing.assert_allclose(outcome.reached - 1, reached, atol=1e-4)
    assert not torch.allclose(steps.received, steps.actions, atol=1e-2)


def test_a_wiring_is_not_estimated_where_it_cannot_be_undone(tmp_path):
    settings = {"estimate.wiring": {"width": 8, "changes": 0.001}}
    with pytest.raises(dadp_bench.InputError, match="which AntRewired lacks"):
        dadp_bench.train("rma", "AntRewired", tmp_path, settings=settings)
