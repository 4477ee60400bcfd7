"""How many cores this process may use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from dadp_bench.plumbing.errors import InputError

MAX_THREADS = 1024
_limit: int | None = None


@contextmanager
def limited_to(cores: int | None) -> Iterator[None]:
    """The default for all that this process does, such as the simulation inside a trainer."""
    global _limit
    before, _limit = _limit, usable_cores(cores)
    try:
        yield
    finally:
        _limit = before


def usable_cores(requested: int | None = None) -> int:
    """`requested`, or by default the limit, or else the cores in this process's affinity mask."""
    if requested is None:
        return _limit or os.process_cpu_count() or 1
    if not 1 <= requested <= MAX_THREADS:
        raise InputError(f"Ask for 1 to {MAX_THREADS} threads or workers, not {requested}.")
    return requested
