"""Submitting, ranking, and every way that the leaderboard is shown."""

import csv
import io
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dadp_bench.cli.main import main
from dadp_bench.core import registry
from dadp_bench.core.suite import BODIES
from dadp_bench.leaderboard.statistics import interquartile_mean, probability_of_improvement
from dadp_bench.leaderboard.submit import file_name
from support import ROOT, Constant, evaluate

HOSTILE = "=<img src=x onerror=alert(1)>|[a](b) \\input{x} 5% </script>'\""


@pytest.fixture
def one_task(monkeypatch):
    """Ranks as if Walker2d were the whole suite: `standard` runs of every task take too long."""
    monkeypatch.setitem(registry._suites, ("bodies", "v0"), replace(BODIES, tasks=("Walker2d",)))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Files of agents that fall at once: three seeds each of four, and a quick run."""
    folder = tmp_path_factory.mktemp("runs")
    for seed in range(3):
        kicks = {
            name: Constant(-1 + seed / 20 + at / 99)
            for at, name in enumerate(("kick", "jab", "poke"))
        }
        for name, agent in ({"random": "random"} | kicks).items():
            result = evaluate(agent, protocol="standard", train_seed=seed, name=name)
            result.save(folder / f"{name}{seed}.json")
    evaluate("random").save(folder / "quick.json")
    return folder


@pytest.fixture(scope="module")
def board(runs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")
    for pattern, name, dataset in (
        ("random?", "Random", "none"),
        ("kick?", HOSTILE, "none"),
        ("jab[01]", "Two seeds", "none"),
        ("poke?", "Other data", "noisy"),
    ):
        flags = [
            "--name",
            name,
            "--dataset",
            dataset,
            "--link",
            "https://example.org/?a=1&b='\"<i>",
        ]
        assert (
            main(["submit", *map(str, runs.glob(f"{pattern}.json")), *flags, "--dir", str(folder)])
            == 0
        )
    return folder


def show(cli, board, form):
    return cli("leaderboard", "show", "--dir", board, "--table", "ood", "--format", form)[1]


def test_entries_rank_only_with_their_like_and_with_three_seeds(cli, runs, board, one_task):
    assert cli("leaderboard", "verify", "--dir", board)[1].endswith("4 verified, 0 refused.\n")
    rows = {row["name"]: row for row in json.loads(show(cli, board, "json"))}
    better, worse = sorted((rows["Random"], rows[HOSTILE]), key=lambda row: -row["iqm"])
    assert (better["rank"], worse["rank"], rows["Other data"]["rank"]) == (1, 2, 1)
    assert better["probability_of_beating"] == {worse["file"]: 1.0}
    assert (rows["Two seeds"]["rank"], rows["Two seeds"]["unranked"]) == (
        None,
        "fewer than 3 seeds",
    )
    returns = [
        json.loads(file.read_text())["scores"][1]["return"] for file in runs.glob("random?.json")
    ]
    found = rows["Random"]["Walker2d_return"], rows["Random"]["Walker2d_return_std"]
    assert found == pytest.approx((np.mean(returns), np.std(returns, ddof=1)))


def test_an_entry_with_a_task_missing_is_listed_unranked(cli, board):
    for row in json.loads(show(cli, board, "json")):
        assert row["rank"] is None and row["iqm"] is None
        assert row["unranked"] == "no IID for HalfCheetah, Hopper, Ant, Door, Relocate"


def test_an_entry_with_a_split_missing_is_listed_unranked(cli, tmp_path, one_task):
    evaluate("random", splits="OOD", protocol="standard").save(tmp_path / "run.json")
    assert (
        "unranked (no IID" in cli("submit", tmp_path / "run.json", "--dir", tmp_path / "board")[1]
    )
    assert "unranked: no IID" in show(cli, tmp_path / "board", "terminal")


def test_names_stay_text_in_every_format(cli, board):
    assert HOSTILE in show(cli, board, "terminal")
    assert f"'{HOSTILE}" in [
        row["name"] for row in csv.DictReader(io.StringIO(show(cli, board, "csv")))
    ]
    assert r"=\<img src=x onerror=alert\(1\)\>\|\[a\]\(b\) \\input\{x\}" in show(
        cli, board, "markdown"
    )
    latex = show(cli, board, "latex")
    assert r"\textbackslash{}input\{x\} 5\%" in latex and r"\input" not in latex


@pytest.mark.parametrize(
    ("files", "flags", "cause"),
    [
        (["quick"], [], "quick run cannot enter"),
        (["random0", "kick1"], [], "mix agents"),
        (["random0", "random0"], [], "--train-seed"),
        (["random0"], ["--link", "javascript:alert(1)"], "--link"),
        (["random0"], ["--name", "two\nlines"], "--name"),
        (["kick0"], ["--name", "Mine"], "hold the same episodes"),
        (["random0"], ["--name", "RANDOM"], "--overwrite"),
    ],
)
def test_submit_refuses_and_changes_nothing(cli, runs, board, files, flags, cause):
    before = {file: file.read_bytes() for file in board.iterdir()}
    status, _, errors = cli(
        "submit", *(runs / f"{name}.json" for name in files), *flags, "--dir", board
    )
    assert status != 0 and cause in errors
    assert {file: file.read_bytes() for file in board.iterdir()} == before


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
    content = json.loads((runs / "random1.json").read_text())
    edit(content)
    (tmp_path / "other.json").write_text(json.dumps(content))
    files = runs / "random0.json", tmp_path / "other.json"
    assert cause in cli("submit", *files, "--dataset", "expert", "--dir", tmp_path / "board")[2]


def test_the_folder_takes_only_entries_and_they_are_replaced_on_request(cli, runs, tmp_path):
    for flags in ([], ["--overwrite", "--compute", "none"]):
        assert cli("submit", runs / "random0.json", "--dir", tmp_path, *flags)[0] == 0
    assert json.loads((tmp_path / "random.json").read_text())["submission"]["compute"] == "none"
    shutil.copy(runs / "quick.json", tmp_path)
    for command in (["verify"], ["show"], ["build", "--out", tmp_path / "site"]):
        status, _, errors = cli("leaderboard", *command, "--dir", tmp_path)
        assert status == 1 and "quick.json" in errors


def test_replacing_an_entry_names_the_runs_that_it_drops(cli, runs, tmp_path):
    entry, flags = tmp_path / "random.json", ("--dir", tmp_path, "--overwrite")
    entry.write_text("damaged")
    for files in ([runs / "random0.json"], [entry, runs / "random1.json"]):
        status, _, errors = cli("submit", *files, *flags)
        assert status == 0 and not errors
    status, _, errors = cli("submit", runs / "random1.json", *flags)
    assert status == 0 and errors.endswith("these runs: Walker2d seed 0.\n")


@given(st.text(min_size=1) | st.sampled_from(["../../x", "/etc/x", "..", "C:\\x", ".git"]))
def test_a_name_cannot_choose_the_path(name):
    assert Path(file_name(name)).parent == Path() and file_name(name)[0].isalnum()


def test_the_interval_resamples_seeds_within_tasks():
    tight = [np.array([10.0, 10.1, 9.9]), np.array([90.0, 90.1, 89.9])]
    wide = [np.array([0.0, 30, 60]), np.array([40.0, 70, 100])]
    value, low, high = interquartile_mean(tight)
    assert value == pytest.approx(50) and high - low < 0.5, "tasks were resampled"
    estimate = interquartile_mean(wide)
    assert estimate == interquartile_mean(wide) and estimate.value == (30 + 40 + 60 + 70) / 4
    reference = stats.bootstrap(
        wide,
        lambda *samples: stats.trim_mean(np.concatenate(samples), 0.25),
        vectorized=False,
        method="percentile",
        n_resamples=2000,
    ).confidence_interval
    assert estimate[1:] == pytest.approx(reference, abs=8) and estimate.high - estimate.low > 35
    assert interquartile_mean([np.array([5.0])]) == (5, None, None)


samples = st.lists(st.integers(0, 5), min_size=1, max_size=5).map(np.array)


@given(st.lists(st.tuples(samples, samples), min_size=1, max_size=3))
def test_the_probability_of_improvement_is_mann_whitneys(tasks):
    expected = np.mean([stats.mannwhitneyu(x, y).statistic / (len(x) * len(y)) for x, y in tasks])
    assert probability_of_improvement(*zip(*tasks, strict=True)) == pytest.approx(expected)


def test_the_repositorys_entries_verify(cli):
    status, output, _ = cli("leaderboard", "verify", "--dir", ROOT / "leaderboard")
    assert status == 0 and all(f"{name}.json" in output for name in ("random", "expert", "dadp"))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
@pytest.mark.parametrize("width", [1280, 360])
def test_the_site_works_from_disk_in_a_browser(cli, board, tmp_path, width, one_task):
    playwright = pytest.importorskip("playwright.sync_api")
    assert cli("leaderboard", "build", "--dir", board, "--out", tmp_path)[0] == 0
    events, address = [], (tmp_path / "index.html").as_uri()
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda happened: events.append(happened))
        page.on("request", lambda request: events.append(request.url))
        page.goto(address)
        table = page.locator("#OOD table.sortable").filter(has_text="Two seeds")
        for descending in (True, False):
            table.get_by_role("button", name="IQM").click()
            values = table.locator("tbody td:nth-child(3)").evaluate_all(
                "cells => cells.map(c => +c.dataset.value)"
            )
            assert len(values) == 3 and values == sorted(values, reverse=descending)
        table.get_by_role("link", name=HOSTILE, exact=True).click()
        playwright.expect(page.locator(".entry[open] .heat span")).to_have_count(25 + 15)
        assert page.locator(".entry[open] a").get_attribute("href").endswith("'\"<i>")
        assert page.locator("#OOD .interval").count() == 4 and page.locator("img").count() == 0
        assert "not comparable" in page.locator("#paper").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        browser.close()
    assert events == [address]
