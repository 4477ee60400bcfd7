"""`eval` over several runs: which checkpoint plays what, and what survives a failure."""

import sys

import pytest

import dadp_bench
from support import COMMAND, with_file_limit

AGENT = """
from pathlib import Path
import numpy as np

class Steady:
    def __init__(self, task, checkpoint=None):
        self.task, self.value = task, float(checkpoint.read_text()) if checkpoint else 0.5
    def describe(self):
        return {"value": self.value}
    def reset(self, batch_size, seed):
        if batch_size > 1:  # One row only checks that this is the agent of the saved runs.
            with open("played.txt", "a") as log:
                print(self.task.name, file=log)
    def act(self, obs, reward, first):
        broken = Path(f"{self.task.name}.broken")
        value = eval(broken.read_text()) if broken.exists() else self.value
        return np.full((len(obs), *self.task.action_space.shape), value)
"""
TWO_TASKS = ["eval", "--agent", "steady:Steady", "--task", "Hopper", "Walker2d", "--split", "Val"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    (tmp_path / "steady.py").write_text(AGENT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path
    sys.modules.pop("steady", None)


def played(here):
    return (here / "played.txt").read_text().split()


def test_a_late_failure_keeps_the_rest_and_the_same_command_does_what_is_missing(cli, here):
    (here / "Walker2d.broken").write_text("np.nan")
    status, output, errors = cli(*TWO_TASKS, "--out", "r.json")
    assert status == 1 and "Hopper" in output and "NaN" in errors
    assert dadp_bench.load_result("r.json").unfinished == ["Walker2d, training seed 0"]

    (here / "Walker2d.broken").unlink()
    assert cli(*TWO_TASKS, "--out", "r.json")[0] == 0
    assert played(here) == ["Hopper", "Walker2d", "Walker2d"]
    assert cli(*TWO_TASKS, "--out", "fresh.json")[0] == 0
    assert (here / "r.json").read_text() == (here / "fresh.json").read_text()


def test_an_early_failure_does_not_stop_the_later_runs(cli, here):
    (here / "Hopper.broken").write_text("np.nan")
    status, output, _ = cli(*TWO_TASKS)
    assert status == 1 and "Walker2d  Val" in output and "Not finished: Hopper" in output


def test_an_agents_own_error_keeps_its_traceback_and_the_earlier_scores(cli, here):
    (here / "Walker2d.broken").write_text("1 / 0")
    with pytest.raises(ZeroDivisionError):
        cli(*TWO_TASKS, "--out", "r.json")
    assert [score.task for score in dadp_bench.load_result("r.json").scores] == ["Hopper"]


@pytest.mark.parametrize("flags", [["--seed", "1"], ["--split", "OOD"], ["--checkpoint", "other"]])
def test_another_command_does_not_reuse_an_unfinished_file(cli, here, flags):
    (here / "other").write_text("0.1")
    (here / "Walker2d.broken").write_text("np.nan")
    assert cli(*TWO_TASKS, "--out", "r.json")[0] == 1
    assert cli(*TWO_TASKS, "--out", "r.json", *flags)[0] == 1
    assert played(here).count("Hopper") == 2


def test_a_finished_file_is_scored_again(cli, here):
    for _ in range(2):
        assert cli(*TWO_TASKS, "--out", "r.json")[0] == 0
    assert len(played(here)) == 4


def test_an_unsound_body_is_reported_and_the_sound_one_scored(cli, here):
    (here / "b.yaml").write_text("[{friction: 1}, {friction: 0.001}]")
    flags = "--task", "Door", "--domains", "b.yaml", "--out", "r.json"
    status, output, _ = cli("eval", "--agent", "random", *flags)
    assert status == 1 and "Door    Custom" in output and "Not scored: Door body 1" in output
    assert [row.domain for row in dadp_bench.load_result("r.json").episodes] == [0]
    assert {path.name for path in here.iterdir()} == {"b.yaml", "r.json", "steady.py"}


def test_scores_are_printed_when_the_disk_is_full(here):
    ended = with_file_limit(1000, *COMMAND, *TWO_TASKS, "--out", "r.json")
    assert ended.returncode == 1 and "Hopper" in ended.stdout and "Walker2d" in ended.stdout
    assert ended.stderr.splitlines()[-1].startswith("error: Could not write r.json")


def test_the_result_never_replaces_an_input(cli, here):
    (here / "b.yaml").write_text("- {friction: 1}\n")
    status, _, errors = cli("eval", "--agent", "random", "--domains", "b.yaml", "--out", "b.yaml")
    assert status == 2 and "would be lost" in errors
    assert (here / "b.yaml").read_text() == "- {friction: 1}\n"


@pytest.mark.parametrize(
    "given",
    [
        ["{task}-0", "{task}-1"],
        ["Hopper=hopper-0", "walker2d=walker2d-0", "Hopper=hopper-1", "Walker2d=walker2d-1"],
    ],
)
def test_a_strangers_checkpoints_go_to_their_own_tasks_and_seeds(cli, here, given):
    values = {("Hopper", 0): 0.1, ("Hopper", 1): 0.2, ("Walker2d", 0): 0.3, ("Walker2d", 1): 0.4}
    for (task, seed), value in values.items():
        (here / f"{task.lower()}-{seed}").write_text(str(value))
    assert cli(*TWO_TASKS, "--out", "r.json", "--checkpoint", *given)[0] == 0
    runs = dadp_bench.load_result("r.json").runs
    assert {(run.task, run.train_seed): run.settings["value"] for run in runs} == values


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["a", "b"], "TASK=DIR"),
        (["Hopper=a"], "No checkpoint is for Walker2d"),
        (["Hoper=a"], "Did you mean 'Hopper'"),
        (["Hopper=a", "Walker2d=a", "Ant=b"], "Add it to --task"),
        (["{task}"], "does not exist"),
    ],
)
def test_checkpoints_that_do_not_pair_with_the_tasks_are_refused(cli, here, given, cause):
    for name in "ab":
        (here / name).write_text("0")
    status, _, errors = cli(*TWO_TASKS, "--checkpoint", *given)
    assert status == 2 and cause in errors
