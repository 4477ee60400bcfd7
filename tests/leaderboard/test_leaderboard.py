"""Submitting, ranking, and the leaderboard as text."""

import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dadp_bench.core.suite import BODIES, REWIRED
from dadp_bench.leaderboard.entry import read_entry
from dadp_bench.leaderboard.folder import file_stem
from support import HOSTILE, ROOT, Constant, evaluate


def show(cli, board, form):
    return cli("leaderboard", "show", "--dir", board, "--table", "ood", "--format", form)[1]


def rivals(cli, board):
    return {row["name"]: row for row in json.loads(show(cli, board, "json")) if not row["control"]}


def test_entries_rank_only_with_their_like_and_with_three_seeds(cli, runs, board, one_task):
    assert cli("leaderboard", "verify", "--dir", board)[1].endswith("4 verified, 0 refused.\n")
    rows = rivals(cli, board)
    better, worse = sorted((rows["Steady"], rows[HOSTILE]), key=lambda row: -row["mean"])
    assert (better["rank"], worse["rank"], rows["Other data"]["rank"]) == (1, 2, 1)
    assert better["probability_of_beating"] == {worse["file"]: 1.0}
    assert (rows["Two seeds"]["rank"], rows["Two seeds"]["unranked"]) == (
        None,
        "fewer than 3 seeds",
    )
    replayed = json.loads((board / "reruns/steady.json").read_text())["episodes"]
    returns = [
        np.mean([r["returns"] for r in replayed if (r["split"], r["train_seed"]) == ("OOD", seed)])
        for seed in range(3)
    ]
    found = rows["Steady"]["Walker2d_return"], rows["Steady"]["Walker2d_return_std"]
    assert found == pytest.approx((np.mean(returns), np.std(returns, ddof=1)))


def test_an_entry_with_a_task_missing_is_listed_unranked(cli, board):
    for row in rivals(cli, board).values():
        assert row["rank"] is None and row["mean"] is None
        assert row["unranked"] == "no IID for HalfCheetah, Hopper, Ant, Door, Relocate"


def test_an_entry_with_a_split_missing_is_listed_unranked(cli, tmp_path, one_task):
    evaluate(Constant(-1), splits="OOD", protocol="standard").save(tmp_path / "run.json")
    assert (
        "unranked (no IID" in cli("submit", tmp_path / "run.json", "--dir", tmp_path / "board")[1]
    )
    assert "unranked: no IID" in show(cli, tmp_path / "board", "terminal")


def test_names_stay_text_in_every_format(cli, board):
    assert HOSTILE in show(cli, board, "terminal")
    assert f"'{HOSTILE}" in [
        row["name"] for row in csv.DictReader(io.StringIO(show(cli, board, "csv")))
    ]
    assert r"=\<img src=x onerror=alert(1)\>\|\[a\](b) \\input\{x\}" in show(cli, board, "markdown")
    latex = show(cli, board, "latex")
    assert r"\textbackslash{}input\{x\} 5\%" in latex and r"\input" not in latex


@pytest.mark.parametrize(
    ("files", "flags", "cause"),
    [
        (["quick"], [], "quick run cannot enter"),
        (["steady0", "kick1"], [], "mix agents"),
        (["steady0", "steady0"], [], "--train-seed"),
        (["steady0"], ["--link", "javascript:alert(1)"], "--link"),
        (["steady0"], ["--name", "two\nlines"], "--name"),
        (["kick0"], ["--name", "Mine"], "hold the same episodes"),
        (["steady0"], ["--name", "STEADY"], "--overwrite"),
    ],
)
def test_submit_refuses_and_changes_nothing(cli, runs, board, files, flags, cause):
    before = {file: file.read_bytes() for file in board.rglob("*.*")}
    status, _, errors = cli(
        "submit", *(runs / f"{name}.json" for name in files), *flags, "--dir", board
    )
    assert status != 0 and cause in errors
    assert {file: file.read_bytes() for file in board.rglob("*.*")} == before


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda content: content["versions"].update(suite="v9"), "suite v9"),
        (
            lambda content: content["runs"][0]["settings"].update(dataset="dadp/walker2d/noisy-v0"),
            "record the dataset noisy",
        ),
    ],
)
def test_submit_refuses_mixed_versions_and_a_mislabelled_dataset(cli, runs, tmp_path, edit, cause):
    content = json.loads((runs / "steady1.json").read_text())
    edit(content)
    (tmp_path / "other.json").write_text(json.dumps(content))
    files = runs / "steady0.json", tmp_path / "other.json"
    assert cause in cli("submit", *files, "--dataset", "expert", "--dir", tmp_path / "board")[2]


def test_the_folder_takes_only_entries_and_they_are_replaced_on_request(cli, runs, tmp_path):
    for flags in ([], ["--overwrite", "--compute", "none"]):
        assert cli("submit", runs / "steady0.json", "--dir", tmp_path, *flags)[0] == 0
    assert json.loads((tmp_path / "steady.json").read_text())["submission"]["compute"] == "none"
    shutil.copy(runs / "quick.json", tmp_path)
    for command in (["verify"], ["show"], ["build", "--out", tmp_path / "site"]):
        status, _, errors = cli("leaderboard", *command, "--dir", tmp_path)
        assert status == 1 and "quick.json" in errors


def test_replacing_an_entry_names_the_runs_that_it_drops(cli, runs, tmp_path):
    entry, flags = tmp_path / "steady.json", ("--dir", tmp_path, "--overwrite")
    entry.write_text("damaged")
    for files in ([runs / "steady0.json"], [entry, runs / "steady1.json"]):
        status, _, errors = cli("submit", *files, *flags)
        assert status == 0 and not errors
    status, _, errors = cli("submit", runs / "steady1.json", *flags)
    assert status == 0 and errors.endswith("these runs: Walker2d seed 0.\n")


@given(st.text(min_size=1) | st.sampled_from(["../../x", "/etc/x", "..", "C:\\x", ".git"]))
def test_a_name_cannot_choose_the_path(name):
    assert Path(file_stem(name)).parent == Path() and file_stem(name)[0].isalnum()


@pytest.mark.parametrize("form", ["terminal", "markdown", "latex", "csv", "json"])
@pytest.mark.slow
def test_the_shipped_board_shows_outside_a_clone_with_its_controls(cli, form):
    status, output, _ = cli("leaderboard", "show", "--format", form, "--table", "OOD")
    assert status == 0 and all(
        name in output for name in ("DADP", "Fixed", "Nearest", "Random", "Expert")
    )
    assert form != "terminal" or max(map(len, output.splitlines())) <= 120


def test_the_repositorys_entries_verify_are_small_and_were_re_run(cli):
    assert cli("leaderboard", "verify", "--dir", ROOT / "leaderboard")[0] == 0
    rows = {row["file"]: row for row in json.loads(show(cli, ROOT / "leaderboard", "json"))}
    told = "dadp-plus", "oracle", "rma", "dr"
    for name in ("dadp", "diffusion", "corro", "prompt-dt", "meta-dt", "bc", *told):
        row = rows[f"{name}.json"]
        assert row["rank"] and (row["rerun_seeds"], row["seeds"]) == (1, 3)
        assert row["reads_parameters"] == (name in told)
        assert row["mean"] == pytest.approx(
            np.mean([row[f"{task}_normalized"] for task in BODIES.tasks])
        )
        assert (ROOT / "leaderboard" / row["file"]).stat().st_size < 10**6
    for name in ("dadp", "dadp-plus", "bc"):
        row = rows[f"{name}-recovery.json"]
        assert row["rank"]
        assert (row["dataset"], row["rerun_seeds"], row["seeds"]) == ("recovery", 1, 3)


@pytest.mark.parametrize("suite", ["bodies", "rewired", "meta", "quadruped"])
def test_kalman_is_ranked_by_a_re_run_of_every_seed(cli, suite):
    flags = "--dir", ROOT / "leaderboard", "--suite", suite, "--table", "OOD", "--format", "json"
    rows = json.loads(cli("leaderboard", "show", *flags)[1])
    (row,) = (row for row in rows if row["name"] == "Kalman")
    assert row["rank"]
    assert (row["rerun_seeds"], row["reads_parameters"]) == (3, False)


def test_the_suite_meta_keeps_its_tracks_apart(cli):
    flags = "--dir", ROOT / "leaderboard", "--suite", "meta", "--table", "OOD", "--format", "json"
    rows = json.loads(cli("leaderboard", "show", *flags)[1])
    tracks = {}
    for row in (row for row in rows if row["dataset"] == "medium"):
        tracks.setdefault(row["information"], set()).add(row["file"].removesuffix("-meta.json"))
        assert row["rerun_seeds"] and bool(row["rank"]) == (row["seeds"] == 3)
    pooling = {"corro", "focal", "unicorn"}
    published = {*pooling, "meta-dt", "prompt-dt"}
    assert tracks == {
        "zero-shot": {*published, "dadp", "bc", "kalman-medium"},
        "few-shot": {f"{name}-few-shot" for name in pooling},
        "demonstration": {f"{name}-demonstration" for name in published},
    }


@pytest.mark.parametrize("task", REWIRED.tasks)
def test_the_rewired_tasks_need_adaptation_and_can_be_solved(task):
    def score(agent, split):
        entry = read_entry(ROOT / "leaderboard" / f"{agent}-rewired.json")
        return entry.summary(split).tasks[task]

    assert max(score("fixed", "OOD"), score("bc", "OOD")) <= 20
    assert score("dadp-plus", "OOD") >= 90 and score("dadp-plus", "Switch") >= 80


def test_the_rewired_quadruped_needs_adaptation_and_leaves_room():
    def score(agent, split):
        entry = read_entry(ROOT / "leaderboard" / f"{agent}-quadruped.json")
        return entry.summary(split).tasks["QuadrupedRewired"]

    assert max(score("fixed", "OOD"), score("bc", "OOD")) < 30
    assert score("kalman", "OOD") > 80
    assert score("expert", "Extrap") > score("kalman", "Extrap") + 30


def test_the_overview_fits_one_screen_and_joins_an_agents_entries(cli):
    lines = cli("leaderboard", "show")[1].splitlines()
    assert len(lines) <= 50 and max(map(len, lines)) <= 120
    assert {line.split()[0] for line in lines[4:11]} >= {"Kalman", "DADP", "Fixed", "Expert"}
    records = json.loads(cli("leaderboard", "show", "--table", "Overview", "--format", "json")[1])
    dadp = {r["suite"]: r for r in records if (r["name"], r["track"]) == ("DADP", "recovery data")}
    overall = dadp.pop("overall")
    assert dadp["rewired"]["file"] == "dadp-rewired.json" and overall["leads_fixed"]
    assert overall["value"] == pytest.approx(np.mean([one["value"] for one in dadp.values()]))
    assert not next(r for r in records if r["file"] == "dadp.json")["leads_fixed"]
    assert all(record["fresh"] is not None for record in records)


def test_an_overview_of_many_agents_keeps_its_controls_and_says_what_it_hides(cli, monkeypatch):
    monkeypatch.setattr("dadp_bench.leaderboard.overview.MOST_LINES", 6)
    output = cli("leaderboard", "show", "--suite", "rewired", "--table", "overview")[1]
    assert "Random" in output and "CORRO" not in output and "8 more agents" in output


def test_the_board_means_the_papers_tasks_unless_a_suite_is_named(cli):
    _, usual, hint = cli("leaderboard", "show", "--table", "OOD", "--format", "csv")
    assert (
        "Relocate" in usual
        and "ewired" not in usual
        and "--suite meta or quadruped or rewired" in hint
    )
    _, named, hint = cli("leaderboard", "show", "--suite", "rewired", "--table", "Switch")
    assert "AntRewired" in named and "Relocate" not in named and not hint
