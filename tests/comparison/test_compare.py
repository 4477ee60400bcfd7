"""`compare`, outside a clone."""

import csv
import io
import json

import pytest

import dadp_bench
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
