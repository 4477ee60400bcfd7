"""`submit` and the `leaderboard` commands."""

import shlex
import sys
from pathlib import Path

from dadp_bench.cli.options import Arguments, Commands, add_command, add_group, add_list
from dadp_bench.errors import BenchError, choose


def add_commands(commands: Commands) -> None:
    submit = add_command(commands, "submit", run_submit)
    add = submit.add_argument
    add("files", nargs="+", type=Path, metavar="FILE.json", help="from `eval --protocol standard`")
    add("--name", help="of the method (default: the agent's)")
    add("--link", help="an http(s) address of its paper or code")
    add("--dataset", help="expert, noisy, none, or your own (default: what the runs record)")
    add("--preset", help="its size or configuration (default: what the runs record)")
    add("--compute", help="what one training run cost, such as '20 minutes of one core'")
    add("--overwrite", action="store_true", help="replace the entry of the same name")

    group = add_group(commands, "leaderboard", "Show, check and publish the leaderboard.")
    show = add_command(group, "show", run_show)
    show.add_argument("--format", default="terminal", help="terminal, markdown, latex, csv or json")
    add_list(show, "--table", "T", "any of OOD, IID, Extrap, mastery (default: all)")
    verify = add_command(group, "verify", run_verify)
    verify.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="(default: every entry)"
    )
    build = add_command(group, "build", run_build)
    build.add_argument("--out", required=True, type=Path, metavar="DIR", help="for index.html")
    for parser in (submit, show, verify, build):
        help = "the folder of entries (leaderboard)"
        parser.add_argument("--dir", type=Path, default=Path("leaderboard"), help=help)


def run_submit(arguments: Arguments) -> None:
    """Verify result files and merge them into one leaderboard entry."""
    from dadp_bench.leaderboard.board import Entry
    from dadp_bench.leaderboard.folder import submit

    flags = "name", "link", "dataset", "preset", "compute", "overwrite"
    details = {flag: getattr(arguments, flag) for flag in flags}
    path, result = submit(arguments.files, arguments.dir, **details)
    entry = Entry.of(result, path.name)
    reason = entry.unranked_because("OOD")
    standing = f"listed but unranked ({reason})" if reason else "ranked"
    print(f"Wrote {path}. It will be {standing} in the track: {entry.track}.")
    print(f"Next, commit it and open a pull request:\n  git add -- {shlex.quote(str(path))}")


def run_show(arguments: Arguments) -> None:
    """Print the leaderboard."""
    from dadp_bench.leaderboard.board import VIEWS, load_entries, make_tables
    from dadp_bench.leaderboard.formats import FORMATS

    views = {view.name: view for view in VIEWS}
    render = FORMATS[choose("format", arguments.format, FORMATS)]
    chosen = [views[choose("table", name, views)] for name in arguments.table or views]
    entries = load_entries(arguments.dir)
    if not entries:
        print(f"{arguments.dir} has no entries. Add one with `dadp-bench submit`.", file=sys.stderr)
    print(render([table for view in chosen for table in make_tables(entries, view)]))


def run_verify(arguments: Arguments) -> int:
    """Recompute the scores of result files, and replay their evidence."""
    from dadp_bench.leaderboard.folder import entry_paths, read_verified

    paths, failures = arguments.files or entry_paths(arguments.dir), 0
    for path in paths:
        try:
            result = read_verified(path, entry=not arguments.files)
            print(f"ok: {path} ({len(result.evidence)} episodes replayed)", flush=True)
        except BenchError as error:
            failures += 1
            print(f"error: {error}", file=sys.stderr)
    print(f"{len(paths) - failures} verified, {failures} refused.")
    return 1 if failures else 0


def run_build(arguments: Arguments) -> None:
    """Write the leaderboard as a static site."""
    from dadp_bench.leaderboard.board import load_entries
    from dadp_bench.leaderboard.site import build_site

    print(f"Wrote {build_site(load_entries(arguments.dir), arguments.out)}.")
