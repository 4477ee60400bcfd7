"""`train` and its checkpoints, as a user meets them."""

import json
import shutil

import gymnasium as gym
import minari
import numpy as np
import pytest
from minari.data_collector import EpisodeBuffer
from safetensors.numpy import load_file

import dadp_bench
from support import COMMAND, FIXTURES, MINI, TINY, evaluate, interrupt_third_block, with_file_limit


def test_a_short_run_saves_loads_and_beats_random(cli, checkpoint, tmp_path):
    out = tmp_path / "result.json"
    assert (
        cli("eval", "--agent", "dadp", "--checkpoint", checkpoint, "--split", "Val", "--out", out)[
            0
        ]
        == 0
    )
    result = dadp_bench.load_result(out)
    assert result.scores[0].normalized > 1
    assert result.runs[0].settings["dataset"] == MINI
    weights = load_file(checkpoint / "weights.safetensors")
    assert {value.dtype for value in weights.values() if value.ndim > 1} == {np.dtype("f2")}
    curve = np.genfromtxt(checkpoint / "policy.csv", delimiter=",", names=True)
    assert curve["update"].tolist() == [100, 200, 300] and curve["loss"][-1] < curve["loss"][0]


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_weights(cli, checkpoint, tmp_path, monkeypatch):
    begun = interrupt_third_block(monkeypatch)
    assert cli(*TINY, "--out", tmp_path)[0] == 130
    assert "resumes it" in cli("eval", "--agent", "dadp", "--checkpoint", tmp_path)[2]
    assert cli(*TINY, "--out", tmp_path)[0] == 0
    assert begun == [0, 0, 100, 100, 200]
    assert dadp_bench.read_manifest(tmp_path).sha256 == dadp_bench.read_manifest(checkpoint).sha256


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seed", "1"], "another train_seed"),
        (["--set", "policy.guidanc=1"], "Did you mean 'guidance'"),
        (["--set", "policy.guidance=nan"], "policy.guidance"),
        (["--set", "encoder.lag=0"], "encoder.lag"),
        (["--set", "policy.width"], "KEY=VALUE"),
        (["--set", "policy.width=64"], "given twice"),
        (["--set", "policy.training.epochs=3"], "not both"),
        (["--set", "policy.heads=2"], "would have no effect"),
        (["--domains", "0", "1"], "another"),
        (["--domains", "25"], "no steps for the domains [25]"),
        (["--preset", "small"], "Choose from: paper, narrow, compact, matched, large"),
        (["--device", "abacus"], "--device cpu"),
        (["--dataset", "dadp/walker2d/mimi-v0"], "Did you mean"),
    ],
)
def test_bad_requests_are_refused_and_lose_nothing(cli, checkpoint, flags, cause):
    before = {file: file.read_bytes() for file in checkpoint.iterdir()}
    usual = [word for word in TINY if word not in ("--dataset", MINI) or "--dataset" not in flags]
    status, _, errors = cli(*usual, "--out", checkpoint, *flags)
    assert status == 2 and cause in errors
    assert {file: file.read_bytes() for file in checkpoint.iterdir()} == before


def test_settings_may_be_typed_in_any_case_and_notation(cli, checkpoint):
    flags = "--set", "Policy.Training.Updates=3e2", "encoder.lag=.INF", "policy.output=Clean"
    assert cli(*TINY, "--out", checkpoint, *flags)[0] == 0  # It is recognised as the same run.


def edit_manifest(**changes):
    def edit(folder):
        manifest = json.loads((folder / "checkpoint.json").read_text())
        (folder / "checkpoint.json").write_text(json.dumps(manifest | changes))

    return edit


def resave(**changes):
    def edit(folder):
        manifest, weights = dadp_bench.load_checkpoint(folder, "dadp", "Walker2d")
        dadp_bench.save_checkpoint(folder, manifest.model_copy(update=changes), weights)

    return edit


def cut(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-40])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (cut("weights.safetensors"), "cut or altered"),
        (cut("checkpoint.json"), "damaged"),
        (edit_manifest(train_seed=5), "altered after training"),
        (edit_manifest(config={}), "altered after training"),
        (resave(task="Ant"), "trained on Ant"),
        (resave(agent="bc"), "holds bc"),
        (edit_manifest(format=4), "newer dadp-bench"),
        (shutil.rmtree, "does not exist"),
    ],
)
def test_a_wrong_or_cut_checkpoint_is_refused(cli, checkpoint, tmp_path, damage, cause):
    folder = shutil.copytree(checkpoint, tmp_path / "copy")
    damage(folder)
    status, _, errors = cli("eval", "--agent", "dadp", "--task", "Walker2d", "--checkpoint", folder)
    assert status == 2 and cause in errors


def test_several_checkpoints_are_scored_as_training_seeds(cli, checkpoint, tmp_path):
    other = shutil.copytree(checkpoint, tmp_path / "other")
    command = "eval", "--agent", "dadp", "--split", "Val", "--checkpoint", checkpoint, other
    assert "Two checkpoints" in cli(*command)[2]
    resave(train_seed=1)(other)
    assert "2 training seeds" in cli(*command)[1]


def test_the_shipped_checkpoint_runs_well():
    result = evaluate("dadp", splits="IID")
    assert result.runs[0].settings["dataset"] == "dadp/walker2d/expert-v0"
    # The leaderboard has the score. This guards against broken weights: `quick` has a standard
    # error of about 5, and its episodes differ between processors.
    assert result.scores[0].normalized > 40


def test_a_stored_format_1_checkpoint_still_acts_alike():
    agent = dadp_bench.make_agent("dadp", "Walker2d", FIXTURES / "checkpoint-1")
    import torch

    generator, actions = (
        torch.Generator().manual_seed(0),
        [],
    )  # The noise that it was recorded with.
    state = np.zeros((1, agent.policy.state_size), np.float32)
    for obs in np.linspace(-1, 1, 3 * 17, dtype=np.float32).reshape(3, 1, 17):
        noise = torch.randn((1, agent.policy.noise_size), generator=generator).numpy()
        action, state = agent.step(obs, np.zeros(1, np.float32), state, noise)
        actions.append(action)
    expected = json.loads((FIXTURES / "checkpoint-1" / "actions.json").read_text())
    np.testing.assert_allclose(actions, expected, atol=1e-3)


def test_a_users_weights_come_back_exactly(tmp_path):
    manifest = dadp_bench.read_manifest(FIXTURES / "checkpoint-1")
    weights = {
        "tiny": np.float32([1e-8]),
        "count": np.array(2049),
        "wide": np.array([[1000.3, 1], [2, 3]]).T,
    }
    dadp_bench.save_checkpoint(tmp_path, manifest, weights)
    for name, value in dadp_bench.load_checkpoint(tmp_path, "dadp", "Walker2d")[1].items():
        np.testing.assert_array_equal(value, weights[name], strict=True)


@pytest.mark.parametrize("finished", [True, False])
@pytest.mark.slow
def test_a_damaged_state_never_reaches_the_weights(cli, checkpoint, tmp_path, finished):
    folder = shutil.copytree(checkpoint, tmp_path / "run")
    content = (folder / "policy.state.safetensors").read_bytes()
    (folder / "policy.state.safetensors").write_bytes(
        content[: len(content) // 2].ljust(len(content), b"\0")
    )
    if not finished:
        (folder / "checkpoint.json").unlink()
    status, _, errors = cli(*TINY, "--out", folder)
    assert status == 0 and ("starts again" in errors) != finished
    assert dadp_bench.read_manifest(folder).sha256 == dadp_bench.read_manifest(checkpoint).sha256


@pytest.mark.slow
def test_training_without_room_says_so_in_one_line_and_resumes(cli, checkpoint, tmp_path):
    ended = with_file_limit(20_000, *COMMAND, *TINY, "--out", tmp_path)
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    assert ended.stderr.splitlines()[-1].startswith(f"error: Could not write {tmp_path}")
    assert cli(*TINY, "--out", tmp_path)[0] == 0


def test_epochs_replace_a_presets_updates_on_a_subset_of_bodies(mini, tmp_path):
    settings = {"training": {"epochs": 2, "batch": 100}, "width": 8}
    dadp_bench.train("oracle", out=tmp_path, dataset=MINI, domains=[3, 1], settings=settings)
    assert np.genfromtxt(tmp_path / "policy.csv", delimiter=",", names=True)["update"][-1] == 160
    assert dadp_bench.load_agent(tmp_path).describe()["domains"] == [1, 3]


def test_an_agent_that_reads_bodies_learns_of_a_shift_in_its_data(cli, store, tmp_path):
    (tmp_path / "bodies.yaml").write_text("- {gravity: 3}\n- {}\n")
    flags = "--domains", tmp_path / "bodies.yaml", "--episodes", "1"
    assert cli("datasets", "build", "mine/hopper/moon-v0", *flags)[0] == 0
    dadp_bench.train(
        "oracle",
        out=tmp_path / "run",
        dataset="mine/hopper/moon-v0",
        settings={"training.updates": 2},
    )
    model = dadp_bench.make_agent("oracle", "Hopper", tmp_path / "run").model
    assert model.bodies([{"gravity": 3}, {}])[:, -1].tolist() == pytest.approx([-1, 1], abs=0.01)


@pytest.mark.filterwarnings("ignore:.*None")
@pytest.mark.parametrize("bound", [20, np.inf])
@pytest.mark.slow
def test_dadp_learns_own_data_in_its_own_units(cli, store, tmp_path, bound):
    rng, flags = np.random.default_rng(0), np.zeros(30, bool)
    episodes = [
        EpisodeBuffer(
            observations=(seen := rng.uniform(-1, 1, (31, 2))),
            actions=10 + 8 * seen[:-1, :1],
            rewards=np.ones(30),
            terminations=flags,
            truncations=flags,
            infos={"domain": np.full(31, number % 2)},
        )
        for number in range(40)
    ]
    spaces = {
        "observation_space": gym.spaces.Box(-1, 1, (2,)),
        "action_space": gym.spaces.Box(0, bound, (1,)),
    }
    minari.create_dataset_from_buffers("lab/rig-v0", episodes, **spaces)
    status, output, _ = cli(
        "train",
        "--agent",
        "dadp",
        "--dataset",
        "lab/rig-v0",
        "--out",
        tmp_path,
        *TINY[TINY.index("--set") :],
    )
    assert status == 0 and "load_agent" in output
    agent = dadp_bench.load_agent(tmp_path)
    agent.reset(2, seed=0)
    actions = agent.act(np.array([[-0.5, 0], [0.5, 0]]), np.zeros(2), np.ones(2, bool))
    assert actions[:, 0] == pytest.approx([6, 14], abs=1.5)
    assert "own loop" in cli("eval", "--agent", "dadp", "--checkpoint", tmp_path)[2]
