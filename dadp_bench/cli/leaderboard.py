"""`submit` and the `leaderboard` commands."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from dadp_bench.errors import BenchError, choose

app = App("leaderboard", "Show, check and publish the leaderboard.")
Folder = Annotated[Path, Parameter(help="The folder of entries.")]
FOLDER = Path("leaderboard")


def submit(
    files: list[Path],
    /,
    *,
    name: str | None = None,
    link: str | None = None,
    dataset: str | None = None,
    preset: str | None = None,
    compute: str | None = None,
    overwrite: bool = False,
    dir: Folder = FOLDER,
) -> None:
    """Verify result files and merge them into one leaderboard entry.

    Args:
        files: From `eval --protocol standard --out`.
        name: Of the method. By default, the agent's.
        link: An http(s) address of its paper or code.
        dataset: expert, noisy, none, or your own. By default, what the runs record.
        preset: Its size or configuration. By default, what the runs record.
        compute: What one training run cost, such as '20 minutes of one core'.
        overwrite: Replace the entry of the same name.
    """
    from dadp_bench.leaderboard.board import Entry
    from dadp_bench.leaderboard.submit import submit

    path, result = submit(
        files,
        dir,
        name=name,
        link=link,
        dataset=dataset,
        preset=preset,
        compute=compute,
        overwrite=overwrite,
    )
    entry = Entry.of(result, path.name)
    reason = entry.unranked_because()
    standing = f"listed but unranked ({reason})" if reason else "ranked"
    print(f"Wrote {path}. It will be {standing} in the track: {entry.track}.")
    print(f"Next, commit it and open a pull request:\n  git add -- {shlex.quote(str(path))}")


@app.command
def show(
    *,
    format: str = "terminal",
    table: list[str] | None = None,
    suite: str | None = None,
    dir: Folder = FOLDER,
) -> None:
    """Print the leaderboard.

    Args:
        format: terminal, markdown, latex, csv or json.
        table: Any of OOD, IID, Extrap and mastery. By default, all.
        suite: By default, every suite that has an entry.
    """
    from dadp_bench.leaderboard.board import load_entries, make_tables
    from dadp_bench.leaderboard.formats import FORMATS

    render, entries = FORMATS[choose("format", format, FORMATS)], load_entries(dir)
    if not entries:
        print(f"{dir} has no entries. Add one with `dadp-bench submit`.", file=sys.stderr)
    elif suite:
        suite = choose("suite with entries", suite, {entry.suite.name for entry in entries})
        entries = [entry for entry in entries if entry.suite.name == suite]
    print(render(make_tables(entries, table)))


@app.command
def verify(*files: Path, dir: Folder = FOLDER) -> int:
    """Recompute the scores of result files, and replay their evidence.

    Args:
        files: By default, every entry.
    """
    from dadp_bench.leaderboard.folder import verify_files
    from dadp_bench.protocol.verify import is_checkable

    passed = failed = 0
    for path, found in verify_files(dir, files):
        if isinstance(found, BenchError):
            failed += 1
            print(f"error: {found}", file=sys.stderr)
        elif is_checkable(found):
            passed += 1
            print(f"ok: {path} ({len(found.evidence)} episodes replayed)", flush=True)
        else:
            print(f"not checked, and never ranked: {path} is for a suite that is not installed")
    print(f"{passed} verified, {failed} refused.")
    return 1 if failed else 0


@app.command
def build(*, out: Path, dir: Folder = FOLDER) -> None:
    """Write the leaderboard as a static site.

    Args:
        out: The folder for index.html.
    """
    from dadp_bench.leaderboard.board import load_entries
    from dadp_bench.leaderboard.site import build_site

    print(f"Wrote {build_site(load_entries(dir), out)}.")
