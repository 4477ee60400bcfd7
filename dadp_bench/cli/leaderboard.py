"""`compare`, `submit` and the `leaderboard` commands."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter
from cyclopts.validators import Number

from dadp_bench.cli import workflow
from dadp_bench.cli.options import Positive, Tasks, Threads
from dadp_bench.plumbing.errors import BenchError, choose

app = App("leaderboard", "Show, check and publish the leaderboard.")
app.command(workflow.app)
Folder = Annotated[
    Path | None,
    Parameter(help="The folder of entries. By default ./leaderboard, or else the shipped ones."),
]


def compare(
    results: list[str],
    /,
    *,
    split: str | None = None,
    task: Tasks = None,
    suite: list[str] | None = None,
    format: str = "terminal",
    plot: Path | None = None,
    figure: str = "both",
    dir: Folder = None,
) -> None:
    """Compare results with each other, and with the controls.

    Args:
        results: Result files, or entries by name, such as dadp.
        split: By default the suite's headline, OOD.
        task: By default, those that all of the results have.
        suite: Whose entries the names mean. By default that of --task, or of the first file.
            Several, or all, give one table over the suites.
        format: terminal, markdown, latex, csv or json.
        plot: A .pdf, .png or .svg file to draw.
        figure: What to draw there: intervals, profiles or both.
    """
    from dadp_bench.comparison.compare import compare

    comparison = compare(*results, split=split, tasks=task, suite=suite, folder=dir)
    text = comparison.to_text(format)
    if plot:
        comparison.plot(plot, figure)
    print(text)


def submit(
    files: list[Path],
    /,
    *,
    name: str | None = None,
    policies: str | None = None,
    description: str | None = None,
    link: str | None = None,
    dataset: str | None = None,
    simulator_steps: Annotated[float, Parameter(validator=Number(gte=0, lt=1e18))] | None = None,
    reads_parameters: Annotated[bool | None, Parameter(negative="--no-parameters")] = None,
    preset: str | None = None,
    compute: str | None = None,
    command: str | None = None,
    overwrite: bool = False,
    dir: Path = Path("leaderboard"),
) -> None:
    """Verify result files and merge them into one leaderboard entry.

    Args:
        files: From `eval --protocol standard --out`.
        name: Of the method. By default, the agent's.
        policies: A folder from `export`, or hf://OWNER/NAME@COMMIT. A rank needs them.
        description: Of the method, in one line.
        link: An http(s) address of its paper or code.
        dataset: A kind such as expert, none, or your own. By default, what the runs record.
        simulator_steps: For one task and seed, if it trained in the simulator.
        reads_parameters: Whether training read the bodies' parameters.
        preset: Its size or configuration. By default, what the runs record.
        compute: What one task and seed cost, such as '20 minutes of one core'.
        command: The one that trained it, for the site to show.
        overwrite: Replace the entry of the same name.
        dir: The folder of entries.
    """
    from dadp_bench.leaderboard.entry import read_entry
    from dadp_bench.leaderboard.submit import submit

    path = submit(
        files,
        dir,
        name=name,
        description=description,
        link=link,
        dataset=dataset,
        simulator_steps=None if simulator_steps is None else round(simulator_steps),
        reads_parameters=reads_parameters,
        preset=preset,
        compute=compute,
        command=command,
        policies=policies,
        overwrite=overwrite,
    )
    entry = read_entry(path)
    reason, attached = entry.unranked_because(), entry.details.policies
    standing = f"listed but unranked ({reason})" if reason else "ranked"
    if reason == "self-reported":
        standing = "ranked once it is re-run" if attached else f"{standing} without --policies"
    place = "It is a control of every table" if entry.control else f"It will be {standing}"
    print(f"Wrote {path}. {place}" + ("." if entry.control else f", in the track: {entry.track}."))
    added = [path, *([dir / attached.path] if attached and attached.source == "folder" else [])]
    print(f"Next, commit it and open a pull request:\n  git add -- {shlex.join(map(str, added))}")


@app.command
def show(
    *,
    format: str = "terminal",
    table: list[str] | None = None,
    suite: str | None = None,
    dir: Folder = None,
) -> None:
    """Print the leaderboard: by default, an overview of agents by suites.

    Args:
        format: terminal, wide (with returns and deviations), markdown, latex, csv or json.
            All but the first give a suite's tables, unless --table is overview.
        table: Any of OOD, IID, Extrap, Switch, Fresh and mastery, or else overview.
        suite: Whose tables to print. By default the paper's, bodies, if it has entries.
    """
    from dadp_bench.core.suite import BODIES
    from dadp_bench.leaderboard import overview
    from dadp_bench.leaderboard.board import make_tables
    from dadp_bench.leaderboard.entry import load_entries
    from dadp_bench.leaderboard.folder import board_folder, entries_by_suite, entry_paths
    from dadp_bench.leaderboard.formats import FORMATS

    format, folder = choose("format", format, FORMATS), board_folder(dir)
    asked = [name.strip().lower() for name in table or ()]
    is_default = format == "terminal" and not (suite or table) and entry_paths(folder)
    if is_default or asked == [overview.NAME]:
        own = suite and choose("suite with entries", suite, entries_by_suite(folder))
        print(overview.Overview(load_entries(folder, own)).to_text(format))
        return
    suites, shown = set(entries_by_suite(folder)), None
    if not suites:
        print(f"{folder} has no entries. Add one with `dadp-bench submit`.", file=sys.stderr)
    elif suite or BODIES.name in suites:
        shown = choose("suite with entries", suite or BODIES.name, suites)
        if not suite and (others := sorted(suites - {shown})):
            print(f"For the other entries, add --suite {' or '.join(others)}.", file=sys.stderr)
    print(FORMATS[format](make_tables(load_entries(folder, shown), table)))


@app.command
def verify(*files: Path, dir: Folder = None) -> int:
    """Check that files are complete and consistent, and replay any evidence that they hold.

    Args:
        files: By default, every entry.
    """
    from dadp_bench.leaderboard.folder import board_folder
    from dadp_bench.leaderboard.verify import verify_files
    from dadp_bench.protocol.verify import is_checkable

    passed = failed = 0
    for path, found in verify_files(board_folder(dir), files):
        if isinstance(found, BenchError):
            failed += 1
            print(f"error: {found}", file=sys.stderr)
        elif is_checkable(found):
            passed += 1
            replayed = f"{len(found.evidence)} episodes replayed"
            how = replayed if found.evidence else "consistent; only a re-run tests its scores"
            print(f"ok: {path} ({how})", flush=True)
        else:
            print(f"not checked, and never ranked: {path} is for a suite that is not installed")
    print(f"{passed} verified, {failed} refused.")
    return 1 if failed else 0


@app.command
def rerun(
    *entries: str,
    dir: Folder = None,
    new: bool = False,
    minutes: Positive = 300,
    threads: Threads = None,
) -> int:
    """Play entries' policies on fresh starts and bodies, test their claims, and record the outcome.

    Args:
        entries: Files, or names such as dadp or dadp-rewired. By default, every entry.
        new: Only those that carry policies and have no verdict yet.
        minutes: The most that one policy may take.
    """
    from dadp_bench.leaderboard.folder import board_folder
    from dadp_bench.leaderboard.rerun import rerun_entries

    return workflow.print_verdicts(rerun_entries(board_folder(dir), entries, new, minutes))


@app.command
def build(*, out: Path, dir: Folder = None, repository: str | None = None) -> None:
    """Write the leaderboard as a static site.

    Args:
        out: The folder for index.html, the entries, and the tables in other formats.
        repository: Its http(s) address, to which the page then sends submitters.
    """
    from dadp_bench.leaderboard.entry import load_entries
    from dadp_bench.leaderboard.folder import board_folder
    from dadp_bench.leaderboard.site import Board

    print(f"Wrote {Board(load_entries(board_folder(dir))).write(out, repository)}.")
