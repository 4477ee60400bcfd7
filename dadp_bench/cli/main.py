"""`dadp-bench`: parse the command, run it, and turn expected errors into one line."""

import argparse
import os
import sys
from collections.abc import Sequence

from dadp_bench import __version__
from dadp_bench.cli import agents, analyze, datasets, experts, leaderboard, speed, sweep
from dadp_bench.cores import usable_cores
from dadp_bench.errors import BenchError, InputError


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="dadp-bench", description="A benchmark for zero-shot adaptation to new bodies."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (agents, experts, datasets, sweep, leaderboard, analyze, speed):
        module.add_commands(commands)
    return parser


def _share_cores(threads: int | None) -> None:
    """torch reads these when it is imported, which has not happened yet."""
    if threads is not None or "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = str(usable_cores(threads))
    # Otherwise torch's idle threads spin on the cores that the physics is waiting for.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    os.environ.setdefault("KMP_BLOCKTIME", "0")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    try:
        _share_cores(getattr(arguments, "threads", None))
        return arguments.run(arguments) or 0
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (BenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("\nInterrupted. Training and builds resume when run again.", file=sys.stderr)
        return 130
