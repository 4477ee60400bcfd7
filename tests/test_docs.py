"""The manual's examples run, and its generated parts are current."""

import re
import runpy
import shlex

import pytest

from dadp_bench import SCORED_TASKS
from dadp_bench.cli.main import app
from dadp_bench.protocol.result import load_result
from dadp_bench.protocol.scoring import by_seed, compute_scores
from support import ROOT, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_readmes_own_agent_is_scored(tmp_path):
    assert "mastery" in python(blocks(ROOT / "README.md", "python")[0], cwd=tmp_path)


def test_the_environment_and_dataset_examples_run(mini):
    assert "friction" in python(blocks(ROOT / "docs/environments.md", "python")[0])
    assert "(8000, 17)" in python(blocks(ROOT / "docs/datasets.md", "python")[0])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    for block in blocks(page, "sh"):
        for command in re.findall(
            r"(?<!\S)dadp-bench (.*?)(?: &&|$)", block.replace("\\\n", ""), re.M
        ):
            assert app.parse_args(shlex.split(command, comments=True), exit_on_error=False)
    for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_the_reference_page_is_generated_from_the_suite(capsys):
    runpy.run_path(str(ROOT / "scripts/make_reference.py"), run_name="__main__")
    assert capsys.readouterr().out == (ROOT / "docs/reference.md").read_text(encoding="utf-8")


def test_table_1_is_generated_from_the_leaderboard(capsys):
    runpy.run_path(str(ROOT / "scripts/make_table1.py"), run_name="__main__")
    tables = capsys.readouterr().out.split("\n\n")
    pages = "README.md", "docs/baselines.md", "docs/baselines.md"
    for table, page in zip(tables, pages, strict=True):
        assert "Relocate" in table and table in (ROOT / page).read_text(encoding="utf-8")


def test_the_shipped_dadps_figures_are_seed_0_of_its_entry():
    episodes = load_result(ROOT / "leaderboard/dadp.json").episodes
    scores = compute_scores(by_seed(episodes)[0])
    page = (ROOT / "docs/dadp.md").read_text(encoding="utf-8")
    assert len(scores) == 3 * len(SCORED_TASKS)
    for score in scores:
        line = next(line for line in page.splitlines() if line.startswith(f"| {score.task}"))
        assert f"{score.mean_return:,.0f} ({score.normalized:.1f})" in line


def test_tables_4_and_7_are_generated_from_their_results(capsys):
    runpy.run_path(str(ROOT / "scripts/make_ablations.py"), run_name="__main__")
    table_4, table_7 = capsys.readouterr().out.split("\n\n")
    page = (ROOT / "docs/analysis.md").read_text(encoding="utf-8")
    assert "`supervised`" in table_4 and table_4 in page
    assert "| 0.05 |" in table_7 and table_7 in page
