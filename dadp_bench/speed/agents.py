"""DADP's cost in acting, in a whole evaluation and in training, and the program's start-up."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from dadp_bench.core.registry import suite_of
from dadp_bench.core.task import Task
from dadp_bench.datasets.catalog import dataset_id
from dadp_bench.errors import BenchError
from dadp_bench.plugins import make_agent
from dadp_bench.protocol.agent import Agent, task_info
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.evaluation import agent_seed
from dadp_bench.protocol.starts import scoring_stream, starts_for
from dadp_bench.speed.simulation import SLOTS, STEPS, bare_physics
from dadp_bench.speed.timing import Comparison, interleave, per_second

COMPACT_CALLS = 100


def _python(*arguments: str) -> None:
    finished = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, check=False
    )
    if finished.returncode:
        raise BenchError(f"python {' '.join(arguments)} failed:\n{finished.stderr[-500:]}")


def _train(task: Task, preset: str, updates: int, out: Path, *settings: str) -> None:
    """Briefly, on the mini dataset: speed does not depend on what the weights have learned."""
    settings += ("encoder.training.updates=1", f"policy.training.updates={updates}")
    flags = f"--task {task.name} --preset {preset} --dataset {dataset_id(task, 'mini')} --threads 1"
    command = "-m", "dadp_bench", "train", "--agent", "dadp", *flags.split()
    _python(*command, "--out", str(out), "--set", *settings)


def acting(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        _train(
            task, "paper", 1, Path(folder), "encoder.training.batch=2", "policy.training.batch=2"
        )
        paper = make_agent("dadp", task, folder)
    observations = np.zeros((SLOTS, *task_info(task).observation_space.shape), np.float32)

    def act(agent: Agent, calls: int) -> None:
        agent.reset(SLOTS, 0)
        for call in range(calls):
            agent.act(observations, np.zeros(SLOTS), np.full(SLOTS, call == 0))

    contenders = [partial(act, make_agent("dadp", task), COMPACT_CALLS), partial(act, paper, 1)]
    ours, theirs = interleave(contenders, rounds)
    rates = per_second(SLOTS * COMPACT_CALLS, ours), per_second(SLOTS, theirs)
    yield Comparison("DADP compact actions/s", rates[0], "the paper preset", rates[1], at_least=50)


def whole_evaluation(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    """The command in a new process, imports included, beside its own episodes in bare MuJoCo."""
    domains = [domain for domain in task.scored if domain.split in suite_of(task).ranked_splits]
    starts = starts_for(domains, task.quota("quick"), scoring_stream(0))
    agent = make_agent("dadp", task)
    episodes = list(run_episodes(agent, starts, seed=agent_seed(task.name, 0, 0), threads=threads))
    pieces = [(one, at) for one in episodes for at in range(0, len(one.actions) - STEPS + 1, STEPS)]
    # The pieces leave out each episode's last few steps.
    scale = sum(len(episode.actions) for episode in episodes) / (len(pieces) * STEPS)
    command = f"-m dadp_bench eval --agent dadp --task {task.name} --threads {threads}".split()
    whole, bare = interleave(
        [partial(_python, *command), bare_physics(pieces, STEPS, threads)], rounds
    )
    physics = [seconds * scale for seconds in bare]
    yield Comparison(
        "seconds for eval --agent dadp", whole, "its physics alone", physics, at_most=2
    )


def training(task: Task, threads: int, rounds: int) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        _train(task, "compact", 100 * max(rounds, 5), Path(folder))
        curve = np.genfromtxt(Path(folder) / "policy.csv", delimiter=",", names=True)
    fetching, whole = (
        (1000 * np.diff(curve[column]) / np.diff(curve["update"])).tolist()
        for column in ("fetch_seconds", "seconds")
    )
    yield Comparison("ms fetching a batch", fetching, "the whole update", whole, at_most=0.15)


def start_up(rounds: int) -> Iterator[Comparison]:
    commands = {
        "import dadp_bench": ("-c", "import dadp_bench"),
        "--help": ("-m", "dadp_bench", "--help"),
    }
    seconds = interleave([partial(_python, *command) for command in commands.values()], rounds)
    for name, own in zip(commands, seconds, strict=True):
        yield Comparison(f"seconds for {name}", own, "one second", [1.0] * rounds, at_most=1)
