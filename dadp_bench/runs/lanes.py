"""Evaluations side by side, so that one agent thinks while another's bodies are simulated.

Physics and matrix products both release Python's lock, so threads are enough.
"""

import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from functools import partial

MAX_LANES = 4
"""Runs at once. Each holds its episodes in memory, and all wait for one lock of Python's."""


def side_by_side[JobT, ResultT](
    work: Callable[[JobT, threading.Event], ResultT], jobs: Sequence[JobT], lanes: int
) -> Generator[tuple[JobT, Callable[[], ResultT]]]:
    """Each job, with a call that gives its result or raises its error.

    Closing the iterator sets the event, at which `work` must give up. One lane needs no thread.
    """
    stop = threading.Event()
    if min(lanes, len(jobs)) < 2:
        yield from ((job, partial(work, job, stop)) for job in jobs)
        return
    with ExitStack() as stack:
        if torch := sys.modules.get("torch"):  # Its own threads would only take the others' cores.
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        stack.callback(print, end="\r", file=sys.stderr)  # A second bar leaves the cursor astray.
        pool = ThreadPoolExecutor(lanes)
        stack.callback(pool.shutdown, cancel_futures=True)
        stack.callback(stop.set)
        running = {pool.submit(work, job, stop): job for job in jobs}
        yield from ((running[one], one.result) for one in as_completed(running))
