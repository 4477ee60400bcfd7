"""The commands that run an agent."""

import shlex
import sys
from pathlib import Path

from dadp_bench.cli.options import Positive, SuiteName, Suites, Tasks, Threads, Whole, assignments
from dadp_bench.core.registry import folder_of


def evaluate(
    *,
    agent: str,
    task: Tasks = None,
    suite: Suites = None,
    split: list[str] | None = None,
    protocol: str = "quick",
    seed: Whole = 0,
    checkpoint: list[str] | None = None,
    train_seed: Whole | None = None,
    domains: Path | None = None,
    demonstration: bool = False,
    per_domain: bool = False,
    out: Path | None = None,
    slots: Positive = 256,
    device: str | None = None,
    threads: Threads = None,
) -> int:
    """Score an agent.

    Args:
        agent: A name from `dadp-bench list`, module:factory, an .onnx file, or a folder of those.
        split: Such as IID, Val, OOD, Extrap, Switch or Fresh. By default, the suite's ranked ones.
        protocol: quick, standard or paper.
        seed: Fixes the start states, and the bodies of Fresh. A leaderboard entry needs 0.
        checkpoint: One per task and training seed: DIR, TASK=DIR, or a path with {task} in it.
        train_seed: Labels a run whose agent does not.
        domains: A YAML file of your own bodies, scored as the split Custom.
        demonstration: Hand the agent one episode of the data's policy on each test body. That is
            a track of its own.
        per_domain: Also print a line for each body.
        out: The result file to write. With several suites, each one's name is added to it.
        slots: The most episodes to run at once.
        device: Passed to the agent's factory, such as cuda.
    """
    from dadp_bench.comparison.overall import closing_means
    from dadp_bench.protocol.report import domain_table
    from dadp_bench.runs.score import UnfinishedError, score

    try:
        result = score(
            agent,
            task,
            suite=suite,
            splits=split,
            protocol=protocol,
            seed=seed,
            checkpoints=checkpoint or (),
            train_seed=train_seed,
            domains=domains,
            out=out,
            slots=slots,
            device=device,
            threads=threads,
            demonstration=demonstration,
        )
    except UnfinishedError as error:
        if error.result:
            print(error.result)
        raise
    results = result if isinstance(result, tuple) else [result]
    if per_domain:
        print(*map(domain_table, results), sep="\n\n", end="\n\n")
    print(*filter(None, [str(result), closing_means(results)]), sep="\n\n")
    return 1 if result.unsound else 0


def check(
    *, agent: str, task: Tasks = None, suite: SuiteName = None, checkpoint: list[str] | None = None
) -> int:
    """Look for wrong shapes, NaN, memory across episodes, cross-talk and ignored seeds.

    Args:
        agent: As for eval.
        checkpoint: As for eval.
    """
    from dadp_bench.runs.check import check_all

    status = 0
    for own, problems in check_all(agent, task, suite, checkpoint or ()):
        for problem in problems:
            print(f"error: {own}: {problem}", file=sys.stderr)
        if not problems:
            print(f"ok: {own}")
        status |= bool(problems)
    return status


def export(
    *,
    agent: str,
    out: Path,
    task: Tasks = None,
    suite: Suites = None,
    checkpoint: list[str] | None = None,
    train_seed: Whole | None = None,
    demonstration: bool = False,
) -> None:
    """Write an agent as an ONNX file, which runs without its code.

    Args:
        agent: A name from `dadp-bench list`, or module:factory.
        out: FILE.onnx, or a folder that gets a file for each task and training seed.
        checkpoint: As for eval.
        train_seed: Labels a run whose agent does not.
        demonstration: As for eval.
    """
    from dadp_bench.runs.export import export

    gaps = export(
        agent,
        task,
        out,
        checkpoints=checkpoint or (),
        suite=suite,
        train_seed=train_seed,
        demonstration=demonstration,
    )
    for path, gap in gaps.items():
        print(f"Wrote {path}. Over an episode, its actions are within {gap:.1e} of the agent's.")


def train(
    *,
    agent: str,
    out: Path,
    task: str | None = None,
    dataset: str | None = None,
    domains: list[int] | None = None,
    preset: str | None = None,
    seed: Whole = 0,
    device: str = "cpu",
    set: list[str] | None = None,
    validate_every: Positive | None = None,
    tensorboard: bool = False,
    domain_key: str = "domain",
    threads: Threads = None,
) -> None:
    """Train an agent, or resume training it. A missing dataset is built first.

    Args:
        agent: A trainable agent from `dadp-bench list`, or your kit.Model as module:Class.
        out: The folder for the checkpoint and curves.
        task: By default, the one that --dataset was recorded on. Your own data needs none.
        dataset: A Minari id. By default, the task's main dataset.
        domains: The indices of the dataset's bodies to train on. By default, all.
        preset: Such as compact or paper. By default compact or, for rma and dr on a task with no
            experts, scratch.
        seed: The training seed.
        device: cpu, cuda, and so on.
        set: Changes to the preset, as KEY=VALUE, such as encoder.lag=32.
        validate_every: Updates between scores on Val, which go into the policy's curve.
        tensorboard: Also write the curves for TensorBoard.
        domain_key: The key of the data's infos that labels the body.
    """
    from dadp_bench.plumbing.settings import nested
    from dadp_bench.portable.checkpoints import MANIFEST, read_manifest
    from dadp_bench.runs.train import train

    settings = nested(assignments("--set", set, "encoder.lag=32"))
    train(
        agent,
        task,
        out,
        dataset=dataset,
        domains=domains,
        preset=preset,
        seed=seed,
        device=device,
        settings=settings,
        validate_every=validate_every,
        tensorboard=tensorboard,
        domain_key=domain_key,
    )
    if (out / MANIFEST).exists() and read_manifest(out).spaces:
        print(f"Wrote the checkpoint {out}. Load it with:\n  dadp_bench.load_agent({str(out)!r})")
    else:
        command = ["dadp-bench", "eval", "--agent", agent, "--checkpoint", str(out)]
        command += ["--task", str(folder)] if task and (folder := folder_of(task)) else []
        print(f"Wrote the checkpoint {out}. Score it with:\n  {shlex.join(command)}")


def sweep(
    file: Path,
    /,
    *,
    out: Path | None = None,
    workers: Positive | None = None,
    device: str | None = None,
    ray: str | None = None,
    gpus: float = 0,
) -> int:
    """Train and score agents x tasks x seeds x settings. Running it again resumes it.

    Args:
        file: The sweep, in YAML.
        out: By default, a folder in runs/ with the file's name.
        workers: Runs at once. By default, one per core.
        device: For training and acting. By default cuda with --gpus, or else cpu.
        ray: The HOST:PORT of an existing Ray cluster to run on, or auto.
        gpus: To ask Ray for, per run: 1, 0.5, and so on.
    """
    from dadp_bench.runs.sweep.run import sweep

    outcome = sweep(file, out, workers=workers, device=device, ray=ray, gpus=gpus)
    print(outcome)
    for name, cause in outcome.failures.items():
        print(f"error: {name}: {cause}", file=sys.stderr)
    return 1 if outcome.failures else 0
