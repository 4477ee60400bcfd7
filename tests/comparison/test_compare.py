"""`compare`, outside a clone."""

import csv
import io
import json

import pytest

import dadp_bench
from dadp_bench.protocol.merge import merge_results
from support import HOSTILE, Constant, evaluate


@pytest.fixture(scope="module")
def mine():
    return evaluate(Constant(1), splits="OOD", name=HOSTILE)


def test_entries_are_compared_by_name_with_verdicts_and_controls(cli):
    status, output, _ = cli("compare", "DADP", "corro", "diffusion", "oracle")
    words = " ".join(output.split())
    assert status == 0 and max(map(len, output.splitlines())) <= 120
    assert "DADP is better than CORRO." in words and "Fixed is better than DADP" in words
    assert "DADP and Diffusion are not significantly different." in words
    assert "Oracle is better than CORRO, though they differ in information" in words


def test_the_figures_are_the_results_own(mine):
    records = json.loads(dadp_bench.compare(mine, "bc").to_text("json"))
    means = {(one["name"], one["minus"]): one["value"] for one in records if one["task"] == "mean"}
    assert means[HOSTILE, None] == pytest.approx(mine.scores[0].normalized)
    assert means[HOSTILE, "BC"] == pytest.approx(means[HOSTILE, None] - means["BC", None])


def test_what_is_unlike_is_said_and_names_stay_text(mine):
    comparison = dadp_bench.compare(mine, "bc")
    words = " ".join(repr(comparison).split())
    assert all(
        part in words for part in ("leaves out HalfCheetah", "mix protocols", "fewer than 3")
    )
    assert "<img" not in comparison._repr_html_() and r"\<img" in comparison.to_text("markdown")
    latex = comparison.to_text("latex")
    assert r"\toprule" in latex and r"\input" not in latex
    assert next(csv.DictReader(io.StringIO(comparison.to_text("csv"))))["name"] == f"'{HOSTILE}"


@pytest.mark.parametrize(
    ("suffix", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")]
)
def test_a_figure_is_written_with_every_line(mine, tmp_path, suffix, start):
    figure = dadp_bench.compare(mine, "bc").plot(tmp_path / f"figure.{suffix}")
    assert (tmp_path / f"figure.{suffix}").read_bytes().startswith(start)
    assert len(figure.axes[0].get_yticklabels()) == len(figure.axes[1].lines) == 2 + 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dadpp"], "Did you mean"),
        (["dadp.json"], "not a file"),
        (["dadp", "--split", "Val"], "do not share the tasks"),
        (["dadp", "--plot", "figure.doc"], ".pdf"),
    ],
)
def test_bad_requests_are_refused(cli, arguments, cause):
    status, _, errors = cli("compare", *arguments)
    assert status == 2 and cause in errors


@pytest.mark.parametrize("flags", [("--suite", "Rewired"), ("--task", "AntRewired")])
def test_a_name_means_the_entry_of_the_suite_that_is_asked_for(cli, flags):
    status, output, _ = cli("compare", "dadp-plus", "bc", "--split", "Switch", *flags)
    assert status == 0 and "suite rewired" in output and "AntRewired" in output
    assert "DADP-plus is better than BC" in " ".join(output.split())


def test_entries_of_two_suites_are_not_compared(cli):
    status, _, errors = cli("compare", "dadp", "dadp-rewired")
    assert status == 2 and "different suites" in errors


def test_the_overall_score_is_the_mean_of_the_suites_and_needs_every_one(cli):
    output = cli("compare", "dadp", "rma", "--suite", "all", "--format", "json")[1]
    scores = {(row["name"], row["suite"]): row for row in json.loads(output) if not row["minus"]}
    suites = [scores["DADP", suite] for suite in ("bodies", "rewired", "meta", "quadruped")]
    overall = scores["DADP", "overall"]
    assert overall["value"] == pytest.approx(sum(row["value"] for row in suites) / 4)
    widths = [row["high"] - row["low"] for row in suites]
    assert 0 < overall["high"] - overall["low"] < sum(widths) / 4
    assert {suite for name, suite in scores if name == "RMA"}.isdisjoint({"meta", "overall"})
    assert ("RMA", "bodies") in scores


def test_eval_takes_several_suites_and_ends_with_the_means(cli, tmp_path):
    flags = "--suite", "meta", "rewired", "--task", "PointRobot", "Walker2dRewired"
    status, output, _ = cli("eval", "--agent", "random", *flags, "--out", tmp_path / "mine.json")
    assert status == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "mine-meta.json",
        "mine-rewired.json",
    ]
    assert "OOD mean over PointRobot: " in output
    assert output.splitlines()[-1].partition("; ")[2].startswith("fixed: ")
    assert "Overall" not in output  # It has not every task of either suite.


def test_results_of_mixed_presets_are_compared_and_say_so():
    def result(task, preset):
        policy = dadp_bench.Policy(
            lambda obs, _, state, noise: (0 * obs[:, :size], state), settings={"preset": preset}
        )
        size = dadp_bench.get_task(task).action_size
        return evaluate(policy, task=task, splits="OOD", name="mine")

    mixed = merge_results([result("PointRobot", "small"), result("CheetahDir", "large")])
    assert "presets large and small" in " ".join(str(dadp_bench.compare(mixed)).split())
