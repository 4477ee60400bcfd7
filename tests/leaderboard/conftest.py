"""A small board, of policies that fall at once."""

from dataclasses import replace

import pytest

import dadp_bench
from dadp_bench.cli.main import main
from dadp_bench.core import registry
from dadp_bench.core.suite import BODIES
from dadp_bench.protocol.merge import part_of
from support import HOSTILE, evaluate, onnx_policy


@pytest.fixture
def one_task(monkeypatch):
    """Ranks as if Walker2d were the whole suite: `standard` runs of every task take too long."""
    monkeypatch.setitem(registry._suites, ("bodies", "v0"), replace(BODIES, tasks=("Walker2d",)))
    monkeypatch.setattr("dadp_bench.leaderboard.entry.CONTROLS", ())  # They have six tasks.


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """Three seeds each of four agents, with a folder of each one's policies, and a quick run."""
    folder = tmp_path_factory.mktemp("runs")
    for name, action in {"steady": -0.6, "kick": -1, "jab": -0.9, "poke": -0.8}.items():
        for seed in range(3):
            onnx_policy(folder / name / f"walker2d-seed-{seed}.onnx", action + seed / 40)
        result = dadp_bench.score(folder / name, protocol="standard")
        for run in result.runs:
            part_of(result, run).save(folder / f"{name}{run.train_seed}.json")
    evaluate("random").save(folder / "quick.json")
    return folder


@pytest.fixture(scope="session")
def board(runs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")
    for agent, seeds, name, dataset in (
        ("steady", 3, "Steady", "none"),
        ("kick", 3, HOSTILE, "none"),
        ("jab", 2, "Two seeds", "none"),
        ("poke", 3, "Other data", "noisy"),
    ):
        dadp_bench.submit(
            [runs / f"{agent}{seed}.json" for seed in range(seeds)],
            folder,
            name=name,
            description=name,
            dataset=dataset,
            command=name,
            link="https://example.org/?a=1&b='\"<i>",
            policies=runs / agent,
        )
    assert main(["leaderboard", "rerun", "--dir", str(folder)]) == 0
    return folder


def pytest_itemcollected(item):
    if "runs" in item.fixturenames:  # Scoring them takes half a minute.
        item.add_marker(pytest.mark.slow)
