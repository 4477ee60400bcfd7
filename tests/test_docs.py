"""The manual's examples run, and its generated parts are current."""

import csv
import re
import runpy
import shlex

import pytest

from dadp_bench import SCORED_TASKS
from dadp_bench.cli.main import make_parser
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
        for command in re.findall(r"(?:^|&& )dadp-bench (.*)", block.replace("\\\n", ""), re.M):
            assert make_parser().parse_args(shlex.split(command, comments=True)).run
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


def test_dadps_figures_are_the_leaderboards(cli):
    flags = "--dir", ROOT / "leaderboard", "--format", "csv", "--table", "IID", "OOD", "Extrap"
    page = (ROOT / "docs/dadp.md").read_text(encoding="utf-8")
    rows = list(csv.DictReader(cli("leaderboard", "show", *flags)[1].splitlines()))
    dadp = [row for row in rows if row["file"] == "dadp.json"]
    assert len(dadp) == 3
    for task in SCORED_TASKS:
        line = next(line for line in page.splitlines() if line.startswith(f"| {task}"))
        for row in dadp:
            assert (
                f"{float(row[f'{task}_return']):,.0f} ({float(row[f'{task}_normalized']):.1f})"
                in line
            )


def test_table_7s_figures_are_those_of_its_results(cli):
    flags = "--dir", ROOT / "results/table7", "--format", "csv", "--table", "IID", "OOD"
    rows = csv.DictReader(cli("leaderboard", "show", *flags)[1].splitlines())
    returns = {(row["name"], row["table"]): float(row["Walker2d_return"]) for row in rows}
    page = (ROOT / "docs/analysis.md").read_text(encoding="utf-8")
    for scale in "0", "0.01", "0.05", "0.5", "1", "5":
        iid, ood = (returns[f"guidance-{scale}", split] for split in ("IID", "OOD"))
        assert f"\n| {scale} | {iid:.0f} | {ood:.0f} |" in page
