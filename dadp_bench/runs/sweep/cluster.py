"""Running a sweep on a Ray cluster whose nodes share no disk with the driver.

A run's files travel to the node with it, and back as they change. If the node or its worker dies,
the run goes on elsewhere from what last came back.
"""

import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.extras import require
from dadp_bench.plumbing.files import atomic_path
from dadp_bench.runs.sweep.plan import Job
from dadp_bench.runs.sweep.worker import FAILURE, failure, started

SEND_SECONDS = 5
ATTEMPTS = 3
BACKLOG = 64
"""Runs that are queued beyond the cluster's cores, so that an autoscaler sees a reason to grow."""

Files = dict[str, bytes]


def _changed_files(folder: Path, sent: dict[str, int]) -> Files:
    """Oldest first, so that a file never arrives before one that it vouches for."""
    names = (path for path in folder.rglob("[!.]*") if path.is_file())
    times = {path.relative_to(folder).as_posix(): path.stat().st_mtime_ns for path in names}
    changed = sorted(
        (name for name in times if times[name] != sent.get(name)), key=times.__getitem__
    )
    sent |= times
    return {name: (folder / name).read_bytes() for name in changed}


def _store(files: Files, folder: Path) -> None:
    for name, content in files.items():
        with atomic_path(folder / name) as temporary:
            temporary.write_bytes(content)


def _work_on_node(run_json: str, files: Files, device: str) -> Iterator[tuple[Files, int | None]]:
    """Changed files and, the last time, the exit status."""
    with tempfile.TemporaryDirectory(prefix="dadp-bench-") as scratch:
        folder, status = Path(scratch), None
        sent: dict[str, int] = {}
        _store(files, folder)
        with started(Job.model_validate_json(run_json), folder, device) as process:
            while status is None:
                with suppress(subprocess.TimeoutExpired):
                    status = process.wait(SEND_SECONDS)
                yield _changed_files(folder, sent), status


def _connect(address: str, gpus: float) -> Any:
    require("ray")
    import ray

    if address.strip() in ("", "local") or "://" in address:
        raise InputError("--ray takes the HOST:PORT of a cluster that this machine is in, or auto.")
    try:
        ray.init(address=address, log_to_driver=False, logging_level="error")
    except ConnectionError, ValueError:
        raise InputError(f"No Ray cluster answers at {address}. Run `ray start` first.") from None
    except RuntimeError as error:  # Such as a cluster with another version of Ray or Python.
        raise InputError(
            f"Cannot join the Ray cluster at {address}: {' '.join(str(error).split())}"
        ) from None
    if not any(node["Alive"] and node["Resources"].get("GPU", 0) >= gpus for node in ray.nodes()):
        print(
            f"No node has {gpus:g} GPUs yet. The runs wait for the cluster to add one.",
            file=sys.stderr,
        )
    return ray


def run_on_ray(
    runs: Sequence[Job], out: Path, device: str, address: str, gpus: float, workers: int | None
) -> Iterator[tuple[Job, str | None]]:
    """Each run as it ends, with the cause of its failure or None."""
    ray = _connect(address, gpus)
    work = ray.remote(num_cpus=1, num_gpus=gpus, max_retries=0)(_work_on_node)
    waiting = deque((run, 1) for run in runs)
    active: dict[Any, tuple[Job, int]] = {}
    try:
        while waiting or active:
            while waiting and len(active) < (
                workers or ray.cluster_resources().get("CPU", 0) + BACKLOG
            ):
                run, attempt = waiting.popleft()
                (out / run.name / FAILURE).unlink(missing_ok=True)
                files = _changed_files(out / run.name, {})
                active[work.remote(run.model_dump_json(), files, device)] = run, attempt
            (stream,), _ = ray.wait(list(active))
            run, attempt = active[stream]
            try:
                files, status = ray.get(next(stream))
            except ray.exceptions.RayError as error:
                del active[stream]
                if attempt < ATTEMPTS:
                    waiting.appendleft((run, attempt + 1))
                else:
                    yield run, f"{type(error).__name__}: {str(error).strip().splitlines()[-1]}"
                continue
            _store(files, out / run.name)
            if status is not None:
                del active[stream]
                yield run, failure(status, out / run.name)
    finally:
        ray.shutdown()
