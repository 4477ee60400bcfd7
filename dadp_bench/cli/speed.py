"""`speed`."""

from dadp_bench.cli.options import Positive, SuiteName, Tasks, Threads
from dadp_bench.core.registry import select
from dadp_bench.cores import usable_cores


def speed(
    *,
    task: Tasks = None,
    suite: SuiteName = None,
    only: list[str] | None = None,
    rounds: Positive = 3,
    threads: Threads = None,
) -> None:
    """Measure speed beside the peers and the physics limit.

    Args:
        only: Any of peers, limit, single, growth, acting, eval, training and startup.
        rounds: Of each measure.
    """
    from dadp_bench.speed.report import speed_report

    for table in speed_report(select(task, suite)[1], only, usable_cores(threads), rounds):
        print(table, flush=True)
