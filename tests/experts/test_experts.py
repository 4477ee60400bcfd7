"""SAC, the training pipeline, and the shipped specialists."""

import signal
import subprocess
import time

import numpy as np
import pytest
import torch
import yaml
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

from dadp_bench import get_task
from dadp_bench.experts.network import Adam, Network
from dadp_bench.experts.policy import shipped_weights
from dadp_bench.experts.recipe import Stage
from dadp_bench.experts.replay import NStepWindow, Replay
from dadp_bench.experts.sac import NUDGE, Sac
from dadp_bench.experts.sac_training import SacTraining
from dadp_bench.experts.trainer import trainer_of
from dadp_bench.experts.transfer_report import save_transfer, transfer_table
from dadp_bench.experts.weights import expert_actions, read_stack
from support import COMMAND, evaluate

STAGE = {"steps": 6, "slots": 55, "updates": 1, "capacity": 100, "learning_rate": 1e-3}
STAGE["final_learning_rate"] = 1e-4


class Autograd:
    """The same network in torch."""

    def __init__(self, network):
        self.layers = [
            [torch.tensor(part, requires_grad=True) for part in layer] for layer in network.layers
        ]

    def __call__(self, x):
        for depth, (matrix, bias) in enumerate(self.layers):
            x = (x.relu() if depth else x) @ matrix + bias
        return x

    def gradient(self):
        return torch.cat([part.grad.ravel() for layer in self.layers for part in layer]).numpy()


@given(st.lists(st.integers(1, 9), min_size=2, max_size=4), st.integers(0, 99))
def test_network_gradients_are_autograds(sizes, seed):
    rng = np.random.default_rng(seed)
    network = Network(tuple(sizes), rng)
    x, slope = (rng.standard_normal((5, size), np.float32) for size in (sizes[0], sizes[-1]))
    twin, inputs = Autograd(network), torch.tensor(x, requires_grad=True)
    twin(inputs).backward(torch.tensor(slope))
    network(x)
    np.testing.assert_allclose(network.backward(slope), twin.gradient(), atol=1e-5)
    np.testing.assert_allclose(network.backward(slope, to_input=True), inputs.grad, atol=1e-5)


def test_adam_is_torchs():
    ours, theirs = np.ones(4, np.float32), torch.ones(4, requires_grad=True)
    adam, reference = Adam(ours), torch.optim.Adam([theirs], lr=0.01)
    for gradient in np.random.default_rng(0).standard_normal((120, 4), np.float32):
        adam.descend(gradient, 0.01)
        theirs.grad = torch.tensor(gradient)
        reference.step()
    np.testing.assert_allclose(ours, theirs.detach(), atol=1e-5)


def test_the_actors_gradient_is_that_of_the_sac_objective():
    rng = np.random.default_rng(0)
    sac, features = Sac(4, 3, np.zeros((1, 2)), rng), rng.standard_normal((8, 6), np.float32)
    sac.rng = np.random.default_rng(5)
    gradient, entropy = sac.actor_gradient(features)

    actor, inputs = Autograd(sac.actor), torch.tensor(features)
    mean, spread = actor(inputs).chunk(2, dim=1)
    normal = torch.distributions.Normal(mean, (3 * torch.tanh(spread / 3 + 0.5) - 2).exp())
    raw = mean + normal.scale * torch.tensor(
        np.random.default_rng(5).standard_normal((8, 3), np.float32)
    )
    log_density = (normal.log_prob(raw) - torch.log(1 - raw.tanh() ** 2)).sum(dim=1)
    halves = torch.cat((inputs, raw.tanh()), dim=1).chunk(2)
    value = torch.cat(
        [Autograd(critic)(half) for critic, half in zip(sac.critics, halves, strict=True)]
    )
    (0.02 * log_density - value[:, 0]).mean().backward()
    np.testing.assert_allclose(gradient, actor.gradient(), atol=1e-6)
    assert entropy == pytest.approx(-log_density.mean().item(), abs=1e-4)


def test_the_smoothness_penaltys_gradient_is_autograds():
    rng = np.random.default_rng(0)
    sac, features = Sac(4, 3, np.zeros((1, 2)), rng), rng.standard_normal((8, 6), np.float32)
    sac.rng, actor = np.random.default_rng(5), Autograd(sac.actor)
    nudged = features + NUDGE * np.random.default_rng(5).standard_normal((8, 6), np.float32)
    here, there = (actor(torch.tensor(inputs))[:, :3].tanh() for inputs in (features, nudged))
    (here - there).square().sum(dim=1).mean().backward()
    np.testing.assert_allclose(sac.roughness_gradient(features), actor.gradient(), atol=1e-7)


def test_sac_finds_each_bodys_best_action_and_exports_it():
    rng, best = np.random.default_rng(0), np.float32([-0.5, 0.6])
    sac, zeros = Sac(1, 1, np.array([[-1.0], [1.0]]), rng), np.zeros((64, 1), np.float32)
    for _ in range(600):
        body, action = rng.integers(2, size=(64, 1)), rng.uniform(-1, 1, (64, 1)).astype(np.float32)
        sac.update((zeros, action, -np.square(action - best[body]), zeros, zeros, body), 1e-3, True)
    found = [expert_actions(sac.specialist(body), zeros[:1]).item() for body in (0, 1)]
    assert found == pytest.approx(best, abs=0.12)


def test_n_step_rows_stop_at_falls_and_time_limits():
    window = NStepWindow(3, 0.5, np.arange(3))
    fell, timed_out = np.array([False, True, False]), np.array([False, False, True])
    for step in range(3):
        here = np.full((3, 1), step)
        ends = fell & (step == 1), (fell | timed_out) & (step == 1)
        rows = window.push(here, here, np.full(3, 8.0), here + 1, *ends)
    # observation, action, reward, bootstrap weight, later observation, body
    assert rows.tolist() == [[0, 0, 14, 0.125, 3, 0], [0, 0, 12, 0, 2, 1], [0, 0, 12, 0.25, 2, 2]]


@given(st.lists(st.integers(1, 12), min_size=1, max_size=6))
def test_the_replay_buffer_keeps_the_newest_rows(sizes):
    replay, rows = Replay(7, 1, 1), np.arange(sum(sizes))[:, None].repeat(6, axis=1)
    for part in np.split(rows, np.cumsum(sizes)[:-1]):
        replay.add(part)
    assert replay.oldest_first().tolist() == rows[-7:].tolist()


def test_a_run_resumes_and_a_child_inherits_its_bodies_rows(tmp_path):
    suite, stage = trainer_of(get_task("Walker2d")), Stage(**STAGE)
    run = SacTraining(suite, [0, 1], stage, tmp_path / "parent.safetensors", None)
    for step in run.steps():
        if step == 5:
            run.save()
            break
    resumed = SacTraining(suite, [0, 1], stage, tmp_path / "parent.safetensors", None)
    for name, array in run.sac.arrays().items():
        np.testing.assert_array_equal(resumed.sac.arrays()[name], array)
    assert list(resumed.steps()) == [6]
    child = SacTraining(
        suite, [1], stage, tmp_path / "child.safetensors", tmp_path / "parent.safetensors"
    )
    assert child.step == 0 and set(child.replay.oldest_first()[:, -1]) == {1}


@pytest.mark.slow
def test_the_pipeline_writes_a_specialist_and_references_for_every_domain(cli, tmp_path):
    recipe = trainer_of(get_task("Walker2d")).recipe().model_dump() | {
        "family": [STAGE, STAGE | {"draft": True}],
        "branch": [STAGE, STAGE],
        "specialist": STAGE | {"slots": 2},
        "max_rounds": 1,
        "floor": -1e6,
        "selection_episodes": 1,
        "reference_episodes": 1,
    }
    path, out = tmp_path / "recipe.yaml", tmp_path / "out"
    path.write_text(yaml.safe_dump(recipe))
    command = "experts", "train", "--task", "Walker2d", "--recipe", path, "--out", out
    assert cli(*command)[0] == 0
    weights = read_stack(out / "walker2d.safetensors")
    shipped = shipped_weights(get_task("Walker2d"))
    assert {k: (v.shape, v.dtype) for k, v in weights.items()} == {
        k: (v.shape, v.dtype) for k, v in shipped.items()
    }
    references = yaml.safe_load((out / "walker2d.references.yaml").read_text())
    assert [len(rows) for rows in references["splits"].values()] == [25, 5, 15, 10, 14, 14]

    trained = {file: file.stat().st_mtime_ns for file in out.glob("*/*-round-*")}
    assert cli(*command)[0] == 0
    assert len(trained) == 55 and trained == {file: file.stat().st_mtime_ns for file in trained}


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.slow
def test_workers_end_with_the_command(tmp_path, ending):
    command = *COMMAND, "experts", "train", "--task", "Hopper", "--threads", "1", "--out", tmp_path
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"family" in process.stderr.read(10)  # The bar comes after the workers.
        time.sleep(2)
        process.send_signal(ending)
        # The workers hold these pipes open as long as they live, and their run takes minutes.
        errors = process.communicate(timeout=60)[1]
    if ending == signal.SIGTERM:
        assert process.returncode == 143 and b"Warning" not in errors and b"Traceback" not in errors


def test_only_a_recipe_that_says_so_lets_the_family_meet_test_bodies(tmp_path):
    trainer = trainer_of(get_task("Hopper"))
    for shared, bodies in ((False, 25), (True, 55)):
        stage = Stage(**STAGE | {"capacity": 1000})
        recipe = trainer.recipe().model_copy(
            update={"family": [stage], "share_test_bodies": shared}
        )
        trainer.pipeline(recipe, tmp_path / str(shared)).train_family(0)
        rows = load_file(tmp_path / str(shared) / "family-0.safetensors")["replay"]
        assert set(rows[:, -1]) == set(range(bodies))


def test_measure_prints_fresh_references_beside_the_suites(cli):
    lines = cli("experts", "measure", "--task", "Door", "--episodes", "3")[1].splitlines()
    stored, fresh = (
        [float(x) for x in line.split()[1:3]] for line in lines if line.startswith("IID")
    )
    assert stored == [-56.4, 3212.6] != fresh == pytest.approx(stored, rel=0.1)


def test_transfer_plays_each_expert_on_each_body(cli, tmp_path):
    assert "own domain" in cli("experts", "transfer", "--task", "Relocate", "--out", tmp_path)[1]
    matrix = np.loadtxt(tmp_path / "relocate-transfer.csv", delimiter=",")
    assert matrix.shape == (2, 2) and matrix.diagonal().min() > 70 and matrix.min() < 30


@pytest.mark.slow
def test_references_are_near_0_and_100_when_measured_again():
    for agent, expected, margin in (("random", 0, 0.5), ("expert", 100, 5)):
        for score in evaluate(agent, splits=("IID", "OOD"), seed=123).scores:
            assert score.normalized == pytest.approx(expected, abs=margin)


def test_no_reference_is_a_failed_expert():
    task = get_task("Walker2d")
    references = task.references
    assert [len(rows) for rows in references.values()] == [25, 5, 15, 10, 14, 14]
    assert all(task.reference(domain).expert > 3500 for domain in task.scored)
    assert np.mean([row.expert for row in references["IID"]]) >= 5500
    assert np.mean([row.expert_survival for row in references["IID"]]) >= 90


def test_the_transfer_report_summarises_the_matrix(tmp_path):
    matrix = np.array([[100.0, 20.0], [60.0, 90.0]])
    table = transfer_table("Walker2d", matrix)
    assert (
        "own domain: 95.0" in table
        and "other domains: 40.0" in table
        and "75.0 (expert 1)" in table
    )
    save_transfer("Walker2d", matrix, tmp_path / "matrix.csv")
    assert (np.loadtxt(tmp_path / "matrix.csv", delimiter=",") == matrix).all()
    assert (tmp_path / "matrix.png").read_bytes().startswith(b"\x89PNG")
