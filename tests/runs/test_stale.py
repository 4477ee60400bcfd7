"""Work that is unfinished, or was done for something else, is never taken as finished."""

import importlib
import shutil
import signal
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest

import dadp_bench
from dadp_bench import BenchError, InputError
from dadp_bench.core import registry
from dadp_bench.experts.train import train_experts
from dadp_bench.runs.score import UnfinishedError
from support import FIXTURES, evaluate, onnx_policy

DATA = "dadp/slide/mini-v0"


@pytest.fixture
def slide(tmp_path, store, monkeypatch):
    """Loads a copy of a task's folder of 0.2.0, as a new process would, after an edit to it."""
    folder = shutil.copytree(FIXTURES / "task-2/slide", tmp_path / "slide")
    shutil.copytree(FIXTURES / "task-2/store", store)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(registry, "_tasks", registry._tasks.copy())

    def forget():
        sys.modules.pop("slide", None)
        registry._tasks.pop("Slide", None)
        for name in [name for name in gym.registry if "-Slide-" in name]:
            del gym.registry[name]

    def load(file="task.yaml", old="", new=""):
        forget()
        (folder / file).write_text((folder / file).read_text().replace(old, new))
        return dadp_bench.register_task(importlib.import_module("slide").Slide)

    yield load
    forget()


def test_a_plug_ins_references_and_data_of_0_2_0_still_serve(slide):
    slide()
    for score in evaluate("expert", task="Slide").scores:
        assert score.normalized == pytest.approx(100, abs=5)
    assert len(dadp_bench.load_dataset(DATA, task="Slide").actions) == 2 * 2 * 20


EDITS = {
    "test body": ("task.yaml", "[[0.5]]", "[[-1.9]]"),
    "horizon": ("task.yaml", "horizon: 20", "horizon: 200"),
    "physics": ("__init__.py", "0.1 * action", "0.02 * action"),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_references_of_0_2_0_are_refused_after_an_edit(slide, edit):
    slide(*edit)
    with pytest.raises(InputError, match="has changed since its references were measured"):
        evaluate("random", task="Slide")


@pytest.mark.parametrize("edit", [EDITS["horizon"], EDITS["physics"]], ids=["horizon", "physics"])
def test_data_is_refused_after_an_edit(slide, edit):
    slide(*edit)
    with pytest.raises(InputError, match="is out of date"):
        dadp_bench.load_dataset(DATA, task="Slide")


def test_failed_experts_are_not_installed_and_new_references_notice_any_edit(slide, tmp_path):
    task, out = slide("recipe.yaml", "floor: -100", "floor: 1"), tmp_path / "experts"
    (task.folder / "references.yaml").unlink()
    for rounds in (1, 2):
        with pytest.raises(BenchError, match=r"Train-0 \(.*Test-0 \(.* nothing was installed"):
            train_experts(task, out, workers=1, install=True)
        assert not task.has_experts
        assert len(list(out.glob("slide/Test-0-round-*"))) == rounds
    train_experts(slide("recipe.yaml", "floor: 1", "floor: -100"), out, workers=1, install=True)
    small_edits = [
        ("task.yaml", "[[0.5]]", "[[0.51]]"),
        ("task.yaml", "horizon: 20", "version: v1\nhorizon: 20"),
        ("__init__.py", "0.1 * action", "0.11 * action"),
    ]
    for file, old, new in small_edits:
        edited = slide(file, old, new)
        with pytest.raises(InputError, match="has changed since its references were measured"):
            evaluate("random", task="Slide")
        with pytest.raises(InputError, match="before an edit"):
            train_experts(edited, out, workers=1)
        slide(file, new, old)
        assert evaluate("random", task="Slide")


@pytest.mark.parametrize(
    ("new", "cause"),
    [(", bodies: [[1]]", "Test-0 repeats Train-1"), ("", "test split Test has no `bodies`")],
)
def test_a_split_that_cannot_test_is_named(slide, new, cause):
    with pytest.raises(InputError, match=cause):
        slide("task.yaml", ", bodies: [[0.5]]", new)


FACTORY = """
import os
import numpy as np

def make(task, checkpoint):
    level, size = float(checkpoint.read_text()), task.action_space.shape[0]
    if task.name == "CheetahDir" and os.path.exists("broken"):
        level = np.nan
    return lambda obs: np.full((len(obs), size), level)
"""


@pytest.mark.parametrize(("later", "kept"), [("0.1", True), ("0.7", False)])
def test_eval_resumes_only_what_the_same_checkpoint_played(
    tmp_path, monkeypatch, capsys, later, kept
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "levels.py").write_text(FACTORY)
    (tmp_path / "broken").touch()

    def score(level, out):
        (tmp_path / "level.txt").write_text(level)
        tasks = ["PointRobot", "CheetahDir"]
        return dadp_bench.score(
            "levels:make", tasks, splits="Val", checkpoints="level.txt", out=out
        )

    with pytest.raises(UnfinishedError):
        score("0.1", "result.json")
    (tmp_path / "broken").unlink()
    assert score(later, "result.json") == score(later, None)
    assert ("Keeping PointRobot" in capsys.readouterr().err) is kept


@pytest.mark.parametrize("scored_as", ["files", "function"])
@pytest.mark.slow
def test_policies_other_than_the_scored_ones_are_not_submitted(tmp_path, scored_as):
    path = onnx_policy(tmp_path / "policies/pointrobot-seed-0.onnx", 0.25, sizes=(2, 2))
    agent = path.parent if scored_as == "files" else lambda obs: np.full_like(obs, 0.25)
    result = dadp_bench.evaluate(agent, "PointRobot", protocol="standard", progress=False)
    assert dadp_bench.submit(result, tmp_path / "honest", name="Mine", policies=path.parent)
    onnx_policy(path, 0.5, sizes=(2, 2))
    with pytest.raises(InputError, match="other weights than the run that was scored"):
        dadp_bench.submit(result, tmp_path / "swapped", name="Mine", policies=path.parent)


def test_ctrl_c_reaches_a_script_whose_name_starts_like_the_command(tmp_path):
    script = tmp_path / "dadp-bench-trial.py"
    script.write_text(
        "import signal, dadp_bench\n"
        "try: signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt: print('saved')"
    )

    def listen():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    ended = subprocess.run([sys.executable, script], capture_output=True, preexec_fn=listen)
    assert ended.stdout == b"saved\n"


def test_a_comparison_on_a_users_task_says_how_to_get_the_controls(slide, tmp_path):
    slide()
    (board := tmp_path / "board").mkdir()
    mine = evaluate(lambda obs: -obs, task="Slide")
    assert "There are no controls" in str(dadp_bench.compare(mine, folder=board))
    dadp_bench.submit(evaluate("fixed", task="Slide", protocol="standard"), board)
    assert "Controls: fixed." in str(dadp_bench.compare(mine, folder=board))
