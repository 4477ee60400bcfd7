"""The test of `OOD` against `Fresh`: on known distributions, and on a policy that cheats."""

import json

import numpy as np
import pytest
from memoriser import memoriser

import dadp_bench
from dadp_bench.leaderboard.entry import load_entries
from dadp_bench.leaderboard.overfit import overfit
from dadp_bench.protocol.scoring import by_split, normalized_array
from support import ROOT

KINDS = {
    "spread out": lambda rng, size: rng.normal(70, 30, size),
    "falls on a few": lambda rng, size: rng.normal(100, 3, size) - 90 * (rng.random(size) < 0.1),
    "all alike": lambda rng, size: np.full(size, 100.0),
}


def bodies(kind, count, rng):
    return {task: KINDS[kind](rng, (1, count, 1)) for task in "abcdef"}


@pytest.mark.parametrize("kind", KINDS)
def test_an_honest_agent_passes_99_times_in_100_whatever_its_scores(kind):
    rng = np.random.default_rng(0)
    trials = (overfit(bodies(kind, 15, rng), bodies(kind, 30, rng)) for _ in range(1000))
    assert sum(found is not None for found in trials) <= 10


def test_knowing_the_bodies_of_one_task_is_named():
    rng = np.random.default_rng(0)
    listed, fresh = (bodies("spread out", count, rng) for count in (15, 30))
    listed = {task: own - 15 for task, own in listed.items()} | {"c": listed["c"] + 100}
    assert overfit(listed, fresh).what == "c score"


def test_every_entry_of_ours_has_played_fresh_and_passed():
    for entry in load_entries(ROOT / "leaderboard"):
        assert entry.summary("Fresh") and entry.rerun.held, entry.path.name


@pytest.mark.slow
def test_the_test_bodies_own_specialists_are_caught_over_the_suite():
    result = dadp_bench.evaluate(memoriser, dadp_bench.TASKS, ["OOD", "Fresh"], progress=False)
    listed, fresh = (
        {
            t: normalized_array(rows)
            for (t, s), rows in by_split(result.episodes).items()
            if s == split
        }
        for split in ("OOD", "Fresh")
    )
    assert listed["Walker2d"].mean() > 95 and overfit(listed, fresh).what == "mean"


@pytest.mark.slow
def test_such_an_entry_holds_its_claims_but_has_no_rank(cli, tmp_path, monkeypatch):
    suite = dadp_bench.Suite("bodies", "v0", ("HalfCheetah",), ("OOD",))
    monkeypatch.setitem(dadp_bench.core.registry._suites, ("bodies", "v0"), suite)
    monkeypatch.setattr("dadp_bench.leaderboard.entry.CONTROLS", ())
    monkeypatch.setattr("dadp_bench.leaderboard.entry.MIN_SEEDS", 1)
    dadp_bench.export(memoriser, "HalfCheetah", tmp_path / "mine")
    result = dadp_bench.score(tmp_path / "mine", protocol="standard")
    dadp_bench.submit(result, tmp_path, policies=tmp_path / "mine", dataset="expert")
    monkeypatch.setattr("secrets.randbits", lambda bits: 7)
    status, output, _ = cli("leaderboard", "rerun", "--dir", tmp_path)
    assert status == 1 and "more often than chance" in output and "not the claimed" not in output
    row = json.loads(cli("leaderboard", "show", "--dir", tmp_path, "--format", "json")[1])[0]
    assert row["mean"] > 95 > 90 > row["fresh"] and row["rank"] is None
    assert row["unranked"] == "better on the listed test bodies than on Fresh"
