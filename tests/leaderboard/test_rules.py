"""What may enter a leaderboard, and in which track."""

import json
import shutil

import numpy as np
import pytest

import dadp_bench
from dadp_bench.leaderboard.rules import dataset_track
from dadp_bench.protocol.records import RunRecord
from support import ROOT, Constant, evaluate


def scored(folder, name, value=1.0, **keywords):
    result = evaluate(Constant(value), splits="OOD", protocol="standard", **keywords)
    result.save(folder / name)
    return folder / name


def test_a_relabelled_copy_is_refused_beside_its_original(cli, tmp_path):
    shutil.copy(ROOT / "leaderboard/oracle.json", tmp_path)
    content = json.loads((tmp_path / "oracle.json").read_text()) | {"information": "zero-shot"}
    content["submission"]["name"] = "Mine"
    (tmp_path / "mine.json").write_text(json.dumps(content))
    for command in (["show"], ["verify", tmp_path / "mine.json"]):
        status, _, errors = cli("leaderboard", *command, "--dir", tmp_path)
        assert status == 1 and "hold the same episodes" in errors and "oracle.json" in errors


@pytest.mark.slow
def test_one_policy_is_not_three_seeds(cli, tmp_path):
    files = [scored(tmp_path, f"{seed}.json", train_seed=seed) for seed in range(3)]
    status, _, errors = cli("submit", *files, "--dir", tmp_path / "board")
    assert status == 1 and "one policy" in errors


def test_a_new_entry_uses_evaluation_seed_0(cli, tmp_path):
    status, _, errors = cli(
        "submit", scored(tmp_path, "r.json", seed=4), "--dir", tmp_path / "board"
    )
    assert status == 2 and "--seed 0" in errors


@pytest.mark.slow
def test_runs_of_a_newer_package_join_an_entry_and_other_versions_are_listed(cli, tmp_path):
    old, new = scored(tmp_path, "old.json"), scored(tmp_path, "new.json", 0.9, train_seed=1)
    old.write_text(old.read_text().replace(f'"{dadp_bench.__version__}"', '"0.0.1"'))
    board = tmp_path / "board"
    assert cli("submit", old, new, "--dir", board)[0] == 0
    (board / "past.json").write_text((board / "constant.json").read_text().replace('"v0"', '"v9"'))
    rows = json.loads(
        cli("leaderboard", "show", "--dir", board, "--format", "json", "--table", "OOD")[1]
    )
    rows = [row for row in rows if not row["control"]]
    assert [(row["suite"], row["seeds"]) for row in rows] == [("v0", 2), ("v9", 2)]
    assert "not installed" in rows[1]["unranked"]
    assert cli("leaderboard", "build", "--dir", board, "--out", tmp_path / "site")[0] == 0


def test_a_function_named_fixed_is_not_the_control(cli, tmp_path):
    def fixed(obs):
        return np.ones_like(obs)

    result = dadp_bench.evaluate(fixed, "PointRobot", "OOD", "standard", progress=False)
    assert [line.name for line in dadp_bench.compare(result).lines].count("Fixed") == 1
    assert dadp_bench.submit(result, tmp_path).name == "fixed-own-meta.json"
    with pytest.raises(dadp_bench.InputError, match="name of a control"):
        dadp_bench.submit(result, tmp_path, name="Fixed")
    with pytest.raises(dadp_bench.InputError, match="that control did not play"):
        dadp_bench.submit(result.model_copy(update={"agent": "fixed"}), tmp_path / "other")


def track(pattern, given=None, **settings):
    runs = [
        RunRecord(
            task=task,
            train_seed=0,
            slots=1,
            settings={"dataset": pattern.format(task.lower())} | settings,
        )
        for task in dadp_bench.TASKS
    ]
    return dataset_track(dadp_bench.Result.model_construct(runs=runs), given)


def test_only_the_benchmarks_whole_dataset_is_the_main_track():
    assert track("dadp/{}/expert-v0") == track("dadp/{}/expert-v0", "Expert") == "expert"
    assert track("mine/{}/shaky-v0", "shaky") == "shaky"
    for pattern, settings in (
        ("expert-v0", {}),
        ("mine/{}/expert-v0", {}),
        ("dadp/{}/expert-v0", {"domains": [0]}),
    ):
        assert track(pattern, **settings) != "expert"
        with pytest.raises(dadp_bench.InputError, match="record the dataset"):
            track(pattern, "expert", **settings)
