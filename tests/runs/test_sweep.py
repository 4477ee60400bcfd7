"""`sweep`: its file, local processes, and a Ray cluster."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import dadp_bench
import ray_cluster
from dadp_bench.runs.sweep.plan import load_sweep
from support import COMMAND, ROOT

SMALL = "tasks: Walker2d\ndataset: mini\nprotocol: quick\nsplits: Val\n"
RESULT = "quick-val.json"


def write(folder, text):
    (folder / "sweep.yaml").write_bytes(text.encode())
    return folder / "sweep.yaml"


def test_a_file_stands_for_every_combination_one_seed_at_a_time(tmp_path):
    clean = "agents: [dadp, random]\nseeds: [0, 10]\nsettings: {a: {encoder.lag: 1}, b: {}}\n"
    runs = load_sweep(write(tmp_path, SMALL + clean))
    assert [run.seed for run in runs] == [0] * 4 + [10] * 4
    assert len({run.name for run in runs}) == 8
    assert runs[0].training.settings == {"encoder": {"lag": "1"}} and runs[1].training is None
    typed = "\nAgents: [DADP, Random]\nseeds: [0, 1e1]\nsettings: {A: {Encoder: {Lag: 1}}, b: {}}\n"
    assert (
        load_sweep(write(tmp_path, f"\ufeff{SMALL.upper()}{typed}".replace("\n", "\r\n"))) == runs
    )


@pytest.mark.parametrize(
    "path", sorted((ROOT / "sweeps").rglob("*.yaml")), ids=lambda path: path.name
)
def test_the_committed_sweeps_load(path):
    assert load_sweep(path)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("agents: dapd", "Did you mean 'dadp'"),
        ("agent: bc", "Did you mean 'agents'"),
        ("agents: bc\nseeds: -1", "seeds"),
        ("agents: bc\nsettings: {../up: {}}", "names a folder"),
        ("agents: bc\nsettings: {a: {width: [[8, 16]]}}", "takes one value"),
        (f"agents: [bc, dadp]\nseeds: {list(range(5001))}", "limit of 10000 runs"),
        ("agents: bc\npreset: compcat", "Did you mean 'compact'"),
        ("agents: bc\nsettings: {a: {widht: 8}}", "Did you mean 'width'"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_before_anything_runs(cli, tmp_path, text, cause):
    status, _, errors = cli("sweep", write(tmp_path, SMALL + text), "--out", tmp_path / "out")
    assert status == 2 and cause in errors and not (tmp_path / "out").exists()


@pytest.mark.parametrize("text", ["", "# to do\n", "- dadp\n", "dadp\n"])
def test_a_file_without_settings_is_told_their_names(cli, tmp_path, text):
    status, _, errors = cli("sweep", write(tmp_path, text), "--out", tmp_path / "out")
    assert status == 2
    assert "`name: value` lines for: agents" in errors


@pytest.mark.slow
def test_failures_are_isolated_and_finished_runs_are_skipped(cli, mini, tmp_path):
    settings = "{good: {width: 8, training.updates: 100}, bad: {clean_actions: true}}"
    text = f"{SMALL}agents: bc\nseeds: 3\nsettings: {settings}"
    status, output, errors = cli("sweep", write(tmp_path, text), "--out", tmp_path)
    assert status == 1 and "1 finished, 0 skipped as done, 1 failed" in output
    assert "bc/bad/walker2d/seed-3: " in errors and "clean_actions needs" in errors
    path = tmp_path / "bc/good/walker2d/seed-3" / RESULT
    (run,) = dadp_bench.load_result(path).runs
    assert (run.train_seed, run.settings["config"]["width"]) == (3, 8)

    written = path.stat().st_mtime_ns
    text = text.replace(", bad: {clean_actions: true}", "")
    assert "0 finished, 1 skipped" in cli("sweep", write(tmp_path, text), "--out", tmp_path)[1]
    path.write_bytes(path.read_bytes()[:500])
    assert "1 finished, 0 skipped" in cli("sweep", write(tmp_path, text), "--out", tmp_path)[1]
    written = path.stat().st_mtime_ns
    # An old result must not pass for that of changed settings, nor be lost to them.
    status, _, errors = cli("sweep", write(tmp_path, text.replace("8", "16")), "--out", tmp_path)
    assert status == 1
    assert "another network and config" in errors
    assert path.stat().st_mtime_ns == written


@pytest.mark.slow
def test_both_tracks_share_a_checkpoint_and_keep_their_own_results(cli, tmp_path):
    text = (
        "agents: focal\ntasks: PointRobot\ndataset: mini\nprotocol: quick\nsplits: Val\n"
        "settings: {short: {encoder.training.updates: 2, policy.training.updates: 2}}\n"
    )
    for expected in ("1 finished", "1 skipped"):
        for track in ("", "demonstration: true"):
            assert expected in cli("sweep", write(tmp_path, text + track), "--out", tmp_path)[1]
    results = [dadp_bench.load_result(path) for path in sorted(tmp_path.rglob("*quick-val.json"))]
    assert [result.information for result in results] == ["demonstration", "zero-shot"]
    assert len({result.runs[0].settings["sha256"] for result in results}) == 1


def test_cuda_on_a_cluster_asks_for_a_gpu(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "dadp_bench.runs.sweep.run.run_on_ray", lambda *given: asked.append(given[4]) or []
    )
    dadp_bench.sweep(write(tmp_path, f"{SMALL}agents: [bc]"), tmp_path, device="cuda", ray="auto")
    assert asked == [1]


def processes_of(run):
    """Ids of the processes that train `run`, with their parents'."""
    listing = subprocess.check_output(["ps", "-wweo", "pid,ppid,args"], text=True).splitlines()
    lines = [line for line in listing if "dadp_bench.runs.sweep.worker" in line and run in line]
    return [tuple(map(int, line.split()[:2])) for line in lines]


def wait_for(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def cluster(mini, tmp_path_factory, monkeypatch):
    pytest.importorskip("ray")
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("ray")))  # Ray keeps a token there.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, ray_cluster.__file__], **pipes) as process:
        address = process.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        yield address


@pytest.mark.slow
def test_a_ray_sweep_survives_a_killed_worker_and_returns_its_files(cluster, tmp_path):
    setting = f"run-{os.getpid()}"
    changes = "{width: 8, training.updates: 3000}"
    text = f"{SMALL}agents: [bc, random]\nsettings: {{{setting}: {changes}}}"
    command = [*COMMAND, "sweep", write(tmp_path, text), "--out", tmp_path, "--ray", cluster]
    options = {"env": os.environ | ray_cluster.ENVIRONMENT, "text": True}
    options |= {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, "--gpus=2"], **options) as waiting:
        assert any("No node has 2 GPUs yet" in line for line in waiting.stdout)
        assert waiting.poll() is None
        waiting.terminate()
    with subprocess.Popen(command, **options) as driver:
        marker = f'"agent":"bc","setting":"{setting}"'
        wait_for(lambda: processes_of(marker))
        ((trainer, worker),) = processes_of(marker)
        assert str(tmp_path) not in Path(f"/proc/{trainer}/cmdline").read_text()
        os.kill(worker, signal.SIGKILL)
        wait_for(lambda: trainer not in dict(processes_of(marker)))
        output = driver.communicate(timeout=300)[0]
    assert driver.returncode == 0 and "2 finished" in output, output
    folder = tmp_path / f"bc/{setting}/walker2d/seed-0"
    (run,) = dadp_bench.load_result(folder / RESULT).runs
    assert run.settings["sha256"] == dadp_bench.read_manifest(folder).sha256
