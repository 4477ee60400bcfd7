"""The manual's examples run, and its generated parts are current."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
import textwrap
import types

import numpy as np
import pytest
import yaml

import dadp_bench
from dadp_bench.cli.main import app
from support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(page, languages):
    found = re.findall(r"```(\w+)\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    return [textwrap.dedent(text) for language, text in found if language in languages.split()]


def executed(code):
    sys.modules["example"] = module = types.ModuleType("example")
    exec(code, vars(module))
    return vars(module)


def shell(script, folder, **variables):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    variables = os.environ | {"PATH": path} | variables
    ended = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=variables, capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


@pytest.mark.slow
def test_every_command_of_the_tutorial_runs(mini, tmp_path):
    install, *steps = blocks("docs/tutorial.md", "sh")
    offline = {"PIP_NO_DEPS": "1", "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    shell(install, ROOT, PIP_TARGET=str(tmp_path / "site"), **offline)
    (tmp_path / "mine.py").write_text(*blocks("docs/tutorial.md", "python"))
    output = shell("".join(steps), tmp_path, PYTHONPATH=str(tmp_path / "site"))
    assert "Fixed is better than memory" in output and "1 of 1 re-run" in output
    assert (tmp_path / "comparison.png").exists()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.slow
def test_the_page_on_own_data_runs(cli, store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record, train, act, export = blocks("docs/own-data.md", "python sh")
    executed(record)
    for command in (train, export):
        assert cli(*shlex.split(command.replace("\\\n", ""))[1:])[0] == 0
    assert abs(executed(act)["action"]).max() <= 2 and (tmp_path / "pendulum.onnx").exists()


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("README.md", "Kalman is better than my_policy"),
        ("docs/protocol.md", "MyAgent (zero-shot)"),
        ("docs/policies.md", "smoothed (zero-shot)"),
        ("docs/environments.md", "friction"),
        ("docs/kit.md", "300/300"),
        ("docs/agents.md", "It runs at"),
    ],
)
@pytest.mark.slow
def test_the_python_examples_run(page, printed, mini, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for code in blocks(page, "python"):
        executed(code)
    assert printed in "".join(capsys.readouterr())


@pytest.mark.slow
def test_a_users_online_agent_enters_the_simulator_track(cli, tmp_path, monkeypatch):
    pytest.importorskip("stable_baselines3")
    monkeypatch.chdir(tmp_path)
    executed(*blocks("docs/simulator.md", "python"))
    board = cli("leaderboard", "show", "--dir", "runs/board", "--table", "OOD")[1]
    assert "trained in the simulator" in board and "2,048 simulator steps" in board


def recipe(word):
    return executed(next(code for code in blocks("docs/datasets.md", "python") if word in code))


def test_the_loading_example_runs(mini):
    assert recipe("first_episode")["data"].observations.shape == (8000, 17)


def test_the_recipe_for_torchrl_keeps_each_transition(mini):
    pytest.importorskip("torchrl")
    steps = recipe("torchrl")["buffer"][995:1005]
    np.testing.assert_array_equal(steps["action"], mini.actions[995:1005])
    np.testing.assert_array_equal(steps["next", "observation"][4], mini.final_observations[0])
    assert steps["next", "done"].nonzero()[:, 0].tolist() == [4]


def test_the_recipe_for_d3rlpy_keeps_each_transition(mini):
    pytest.importorskip("d3rlpy")
    buffer = recipe("d3rlpy")["buffer"]
    step = buffer.transition_picker(buffer.episodes[1], 7)
    found = step.observation, step.action, step.reward[0], step.next_observation
    columns = mini.observations, mini.actions, mini.rewards, mini.next_observations
    assert all(
        np.array_equal(one, column[1007]) for one, column in zip(found, columns, strict=True)
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_recipe_for_filtering_keeps_only_those_bodies(mini):
    data = dadp_bench.load_dataset(recipe("filter_episodes")["dataset"].id)
    np.testing.assert_array_equal(data.actions, mini.actions[mini.domains < 3])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    for block in blocks(page, "sh"):
        for command in re.findall(
            r"(?<!\S)dadp-bench (.*?)(?: &&|$)", block.replace("\\\n", ""), re.M
        ):
            assert app.parse_args(shlex.split(command, comments=True), exit_on_error=False)
    for file, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor and target.is_file():
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
            ]


@pytest.mark.slow
def test_the_generated_pages_are_current():
    subprocess.run([sys.executable, ROOT / "scripts/make_docs.py", "--check"], check=True)


def test_the_readme_stays_short():
    assert len((ROOT / "README.md").read_text(encoding="utf-8").split()) <= 900


def test_the_citation_names_this_version():
    assert yaml.safe_load((ROOT / "CITATION.cff").read_bytes())["version"] == dadp_bench.__version__
