"""`eval`, `train` and `list`."""

import shlex
import sys
from pathlib import Path
from typing import Any

from dadp_bench.cli.options import (
    Arguments,
    Commands,
    add_command,
    add_list,
    add_tasks,
    add_threads,
    at_least,
    check_writable,
    chosen_tasks,
)
from dadp_bench.envs.registry import SCORED_SPLITS, SCORED_TASKS, SPLITS, TASKS, env_id, scored_task
from dadp_bench.errors import InputError, UnsupportedTaskError, choose


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "eval", run_eval)
    add = parser.add_argument
    add("--agent", required=True, help="a name from `dadp-bench list`, or module:factory")
    add_tasks(parser)
    add_list(parser, "--split", "S", f"any of {', '.join(SCORED_SPLITS)} (default: IID OOD)")
    add("--protocol", default="quick", help="quick (default), standard or paper")
    add("--seed", type=at_least(0), default=0, metavar="N", help="fixes the start states")
    add_list(parser, "--checkpoint", "DIR", "one for each task and training seed", type=Path)
    add("--train-seed", type=at_least(0), metavar="N", help="labels a run whose agent does not")
    add("--domains", type=Path, metavar="FILE.yaml", help="your own bodies, as the split Custom")
    add("--per-domain", action="store_true", help="also print a line for each body")
    add("--out", type=Path, metavar="FILE.json", help="write the result file")
    add("--slots", type=at_least(1), default=256, metavar="N", help="most episodes at once (256)")
    add("--device", help="passed to the agent's factory, such as cuda")
    add_threads(parser)

    parser = add_command(commands, "train", run_train)
    add = parser.add_argument
    add("--agent", required=True, help="a trainable agent from `dadp-bench list`")
    add("--task", required=True, help=f"one of {', '.join(TASKS)}")
    add("--out", required=True, type=Path, metavar="DIR", help="for the checkpoint and curves")
    add("--preset", default="compact", help="compact (default) or paper")
    add("--seed", type=at_least(0), default=0, metavar="N", help="the training seed")
    add("--device", default="cpu", help="cpu (default), cuda, ...")
    add("--dataset", metavar="ID", help="a Minari id (default: the task's expert dataset)")
    add_list(parser, "--set", "KEY=VALUE", "change a setting, such as encoder.lag=32", default=[])
    add_threads(parser)

    add_command(commands, "list", run_list)


def run_eval(arguments: Arguments) -> None:
    """Score an agent."""
    from dadp_bench.plugins import agent_name, make_agent
    from dadp_bench.protocol.evaluation import evaluate
    from dadp_bench.protocol.merge import merge_results
    from dadp_bench.protocol.report import domain_table

    name = agent_name(arguments.agent)
    check_writable(arguments.out)
    # All agents are made first, so that a bad checkpoint is refused before anything runs.
    runs = []
    for task, folder, train_seed in _planned_runs(arguments):
        try:
            runs.append((make_agent(name, task, folder, arguments.device), task, train_seed))
        except UnsupportedTaskError as error:
            if arguments.task:
                raise
            print(f"Skipping {task}: {error}", file=sys.stderr)
    if not runs:
        raise InputError(f"{name} supports none of these tasks. Choose another agent.")
    results = [
        evaluate(
            agent,
            task,
            arguments.split,
            arguments.protocol,
            arguments.seed,
            domains=arguments.domains,
            name=name,
            train_seed=train_seed,
            slots=arguments.slots,
            threads=arguments.threads,
        )
        for agent, task, train_seed in runs
    ]
    result = merge_results(results)
    if arguments.out:
        result.save(arguments.out)
    if arguments.per_domain:
        print(domain_table(result), end="\n\n")
    print(result)


def _planned_runs(arguments: Arguments) -> list[tuple[str, Path | None, int | None]]:
    """The task, checkpoint and training seed of each run."""
    from dadp_bench.checkpoints import MANIFEST, read_manifest
    from dadp_bench.envs.custom import tasks_with_parameters

    tasks = chosen_tasks(arguments.task)
    if arguments.domains and not arguments.task:
        tasks = tasks_with_parameters(TASKS, arguments.domains)
    if not arguments.checkpoint:
        return [(task, None, arguments.train_seed) for task in tasks]
    runs: list[tuple[str, Path | None, int | None]] = []
    for position, folder in enumerate(arguments.checkpoint):
        if not folder.exists():
            raise InputError(f"The checkpoint {folder} does not exist. Check the path.")
        if (folder / MANIFEST).exists():
            manifest = read_manifest(folder)
            if manifest.task not in (tasks if arguments.task else TASKS):
                raise InputError(
                    f"{folder} was trained on {manifest.task}, not on {' or '.join(tasks)}. "
                    "Give a checkpoint for the task."
                )
            if arguments.train_seed not in (None, manifest.train_seed):
                raise InputError(
                    f"{folder} has training seed {manifest.train_seed}. Drop --train-seed."
                )
            runs.append((manifest.task, folder, manifest.train_seed))
        else:  # A stranger's format: it serves every task, and seeds count up.
            runs += [(task, folder, (arguments.train_seed or 0) + position) for task in tasks]
    keys = [(task, train_seed) for task, _, train_seed in runs]
    for task, train_seed in keys:
        if keys.count((task, train_seed)) > 1:
            raise InputError(
                f"Two checkpoints are {task}, training seed {train_seed}. Leave one out."
            )
    for task in tasks if arguments.task else []:
        if task not in dict(keys):
            raise InputError(f"No checkpoint is for {task}. Add one, or leave the task out.")
    return runs


def run_train(arguments: Arguments) -> None:
    """Train an agent, or resume training it. A missing dataset is built first."""
    from dadp_bench.datasets.catalog import checked_id, dataset_id
    from dadp_bench.plugins import TrainRequest, find_trainer
    from dadp_bench.protocol.agent import task_info

    task = choose("task", arguments.task, TASKS)
    request = TrainRequest(
        task=task_info(task),
        dataset=checked_id(arguments.dataset or dataset_id(scored_task(task), "expert")),
        out=arguments.out,
        preset=arguments.preset,
        seed=arguments.seed,
        device=arguments.device,
        overrides=_nested(arguments.set),
    )
    find_trainer(arguments.agent)(request)
    command = ["dadp-bench", "eval", "--agent", arguments.agent, "--checkpoint", str(arguments.out)]
    print(f"Wrote the checkpoint {arguments.out}. Score it with:\n  {shlex.join(command)}")


def _nested(assignments: list[str]) -> dict[str, Any]:
    """{"a": {"b": "1"}} from "a.b=1"."""
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        *sections, name = key.strip().lower().split(".")
        level: Any = overrides
        for section in sections:
            level = level.setdefault(section, {}) if isinstance(level, dict) else None
        if not equals or not isinstance(level, dict) or len(sections) > 8:
            raise InputError(f"--set takes KEY=VALUE, such as encoder.lag=32, not {assignment!r}.")
        level[name] = value.strip()
    return overrides


def run_list(arguments: Arguments) -> None:
    """List the environments, parameters and agents."""
    from dadp_bench.envs.domains import get_suite
    from dadp_bench.plugins import AGENTS, TRAINERS, registered
    from dadp_bench.protocol.report import text_table

    for task in TASKS:
        suite = get_suite(task)
        ids = [
            [env_id(task, split), len(suite.splits[split]) if split in suite.splits else "drawn"]
            for split in SPLITS
        ]
        ranges = {name: f"{low:g} to {high:g}" for name, (low, high) in suite.ranges.items()}
        parameters = [
            [one.name, one.meaning, one.unit, f"{one.nominal:g}", ranges.get(one.name, "-")]
            for one in suite.task.parameters
        ]
        headers = [f"{task} parameter", "meaning", "unit", "nominal", "training range"]
        print(text_table(ids, ["environment", "domains"], labels=1), end="\n\n")
        print(text_table(parameters, headers, labels=3), end="\n\n")
    print(f"Scored tasks, with experts and datasets: {', '.join(SCORED_TASKS)}")
    print(f"Agents: {', '.join(registered(AGENTS))}")
    print(f"Trainable: {', '.join(registered(TRAINERS))}")
