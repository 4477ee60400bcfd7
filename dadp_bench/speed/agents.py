"""DADP's cost in acting, in a whole evaluation and in training, and the program's start-up."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from dadp_bench.core.registry import suite_of
from dadp_bench.core.task import Task
from dadp_bench.datasets.catalog import dataset_id
from dadp_bench.envs.mujoco.task import MujocoTask
from dadp_bench.players.resolve import make_agent
from dadp_bench.plumbing.errors import BenchError, UnsupportedTaskError
from dadp_bench.portable.file import release
from dadp_bench.protocol.agent import Agent
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.result import load_result
from dadp_bench.protocol.starts import scoring_stream, starts_for
from dadp_bench.speed.limit import bare_physics
from dadp_bench.speed.simulation import SLOTS
from dadp_bench.speed.timing import Comparison, interleave, per_second

COMPACT_CALLS = 100
PIECE = 20
"""Steps. Episodes are cut into such pieces for one rollout, which leaves out few of their falls."""


def _python(*arguments: str) -> None:
    finished = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, check=False
    )
    if finished.returncode:
        raise BenchError(f"python {' '.join(arguments)} failed:\n{finished.stderr[-500:]}")


def _train(
    task: Task, preset: str, updates: int, out: Path, *settings: str, device: str = "cpu"
) -> None:
    """Briefly, on the mini dataset: speed does not depend on what the weights have learned."""
    settings += ("encoder.training.updates=1", f"policy.training.updates={updates}")
    flags = f"--task {task.name} --preset {preset} --dataset {dataset_id(task, 'mini')} --threads 1"
    command = "-m", "dadp_bench", "train", "--agent", "dadp", *flags.split()
    _python(*command, "--device", device, "--out", str(out), "--set", *settings)


def _act(agent: Agent, observations: np.ndarray, calls: int) -> None:
    agent.reset(slots := len(observations), 0)
    for call in range(calls):
        agent.act(observations, np.zeros(slots), np.full(slots, call == 0))


def ships_dadp(task: Task) -> bool:
    with suppress(UnsupportedTaskError):
        return bool(make_agent("dadp", task))
    return False


def acting(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        _train(
            task, "paper", 1, Path(folder), "encoder.training.batch=2", "policy.training.batch=2"
        )
        paper = make_agent("dadp", task, folder)
    observations = np.zeros((SLOTS, task.observation_size), np.float32)

    calls = (make_agent("dadp", task), COMPACT_CALLS), (paper, 1)
    contenders = [partial(_act, agent, observations, count) for agent, count in calls]
    ours, theirs = interleave(contenders, rounds)
    rates = per_second(SLOTS * COMPACT_CALLS, ours), per_second(SLOTS, theirs)
    yield Comparison("DADP compact actions/s", rates[0], "the paper preset", rates[1], at_least=50)


def exported(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    """Of a policy file, so with the trip to its process and back."""
    from dadp_bench.runs.export import export  # Not every part needs torch.

    observation = np.zeros((1, task.observation_size), np.float32)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dadp.onnx")
        export("dadp", task.name, path)
        agent = make_agent(str(path), task)
        _act(agent, observation, 1)  # Its process starts.
        (seconds,) = interleave([partial(_act, agent, observation, 1000)], rounds)
        release(agent)
    yield Comparison("ms an exported action", seconds, "one millisecond", [1.0] * rounds, at_most=1)


def whole_evaluation(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    """The commands in new processes, beside as many steps of DADP's own in bare MuJoCo."""
    if not isinstance(task, MujocoTask):
        return
    domains = [domain for domain in task.scored if domain.split in suite_of(task).ranked_splits]
    starts = starts_for(domains, task.quota("quick"), scoring_stream(0))
    episodes = run_episodes(make_agent("dadp", task), starts, threads=threads)
    pieces = [(one, at) for one in episodes for at in range(0, len(one.actions) - PIECE + 1, PIECE)]
    with tempfile.TemporaryDirectory() as folder:
        files = {agent: Path(folder, f"{agent}.json") for agent in ("dadp", "kalman", "expert")}
        command = f"-m dadp_bench eval --task {task.name} --protocol standard --threads {threads}"
        commands = [
            partial(_python, *command.split(), "--agent", agent, "--out", str(path))
            for agent, path in files.items()
        ]
        rollout = bare_physics(pieces, PIECE, threads)
        dadp, kalman, expert, bare = interleave([*commands, rollout], rounds)
        steps = sum(sum(row.lengths) for row in load_result(files["dadp"]).episodes)
    physics = [seconds * steps / (len(pieces) * PIECE) for seconds in bare]
    measure = "seconds for a standard eval of"
    yield Comparison(f"{measure} dadp", dadp, "its physics alone", physics, at_most=1.5)
    yield Comparison(f"{measure} dadp", dadp, "that of expert", expert, at_most=1.3)
    yield Comparison(f"{measure} kalman", kalman, "that of expert", expert, at_most=1.3)


def training(
    task: Task, threads: int, rounds: int, preset: str, device: str
) -> Iterator[Comparison]:
    """On one thread. A round is a line of the policy's curve, after one to warm up."""
    from dadp_bench.kit.loop import BLOCK

    with tempfile.TemporaryDirectory() as folder:
        # A memory makes so short a run encode every window beforehand, as a whole run does.
        _train(task, preset, BLOCK * (rounds + 1), Path(folder), "policy.memory=1", device=device)
        curve = np.genfromtxt(Path(folder) / "policy.csv", delimiter=",", names=True)
    fetching, whole = (np.diff(curve[column]).tolist() for column in ("fetch_seconds", "seconds"))
    yield Comparison(f"updates/s of {preset} on {device}", per_second(BLOCK, whole))
    yield Comparison("seconds fetching batches", fetching, "the whole updates", whole, at_most=0.15)


def start_up(rounds: int) -> Iterator[Comparison]:
    commands = {
        "import dadp_bench": ("-c", "import dadp_bench"),
        "--help": ("-m", "dadp_bench", "--help"),
    }
    seconds = interleave([partial(_python, *command) for command in commands.values()], rounds)
    for name, own in zip(commands, seconds, strict=True):
        yield Comparison(f"seconds for {name}", own, "one second", [1.0] * rounds, at_most=1)
