"""`train` and its checkpoints, as a user meets them."""

import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file

import dadp_bench
from support import FIXTURES, MINI, TINY, evaluate, interrupt_third_block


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
    assert {value.dtype for value in load_file(checkpoint / "weights.safetensors").values()} == {
        np.dtype("f2")
    }
    curve = np.genfromtxt(checkpoint / "policy.csv", delimiter=",", names=True)
    assert curve["update"].tolist() == [100, 200, 300] and curve["loss"][-1] < curve["loss"][0]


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
        (["--preset", "small"], "Choose from: paper, compact"),
        (["--device", "abacus"], "--device cpu"),
        (["--dataset", "dadp/walker2d/mimi-v0"], "Did you mean"),
    ],
)
def test_bad_requests_are_refused_and_lose_nothing(cli, checkpoint, flags, cause):
    before = {file: file.read_bytes() for file in checkpoint.iterdir()}
    status, _, errors = cli(*TINY, "--out", checkpoint, *flags)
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


def cut(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-40])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (cut("weights.safetensors"), "cut or altered"),
        (cut("checkpoint.json"), "damaged"),
        (edit_manifest(task="Ant"), "trained on Ant"),
        (edit_manifest(agent="bc"), "holds bc"),
        (edit_manifest(format=2), "newer dadp-bench"),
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
    edit_manifest(train_seed=1)(other)
    assert "2 training seeds" in cli(*command)[1]


def test_the_shipped_checkpoint_runs_well():
    result = evaluate("dadp", splits="IID")
    assert result.runs[0].settings["dataset"] == "dadp/walker2d/expert-v0"
    # The leaderboard has the score. This guards against broken weights: `quick` has a standard
    # error of about 5, and its episodes differ between processors.
    assert result.scores[0].normalized > 40


def test_a_stored_format_1_checkpoint_still_acts_alike():
    agent = dadp_bench.make_agent("dadp", "Walker2d", FIXTURES / "checkpoint-1")
    agent.reset(1, 0)
    observations = np.linspace(-1, 1, 3 * 17, dtype=np.float32).reshape(3, 1, 17)
    actions = [
        agent.act(obs, np.zeros(1), np.array([at == 0])) for at, obs in enumerate(observations)
    ]
    expected = json.loads((FIXTURES / "checkpoint-1" / "actions.json").read_text())
    np.testing.assert_allclose(actions, expected, atol=1e-3)
