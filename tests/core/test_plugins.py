"""Tasks and suites from outside: by one call, and from installed packages."""

import os
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
import yaml

import dadp_bench
from dadp_bench import InputError
from dadp_bench.core import registry
from support import COMMAND, ROOT, evaluate, python

POINT = """
import numpy as np
from dadp_bench import ArrayTask, Parameter

class Point(ArrayTask):
    name = "Point"
    parameters = (Parameter("goal", "", "m", 0, -2, 2, encoding="linear"),)
    observation_size = action_size = state_size = 1
    step_seconds = 0.1

    def start(self, body, rng):
        return rng.uniform(-0.1, 0.1, 1)

    def advance(self, state, action, body):
        state = state + 0.1 * action
        return state, -abs(state[:, 0] - body["goal"]), np.zeros(len(state), bool)
"""
CARD = """
horizon: 20
groups: [{goal: [-1, 1]}]
columns: [goal]
splits:
  Train: {role: train, bodies: [[-1], [0], [1]]}
  Test: {role: test, bodies: [[0.5]]}
  Any: {role: train}
"""


def install(site, package, name, code=POINT, card=CARD, more=""):
    (site / package).mkdir()
    (site / package / "__init__.py").write_text(code)
    (site / package / "task.yaml").write_text(card)
    (info := site / f"{package}-1.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[dadp_bench.tasks]\n{name} = {package}:Point\n{more}")


def command(site, *arguments):
    environment = os.environ | {
        "PYTHONPATH": str(site),
        "MINARI_DATASETS_PATH": str(site / "store"),
    }
    return subprocess.run(
        [*COMMAND, *map(str, arguments)], env=environment, cwd=site, capture_output=True, text=True
    )


@pytest.fixture
def point(tmp_path, monkeypatch):
    install(tmp_path, "point", "Point")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("_tasks", "_suites"):
        monkeypatch.setattr(registry, name, getattr(registry, name).copy())
    yield dadp_bench.register_task(__import__("point").Point)
    del sys.modules["point"]
    for name in [name for name in gym.registry if "-Point-" in name]:
        del gym.registry[name]


def test_one_call_gives_a_task_without_mujoco_both_environments(point):
    ours, theirs = (
        gym.make_vec("DADP-Point-Any-v0", 3, mode, changes={5: {"goal": -2, "action_delay": 1}})
        for mode in (None, "sync")
    )
    assert (ours.reset(seed=0)[0] == theirs.reset(seed=0)[0]).all()
    for step, action in enumerate(np.random.default_rng(0).uniform(-1, 1, (45, 3, 1))):
        found, expected = ours.step(action), theirs.step(action)
        assert all((one == other).all() for one, other in zip(found[:4], expected[:4], strict=True))
        if step == 10:
            assert found[1] == pytest.approx(-abs(found[0][:, 0] + 2))


def test_a_task_without_experts_gives_raw_returns_in_its_own_suite(point):
    result = evaluate("random", task="point", domains=[{"goal": 0}, {"goal": -2}])
    assert result.suite == "point" and result.episodes[0].returns[0] > result.episodes[1].returns[0]
    dadp_bench.verify_result(result)
    assert [score.normalized for score in evaluate("random", task="Point").scores] == [None, None]
    with pytest.raises(InputError, match="Point has no experts"):
        evaluate("fixed", task="Point")
    with pytest.raises(InputError, match="not in the suite point"):
        dadp_bench.score("random", ["Point", "Hopper"])
    assert dadp_bench.get_suite("bodies").tasks == dadp_bench.TASKS and len(dadp_bench.TASKS) == 6


def test_a_suite_is_a_value_that_a_result_names(point):
    dadp_bench.register_suite(dadp_bench.Suite("hops", "v3", ["Hopper"], ["Val"]))
    result = dadp_bench.score("random", suite="Hops")
    assert (result.suite, result.versions.suite, len(result.scores)) == ("hops", "v3", 1)
    dadp_bench.verify_result(result)
    with pytest.raises(InputError, match="exists"):
        dadp_bench.register_suite(dadp_bench.Suite("bodies", "v0", ["Point"]))


@pytest.mark.slow
def test_each_broken_plug_in_is_named_with_its_cause_and_the_others_work(tmp_path):
    broken = {
        "Crashes": ("import missing_module", CARD, "No module named 'missing_module'"),
        "Hopper": (POINT, CARD, "already a task Hopper"),
        "Lazy": (POINT.replace("def advance", "def other"), CARD, "must define advance"),
        "Wide": (POINT.replace("observation_size =", "observation_size = 2;"), CARD, "shape (2,)"),
        "Endless": (POINT, CARD.replace("horizon: 20", ""), "horizon"),
        "Far": (POINT, CARD.replace("[[0.5]]", "[[5]]"), "from -2 to 2"),
    }
    for name, (code, card, _) in broken.items():
        install(tmp_path, f"bad_{name.lower()}", name, code.replace('"Point"', f'"{name}"'), card)
    install(
        tmp_path,
        "point",
        "Point",
        card="\ufeff" + CARD.replace("horizon: 20", "Horizon: 2e1").replace("\n", "\r\n"),
    )
    listed = command(tmp_path, "list")
    assert listed.returncode == 0 and "DADP-Point-Test-v0" in listed.stdout
    for name, (_, _, cause) in broken.items():
        assert any(name in line and cause in line for line in listed.stderr.splitlines()), name
    assert command(tmp_path, "eval", "--agent", "random", "--task", "Hopper").returncode == 0
    assert command(tmp_path, "datasets", "list").returncode == 0
    refused = command(tmp_path, "eval", "--agent", "random", "--task", "Crashes")
    assert refused.returncode == 2 and "Traceback" not in refused.stderr
    code = "import point, gymnasium as gym; print(gym.make('DADP-Point-Test-v0').reset()[1])"
    assert "domain" in python(code, cwd=tmp_path)  # Its own module may be imported before ours.


@pytest.mark.slow
def test_the_example_package_goes_from_install_to_a_board(tmp_path):
    pip = sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index"
    subprocess.run([*pip, "--target", tmp_path, ROOT / "examples/arm"], check=True)
    recipe = yaml.safe_load((tmp_path / "dadp_arm/recipe.yaml").read_text())
    recipe["family"][0]["steps"], recipe["specialist"]["steps"] = 1500, 5
    recipe |= {"max_rounds": 1, "selection_episodes": 1, "reference_episodes": 5, "floor": 30}
    (tmp_path / "short.yaml").write_text(yaml.safe_dump(recipe))
    brief = "encoder.training.updates=100 policy.training.updates=300 policy.width=32"
    for line in (
        "experts train --task Arm --recipe short.yaml --install --threads 1",
        f"train --agent dadp --task Arm --dataset dadp/arm/mini-v0 --out run --set {brief}",
        "datasets verify dadp/arm/mini-v0",
        "eval --agent dadp --checkpoint run --protocol standard --out run.json",
        "submit run.json --dir board",
        "leaderboard verify --dir board",
        "leaderboard show --dir board",
        "leaderboard show --dir board --suite arm",
    ):
        ended = command(tmp_path, *line.split())
        assert ended.returncode == 0, ended.stderr
    assert "suite arm v0" in ended.stdout
    assert dadp_bench.load_result(tmp_path / "run.json").scores[0].normalized > 20
    assert (
        "its scores rest on them"
        in command(tmp_path, "experts", "train", "--task", "Arm", "--install").stderr
    )
