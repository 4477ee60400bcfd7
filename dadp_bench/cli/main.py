"""`dadp-bench`: parse the command, run it, and turn expected errors into one line."""

import io
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from dadp_bench.cli import agents, analyze, datasets, experts, leaderboard, listing, robots, speed
from dadp_bench.core.registry import name_of_typed
from dadp_bench.plumbing import interrupts
from dadp_bench.plumbing.errors import BenchError, InputError
from dadp_bench.plumbing.extras import as_missing_extra
from dadp_bench.plumbing.threads import limited_to, usable_cores
from dadp_bench.plumbing.version import __version__

app = App(
    "dadp-bench",
    "A benchmark for zero-shot adaptation to new bodies.",
    version=f"dadp-bench {__version__}",
    help_format="plaintext",
    default_parameter=Parameter(negative=(), consume_multiple=1, json_list=False),
)
app.command(agents.evaluate, name="eval")
app.command(listing.list_everything, name="list")
for command in (
    robots.new,
    robots.profile,
    robots.watch,
    agents.check,
    agents.export,
    agents.train,
    agents.sweep,
    leaderboard.compare,
    leaderboard.submit,
    speed.speed,
):
    app.command(command)
for group in (experts.app, datasets.app, leaderboard.app, analyze.app):
    app.command(group)


def _share_cores(threads: int | None) -> None:
    """torch reads these when it is imported, which has not happened yet."""
    if threads is not None or "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = str(usable_cores(threads))
    # Otherwise torch's idle threads spin on the cores that the physics is waiting for.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    os.environ.setdefault("KMP_BLOCKTIME", "0")


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    try:
        command, given, _ = app.parse_args(argv, print_error=False, exit_on_error=False)
        _share_cores(threads := given.arguments.get("threads"))
        if typed := given.arguments.get("task"):
            is_one = isinstance(typed, str)
            given.arguments["task"] = (
                name_of_typed(typed) if is_one else [*map(name_of_typed, typed)]
            )
        with limited_to(threads):
            status = command(*given.args, **given.kwargs) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (Exception, KeyboardInterrupt) as error:
        if interrupts.received or isinstance(error, KeyboardInterrupt):
            print("\nInterrupted. Run the command again to resume it.", file=sys.stderr)
            return 128 + interrupts.received[0] if interrupts.received else interrupts.INTERRUPTED
        error = as_missing_extra(error) or error
        if isinstance(error, MemoryError):
            error = BenchError(
                "Out of memory. Use fewer --slots or --workers, or a smaller dataset."
            )
        if not isinstance(error, BenchError | OSError | CycloptsError):
            raise
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError | CycloptsError) else 1


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A name may not fit the console's encoding.
            stream.reconfigure(errors="backslashreplace")
    interrupts.raise_from_now_on()
    sys.exit(main())
