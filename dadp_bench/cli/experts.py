"""The `experts` commands."""

from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from cyclopts import App

from dadp_bench.cli.options import Positive, SuiteName, Tasks, Threads
from dadp_bench.core.registry import select
from dadp_bench.plumbing.errors import choose

if TYPE_CHECKING:
    from dadp_bench.core.references import Reference

app = App("experts", "Train and measure the specialists.")


@app.command
def train(
    *,
    task: Tasks = None,
    suite: SuiteName = None,
    recipe: Path | None = None,
    out: Path = Path("runs/experts"),
    install: bool = False,
    threads: Threads = None,
) -> None:
    """Train a specialist for every scored body, or resume doing so, and measure references.

    Args:
        recipe: Your own, in YAML, for --task or else for the suite's first task.
        out: The folder for the runs, the weights and the references.
        install: Also put them in the folder of a task that has none, which makes it a scored task.
    """
    from dadp_bench.experts.train import train_experts

    tasks = select(task, suite)[1]
    for one in tasks[:1] if recipe and not task else tasks:
        _print_references(one.name, train_experts(one, out, recipe, threads, install=install))
    unchanged = "They are installed too." if install else "No task's own experts were changed."
    print(f"Wrote weights and references to {out}. {unchanged}")


@app.command
def adopt(*, task: str, checkpoint: Path, threads: Threads = None) -> None:
    """Make a trained policy that is told the body the task's teacher, and measure references.

    Args:
        task: A name or a folder. It must have no experts yet.
        checkpoint: From `train --agent rma --preset teacher`.
    """
    from dadp_bench.experts.adopt import adopt_teacher
    from dadp_bench.players.resolve import one_player
    from dadp_bench.portable.checkpoints import read_manifest

    _, player = one_player(read_manifest(checkpoint).agent, task, checkpoint)
    _print_references(player.task, adopt_teacher(player.task, player.agent, threads))
    print(f"{player.task} now has experts, datasets and the controls.")


@app.command
def measure(
    *,
    task: Tasks = None,
    suite: SuiteName = None,
    episodes: Positive | None = None,
    threads: Threads = None,
) -> None:
    """Measure the shipped specialists and the random policy again, beside the references.

    Args:
        episodes: Per body. By default, as many as the paper protocol has.
    """
    from dadp_bench.experts.measure import measure_references

    for one in select(task, suite)[1]:
        found = measure_references(one, None, episodes or one.quota("paper"), threads)
        _print_references(f"{one.name}, in the suite", one.references)
        _print_references(f"{one.name}, measured now", found)


@app.command
def transfer(
    *,
    task: Tasks = None,
    suite: SuiteName = None,
    protocol: str = "quick",
    out: Path = Path("runs/transfer"),
    threads: Threads = None,
) -> None:
    """Run every IID expert on every IID body: a table, a CSV file and a heat map.

    Args:
        protocol: quick, standard or paper.
        out: The folder for the two files.
    """
    from dadp_bench.experts.measure import transfer_matrix
    from dadp_bench.experts.transfer_report import save_transfer, transfer_table
    from dadp_bench.plumbing.files import check_writable
    from dadp_bench.protocol.scoring import PROTOCOLS

    protocol = choose("protocol", protocol, PROTOCOLS)
    for one in select(task, suite)[1]:
        check_writable(path := out / f"{one.name.lower()}-transfer.csv")
        matrix = transfer_matrix(one, one.quota(protocol), threads)
        print(transfer_table(one.name, matrix))
        save_transfer(one.name, matrix, path)
        print(f"Wrote {path} and {path.with_suffix('.png')}.")


@app.command
def fixed(*, task: Tasks = None, suite: SuiteName = None, threads: Threads = None) -> None:
    """Choose again the IID specialist that does best over IID, which the agent `fixed` plays."""
    from dadp_bench.experts.measure import best_single_experts

    for one in select(task, suite)[1]:
        scores = best_single_experts(one, threads).items()
        finalists = ", ".join(f"expert {index} scores {score:z.1f}" for index, score in scores)
        print(f"{one.name}: {finalists}. The suite's `fixed` is {one.fixed_expert}.", flush=True)


@app.command
def switch(
    *,
    task: Tasks = None,
    suite: SuiteName = None,
    episodes: Positive = 10,
    install: bool = False,
    threads: Threads = None,
) -> None:
    """Test whether a change of body in mid-episode can be survived, and only by adapting.

    A task with no split that switches is tried between its training bodies of one shape.

    Args:
        episodes: For each switch.
        install: Instead, add the references of a new split that switches to the task's folder.
    """
    from dadp_bench.experts.switch import install_switch_references, measure_gate

    for one in select(task, suite)[1]:
        if install:
            added = install_switch_references(one, threads)
            line = f"added references for {' and '.join(added)}" if added else "none is missing"
        elif gate := measure_gate(one, episodes, threads):
            line = (
                f"over {gate.switches} switches, the expert that is told keeps "
                f"{gate.handed_over:z.0f}% of its return, and the one that is not "
                f"{gate.kept:z.0f}%. That {'passes' if gate.passed else 'fails'} the gate"
            )
        else:
            line = "no two training bodies have one shape, so it cannot switch"
        print(f"{one.name}: {line}.", flush=True)


@app.command
def ranges(
    *,
    task: Tasks = None,
    suite: SuiteName = None,
    parameter: list[str] | None = None,
    episodes: Positive = 6,
    threads: Threads = None,
) -> None:
    """Measure where each parameter's physics is sound, and print the block for task.yaml.

    Args:
        parameter: Such as friction or motors. By default, all.
        episodes: For each value that is tried, and each way of acting.
    """
    from dadp_bench.experts.soundness import sound_yaml

    for one in select(task, suite)[1]:
        print(sound_yaml(one, episodes, threads, parameter), flush=True)


def _print_references(title: str, references: dict[str, list[Reference]]) -> None:
    from dadp_bench.plumbing.text import text_table

    lines = []
    for split, rows in references.items():
        random, expert, _, survival = zip(*rows, strict=True)
        figures = fmean(random), fmean(expert), min(expert), fmean(survival), min(survival)
        lines.append([split, *(f"{figure:.1f}" for figure in figures)])
    headers = [title, "random", "expert", "lowest expert", "full length %", "lowest %"]
    print(text_table(lines, headers, labels=1), end="\n\n")
