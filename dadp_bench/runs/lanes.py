"""Evaluations side by side, so that one agent thinks while another's bodies are simulated.

Physics and matrix products both release Python's lock, so threads are enough.
"""

import math
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

JobT = TypeVar("JobT")
ResultT = TypeVar("ResultT")


def side_by_side(
    work: Callable[[JobT, int, threading.Event], ResultT],
    jobs: Sequence[JobT],
    lanes: int,
    cores: int,
) -> Generator[tuple[JobT, Callable[[], ResultT]], None, None]:
    """Each job, with a call that gives its result or raises its error.

    `work` is told how many of the cores to use. Closing the iterator sets the event, at which it
    must give up. One lane needs no thread.
    """
    stop = threading.Event()
    if min(lanes, len(jobs)) < 2:
        yield from ((job, partial(work, job, cores, stop)) for job in jobs)
        return
    with ExitStack() as stack:
        if torch := sys.modules.get("torch"):  # Its own threads would only take the others' cores.
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        stack.callback(print, end="\r", file=sys.stderr)  # A second bar leaves the cursor astray.
        pool = ThreadPoolExecutor(lanes)
        stack.callback(pool.shutdown, cancel_futures=True)
        stack.callback(stop.set)
        # Threads that compete for a core waste it. But the last job may be left to run alone.
        shares = [math.ceil(cores / min(lanes, len(jobs)))] * (len(jobs) - 1) + [cores]
        running = {
            pool.submit(work, job, share, stop): job
            for job, share in zip(jobs, shares, strict=True)
        }
        yield from ((running[one], one.result) for one in as_completed(running))
