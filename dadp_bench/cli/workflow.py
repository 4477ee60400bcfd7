"""The `leaderboard workflow` commands, which `.github/workflows/leaderboard.yml` runs."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import App, Parameter

from dadp_bench.cli.options import Whole
from dadp_bench.plumbing.errors import BenchError

if TYPE_CHECKING:
    from dadp_bench.leaderboard.rerun_record import Rerun

app = App("workflow", "The steps of the leaderboard's workflow, in a clone.")
Proposed = Annotated[
    str | None, Parameter(help="A pull request's commit, whose entries are taken as data.")
]
Plan = Annotated[Path, Parameter(help="The file that `plan` writes.")]
Parts = Annotated[Path, Parameter(help="The folder that `play` writes into.")]


@app.command
def plan(*, plan: Plan = Path("plan.json"), proposed: Proposed = None) -> None:
    """Verify the entries that need a re-run, draw its seed, and print the jobs' numbers as JSON."""
    from dadp_bench.leaderboard import workflow
    from dadp_bench.plumbing.files import write_text

    work = workflow.plan(proposed)
    write_text(plan, workflow.PLAN.dump_json(work).decode())
    print(json.dumps(list(range(len(work)))))


@app.command
def play(
    job: Whole,
    /,
    *,
    plan: Plan = Path("plan.json"),
    parts: Parts = Path("parts"),
    proposed: Proposed = None,
) -> None:
    """Play one policy of the plan.

    Args:
        job: One of the numbers that `plan` printed.
    """
    from dadp_bench.leaderboard import workflow

    workflow.play(plan, job, parts, proposed)


@app.command
def judge(
    *, plan: Plan = Path("plan.json"), parts: Parts = Path("parts"), proposed: Proposed = None
) -> int:
    """Print each planned entry's verdict, and fail unless all held. Nothing is pushed."""
    from dadp_bench.leaderboard import workflow

    return print_verdicts(workflow.judge(plan, parts, proposed))


@app.command
def publish(*, plan: Plan = Path("plan.json"), parts: Parts = Path("parts")) -> None:
    """Judge, and push the records to the branch `records`. A refusal is a record like any other."""
    from dadp_bench.leaderboard import workflow

    verdicts = list(workflow.judge(plan, parts, None))
    print_verdicts(verdicts)
    workflow.publish([path for path, found in verdicts if not isinstance(found, BenchError)])


def print_verdicts(verdicts: Iterable[tuple[Path, Rerun | BenchError]]) -> int:
    """Returns the exit status."""
    held = failed = 0
    for path, found in verdicts:
        if isinstance(found, BenchError):
            print(f"error: {found}", file=sys.stderr)
        else:
            print(f"{'ok' if found.held else 'refused'}: {path}\n{found}\n", flush=True)
        is_held = not isinstance(found, BenchError) and found.held
        held, failed = held + is_held, failed + (not is_held)
    print(f"{held} held, {failed} did not.")
    return 1 if failed else 0
