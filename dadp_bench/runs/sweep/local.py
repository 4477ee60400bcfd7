"""Running a sweep on this machine's cores."""

import subprocess
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from dadp_bench.runs.sweep.plan import Job
from dadp_bench.runs.sweep.worker import failure, started

POLL_SECONDS = 0.2


def run_locally(
    runs: Sequence[Job], out: Path, device: str, workers: int
) -> Iterator[tuple[Job, str | None]]:
    """Each run as it ends, with the cause of its failure or None."""
    waiting = deque(runs)
    active: dict[subprocess.Popen[bytes], tuple[Job, ExitStack]] = {}
    try:
        while waiting or active:
            while waiting and len(active) < workers:
                run, stack = waiting.popleft(), ExitStack()
                active[stack.enter_context(started(run, out / run.name, device))] = run, stack
            time.sleep(POLL_SECONDS)
            for process in [process for process in active if process.poll() is not None]:
                run, stack = active.pop(process)
                stack.close()
                yield run, failure(process.returncode, out / run.name)
    finally:
        for _, stack in active.values():
            stack.close()
