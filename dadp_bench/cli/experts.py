"""`experts train`, `experts measure` and `experts transfer`."""

from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from dadp_bench.cli.options import (
    Arguments,
    Commands,
    add_command,
    add_group,
    add_tasks,
    add_threads,
    at_least,
    check_writable,
    chosen_tasks,
)
from dadp_bench.errors import choose

if TYPE_CHECKING:
    from dadp_bench.envs.references import Reference


def add_commands(commands: Commands) -> None:
    group = add_group(commands, "experts", "Train and measure the specialists.")
    train = add_command(group, "train", run_train)
    train.add_argument(
        "--recipe", type=Path, metavar="FILE.yaml", help="your own, for --task or else Walker2d"
    )
    measure = add_command(group, "measure", run_measure)
    measure.add_argument(
        "--episodes", type=at_least(1), metavar="N", help="a domain (50; Adroit 200)"
    )
    transfer = add_command(group, "transfer", run_transfer)
    transfer.add_argument("--protocol", default="quick", help="quick (default), standard or paper")
    for parser, folder in ((train, "runs/experts"), (transfer, "runs/transfer")):
        parser.add_argument(
            "--out", type=Path, default=Path(folder), metavar="DIR", help=f"({folder})"
        )
    for parser in (train, measure, transfer):
        add_tasks(parser)
        add_threads(parser)


def run_train(arguments: Arguments) -> None:
    """Train a specialist for every scored domain, or resume doing so, and measure references."""
    from dadp_bench.experts.recipe import load_recipe
    from dadp_bench.experts.train import train_experts

    for task in chosen_tasks(arguments.task or (["Walker2d"] if arguments.recipe else None)):
        recipe = load_recipe(task, arguments.recipe)
        _print_references(task, train_experts(task, recipe, arguments.out, arguments.threads))
    print(f"Wrote weights and references to {arguments.out}. The shipped ones are unchanged.")


def run_measure(arguments: Arguments) -> None:
    """Measure the shipped specialists and the random policy again, beside the references."""
    from dadp_bench.envs.references import get_references
    from dadp_bench.experts.measure import measure_references
    from dadp_bench.experts.policy import shipped_weights
    from dadp_bench.protocol.scoring import episodes_for

    for task in chosen_tasks(arguments.task):
        episodes = arguments.episodes or episodes_for(task, "paper")
        found = measure_references(task, shipped_weights(task), episodes, arguments.threads)
        _print_references(f"{task}, in the suite", get_references(task))
        _print_references(f"{task}, measured now", found)


def _print_references(title: str, references: "dict[str, list[Reference]]") -> None:
    from dadp_bench.protocol.report import text_table

    lines = []
    for split, rows in references.items():
        random, expert, _, survival = zip(*rows, strict=True)
        figures = fmean(random), fmean(expert), min(expert), fmean(survival), min(survival)
        lines.append([split, *(f"{figure:.1f}" for figure in figures)])
    headers = [title, "random", "expert", "lowest expert", "full length %", "lowest %"]
    print(text_table(lines, headers, labels=1), end="\n\n")


def run_transfer(arguments: Arguments) -> None:
    """Run every IID expert on every IID body: a table, a CSV file and a heat map."""
    from dadp_bench.experts.measure import transfer_matrix
    from dadp_bench.experts.transfer_report import save_transfer, transfer_table
    from dadp_bench.protocol.scoring import EPISODES, episodes_for

    protocol = choose("protocol", arguments.protocol, EPISODES)
    for task in chosen_tasks(arguments.task):
        path = arguments.out / f"{task.lower()}-transfer.csv"
        check_writable(path)
        matrix = transfer_matrix(task, episodes_for(task, protocol), arguments.threads)
        save_transfer(task, matrix, path)
        print(transfer_table(task, matrix))
        print(f"Wrote {path} and {path.with_suffix('.png')}.")
