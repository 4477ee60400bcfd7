"""`sweep`: every run of a sweep file that is not yet done."""

import sys
from dataclasses import dataclass
from pathlib import Path

from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import exclusive
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.plumbing.threads import usable_cores
from dadp_bench.runs.sweep.cluster import run_on_ray
from dadp_bench.runs.sweep.local import run_locally
from dadp_bench.runs.sweep.plan import Job, load_sweep
from dadp_bench.runs.sweep.report import sweep_table
from dadp_bench.runs.sweep.worker import is_finished


@dataclass(frozen=True)
class Outcome:
    """`print` shows the table of the finished runs."""

    out: Path
    runs: list[Job]
    skipped: int
    failures: dict[str, str]
    """The cause, by the run's name."""

    @property
    def results(self) -> list[Path]:
        return [self.out / run.name / run.result_name for run in self._finished()]

    def _finished(self) -> list[Job]:
        return [run for run in self.runs if run.name not in self.failures]

    def __str__(self) -> str:
        return (
            f"{sweep_table(self._finished(), self.out)}\n\n"
            f"{len(self._finished()) - self.skipped} finished, {self.skipped} skipped as done, "
            f"{len(self.failures)} failed. Checkpoints, results and logs are in {self.out}."
        )


def sweep(
    file: str | Path,
    out: str | Path | None = None,
    *,
    workers: int | None = None,
    device: str | None = None,
    ray: str | None = None,
    gpus: float = 0,
) -> Outcome:
    """What `dadp-bench sweep` does. The arguments are its flags."""
    if gpus and (ray is None or not (0 < gpus < 1 or (gpus > 0 and float(gpus).is_integer()))):
        raise InputError("--gpus needs --ray, and a whole number or a fraction below 1.")
    runs, folder = load_sweep(Path(file)), Path(out or Path("runs", Path(file).stem))
    device = device or ("cuda" if gpus else "cpu")
    if device.lower().startswith("cuda"):
        gpus = gpus or 1  # Ray hands out only the GPUs that it is asked for.
    failures: dict[str, str] = {}
    with exclusive(folder):
        todo = [run for run in runs if not is_finished(run, folder / run.name)]
        ended = (
            run_locally(todo, folder, device, usable_cores(workers))
            if ray is None
            else run_on_ray(todo, folder, device, ray, gpus, workers)
        )
        with progress_bar(len(runs), "sweep", "run", done=len(runs) - len(todo)) as bar:
            for run, cause in ended:
                if cause:
                    failures[run.name] = cause
                bar.write(f"{'failed' if cause else 'finished'}: {run.name}", file=sys.stderr)
                bar.update()
    return Outcome(folder, runs, len(runs) - len(todo), failures)
