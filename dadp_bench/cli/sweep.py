"""`sweep`."""

import sys
from pathlib import Path

from dadp_bench.cli.options import Arguments, Commands, add_command, at_least
from dadp_bench.cores import usable_cores
from dadp_bench.errors import InputError


def add_commands(commands: Commands) -> None:
    add = add_command(commands, "sweep", run_sweep).add_argument
    add("file", type=Path, metavar="FILE.yaml")
    add("--out", type=Path, metavar="DIR", help="(default: runs/ and the file's name)")
    add("--workers", type=at_least(1), metavar="N", help="runs at once (default: one a core)")
    add("--device", help="for training and acting (default: cuda with --gpus, or else cpu)")
    add("--ray", metavar="ADDRESS", help="run on an existing Ray cluster: HOST:PORT, or auto")
    add("--gpus", type=float, default=0, metavar="N", help="to ask Ray for, a run: 1, 0.5, ...")


def run_sweep(arguments: Arguments) -> int:
    """Train and score agents x tasks x seeds x settings. Running it again resumes it."""
    from dadp_bench.files import exclusive
    from dadp_bench.progress import progress_bar
    from dadp_bench.sweep.cluster import run_on_ray
    from dadp_bench.sweep.local import run_locally
    from dadp_bench.sweep.plan import load_sweep
    from dadp_bench.sweep.report import sweep_table
    from dadp_bench.sweep.worker import is_finished

    gpus = arguments.gpus
    if gpus and (arguments.ray is None or not (0 < gpus < 1 or (gpus > 0 and gpus.is_integer()))):
        raise InputError("--gpus needs --ray, and a whole number or a fraction below 1.")
    runs, out = load_sweep(arguments.file), arguments.out or Path("runs", arguments.file.stem)
    device = arguments.device or ("cuda" if gpus else "cpu")
    failures: dict[str, str] = {}
    with exclusive(out):
        todo = [run for run in runs if not is_finished(run, out / run.name)]
        ended = (
            run_locally(todo, out, device, usable_cores(arguments.workers))
            if arguments.ray is None
            else run_on_ray(todo, out, device, arguments.ray, gpus, arguments.workers)
        )
        with progress_bar(len(runs), "sweep", "run", done=len(runs) - len(todo)) as bar:
            for run, cause in ended:
                if cause:
                    failures[run.name] = cause
                bar.write(f"{'failed' if cause else 'finished'}: {run.name}", file=sys.stderr)
                bar.update()
    print(sweep_table([run for run in runs if run.name not in failures], out), end="\n\n")
    print(
        f"{len(todo) - len(failures)} finished, {len(runs) - len(todo)} skipped as done, "
        f"{len(failures)} failed. Checkpoints, results and logs are in {out}."
    )
    for name, cause in failures.items():
        print(f"error: {name}: {cause}", file=sys.stderr)
    return 1 if failures else 0
