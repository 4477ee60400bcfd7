"""The command line, and the files that users type."""

import functools
import json
import os
import signal
import subprocess
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dadp_bench import TASKS, InputError, atomic_path, get_task
from dadp_bench.core.bodies import custom_domains
from support import COMMAND, evaluate, python

OWN_AGENT = """
import numpy as np

class Still:
    def __init__(self, task, checkpoint=None):
        assert task.name == "Walker2d" and task.observation_space.shape == (17,)
        value = float(checkpoint.read_text()) if checkpoint else 1
        self.action = np.full(task.action_space.shape, value)
    def reset(self, batch_size, seed): pass
    def act(self, obs, reward, first): return np.tile(self.action, (len(obs), 1))

def plain(task): return Still(task)
def nothing(task): return None

def balls_only(task):
    import dadp_bench
    if task.name != "Relocate":
        raise dadp_bench.UnsupportedTaskError("It only lifts balls.")
    return dadp_bench.make_agent("random", "Relocate")
"""


@pytest.fixture
def own_agent(tmp_path, monkeypatch):
    (tmp_path / "own_agent.py").write_text(OWN_AGENT)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "restores-the-path")


def test_a_users_factory_is_scored_per_domain(cli, own_agent):
    flags = "--task", "walker2d", "--split", "val", "--per-domain", "--out", "new/result.json"
    status, output, errors = cli("eval", "--agent", "own_agent:Still", *flags)
    assert status == 0 and "left_leg_mass" in output and "own_agent:Still (zero-shot)" in output
    assert "100%" in errors
    assert cli("leaderboard", "verify", "new/result.json")[0] == 0


def test_a_users_own_checkpoints_are_numbered_as_seeds(cli, own_agent, tmp_path):
    for name, value in (("a", "1"), ("b", "-1")):
        (tmp_path / name).write_text(value)
    flags = "--task", "Walker2d", "--split", "Val", "--checkpoint", "a", "b", "--out", "result.json"
    assert cli("eval", "--agent", "own_agent:Still", *flags)[0] == 0
    episodes = json.loads((tmp_path / "result.json").read_text())["episodes"]
    assert [row["train_seed"] for row in episodes] == [0] * 5 + [1] * 5
    assert episodes[0]["returns"] != episodes[5]["returns"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("eval --agent dapd", "Did you mean 'dadp'"),
        ("eval --agent random --task Walker", "Did you mean 'Walker2d'"),
        ("eval --agent own_agent:plane", "Did you mean 'plain'"),
        ("eval --agent own_agent.py:plain", "without .py"),
        ("eval --agent ./own_agent.py:plain", "not module:factory"),
        ("eval --agent own_agent:nothing", "not an agent"),
        ("eval --agent own_agent:plain --checkpoint .", "checkpoint="),
        ("eval --agent random --out .", "Cannot write"),
        ("eval --agent random --domains missing.yaml", "not a file"),
        ("train --agent random --task Walker2d --out run", "trainable agent"),
        ("datasets build dadp/walker2d/export-v0", "Did you mean"),
        ("datasets build ../../x-v0 --episodes 1", "not a dataset id"),
        ("datasets build dadp/walker2d/mini-v0 --noise 0.1", "id of your own"),
        ("datasets build mine/walker2d/a-v0 --noise nan", "--noise"),
        ("datasets verify dadp/walker2d/noisy-v0", "datasets build"),
        ("eval --agent own_agent:balls_only --task Ant", "only lifts balls"),
        ("leaderboard show --dir nowhere", "--dir"),
        ("eval --agent random --out own_agent.py", "would be lost"),
        ("eval --agent random --seed -1", "--seed"),
        ("eval --agent random --suite bodys", "Did you mean 'bodies'"),
        ("eval --agent random --tasks Ant", "--task"),
        ("train --agent bc --out run", "--task"),
    ],
)
def test_bad_input_gets_one_line_with_the_remedy(cli, own_agent, command, cause):
    status, output, errors = cli(*command.split())
    assert status != 0 and not output
    assert cause in errors.splitlines()[-1]


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.slow
def test_every_task_gives_raw_returns_on_custom_bodies(cli, tmp_path, task):
    bodies, out = tmp_path / "bodies.yaml", tmp_path / "result.json"
    bodies.write_text("- {friction: 0.7}\n")
    flags = "--task", task, "--domains", bodies, "--per-domain", "--out", out
    assert f"{task} Custom" in cli("eval", "--agent", "random", *flags)[1]
    assert cli("leaderboard", "verify", out)[0] == 0


def test_list_names_environments_parameters_and_agents(cli):
    output = cli("list")[1]
    assert "DADP-Walker2d-Extrap-v0" in output and "knee_height" in output
    agents, trainable = (set(line.split(": ")[1].split(", ")) for line in output.splitlines()[-2:])
    others = {"expert", "fixed", "nearest", "random", "kalman-medium"}
    others |= {f"{name}-few-shot" for name in ("corro", "focal", "unicorn")}
    with_demonstration = "corro", "focal", "unicorn", "prompt-dt", "meta-dt"
    others |= {f"{name}-demonstration" for name in with_demonstration}
    others |= {f"{name}-recovery" for name in ("bc", "dadp", "dadp-plus")}
    assert "dadp" in trainable and agents - trainable == others


def test_help_loads_nothing_heavy():
    code = "import sys, dadp_bench.cli.main; print(*sys.modules)"
    assert not {"torch", "mujoco", "minari", "pydantic", "scipy"} & set(python(code).split())


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf- friction: 1.5\r\n  mass_scale: 0.9\r\n",
        b"\n# mine\n\n- {FRICTION: 15e-1, Mass_Scale: .9}\n\n",
        b'[{"friction": "1.5", "mass_scale": 9E-1}]',
        "- {friction: 1.5, mass_scale: 0.9}".encode("utf-16"),
    ],
)
def test_domain_files_as_people_save_them(tmp_path, content):
    (tmp_path / "bodies.yaml").write_bytes(content)
    expected = custom_domains(get_task("Walker2d"), [{"friction": 1.5, "mass_scale": 0.9}])
    assert custom_domains(get_task("Walker2d"), tmp_path / "bodies.yaml") == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "must be a list"),
        (b"friction: 1.5", "must be a list"),
        (b"- {friction: 1,5}", "with a point"),
        (b"- friction: 1,5", "not '1,5'"),
        (b"- {friction: 1, Friction: 2}", "given twice"),
        (b"- friction: .nan", "friction"),
        (b"- friction: 1\n\tmass_scale: 2", "line 2"),
        (b"- !!python/object/apply:os.getcwd []", "A body is a mapping"),
        (b"# \xe9\n- {}", "UTF-8"),
        ("- friction:\u00a01.5".encode(), "line 1 has a non-breaking"),
        (b"- {friction: [2, 1]}", "reversed"),
        (b"- {action_delay: 1.5}", "whole number"),
        (b"- {changes: {1000: {friction: 1}}}", "from 0 to 999"),
        (b"- {changes: {5: {foot_length: 0.4}}}", "shapes the body"),
        (b"- {changes: [friction]}", "maps steps"),
        (b"[" * 10_000, "nests deeper"),
        (b"#" * (2**20 + 1), "larger than"),
    ],
    ids=range(17),
)
def test_ambiguous_or_broken_domain_files_name_the_cause(tmp_path, content, cause):
    (tmp_path / "bodies.yaml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        custom_domains(get_task("Walker2d"), tmp_path / "bodies.yaml")


@given(st.text("-{}[]:,&*!?#|>'\"\n aftricon1.", max_size=30))
def test_any_domain_file_is_read_or_refused_cleanly(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("fuzz") / "bodies.yaml"
    path.write_text(text)
    try:
        assert custom_domains(get_task("Walker2d"), path)
    except InputError as error:
        assert "bodies.yaml" in str(error)


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    (tmp_path / "result.json").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(tmp_path / "result.json") as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_ctrl_c_ends_an_evaluation_without_a_traceback_or_a_file(tmp_path):
    command = [*COMMAND, "eval", "--agent", "expert", "--protocol", "paper", "--out", "result.json"]
    # The child of a shell's background job would inherit an ignored SIGINT.
    listen = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=listen
    ) as process:
        process.stderr.read(10)  # The progress bar is up.
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        errors = process.stderr.read()
    assert process.returncode == 130 and "Traceback" not in errors
    assert not list(tmp_path.iterdir())


def test_eval_skips_unsupported_tasks_unless_they_were_asked_for(cli, own_agent):
    status, output, errors = cli("eval", "--agent", "own_agent:balls_only", "--split", "Val")
    assert status == 0 and "Relocate" in output and "Ant" not in output
    assert "Skipping Ant: It only lifts balls." in errors


def test_custom_bodies_run_on_the_tasks_that_have_their_parameters(cli, tmp_path):
    (tmp_path / "bodies.yaml").write_text("- {Left_Leg_Mass: 5, friction: 1}\n")
    output = cli("eval", "--agent", "random", "--domains", tmp_path / "bodies.yaml")[1]
    assert [task for task in TASKS if task in output] == ["Walker2d"]


def test_a_file_of_aliases_is_read_once_for_each_distinct_mapping(cli, tmp_path, monkeypatch):
    keys = ", ".join(f"k{number}: 1" for number in range(5000))
    (tmp_path / "bodies.yaml").write_text(f"- &a {{{keys}}}\n" + "- *a\n" * 9000)
    looks = []
    monkeypatch.setattr("dadp_bench.core.bodies._is_changes", lambda key: looks.append(key))
    assert cli("eval", "--agent", "random", "--domains", tmp_path / "bodies.yaml")[0] == 2
    assert len(looks) < 50_000


def test_ctrl_c_during_start_up_prints_no_traceback(tmp_path):
    (tmp_path / "lazy_loader.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    listen = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    ended = subprocess.run([*COMMAND, "list"], cwd=tmp_path, capture_output=True, preexec_fn=listen)
    assert (ended.returncode, ended.stderr) == (130, b"")


def test_a_name_that_the_console_cannot_encode_is_printed(tmp_path):
    console = {"cwd": tmp_path, "env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "check": True}
    evaluate("random", splits="OOD", protocol="standard").save(tmp_path / "run.json")
    subprocess.run([*COMMAND, "submit", "run.json", "--name", "λ-DADP"], **console)
    shown = subprocess.run([*COMMAND, "leaderboard", "show"], capture_output=True, **console)
    assert rb"\u03bb-DADP" in shown.stdout
