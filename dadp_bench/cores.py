"""How many cores this process may use."""

import os

from dadp_bench.errors import InputError

MAX_THREADS = 1024


def usable_cores(requested: int | None = None) -> int:
    """`requested`, or by default the cores in this process's affinity mask."""
    if requested is None:
        if hasattr(os, "sched_getaffinity"):
            return len(os.sched_getaffinity(0))
        return os.cpu_count() or 1
    if not 1 <= requested <= MAX_THREADS:
        raise InputError(f"Ask for 1 to {MAX_THREADS} threads or workers, not {requested}.")
    return requested
