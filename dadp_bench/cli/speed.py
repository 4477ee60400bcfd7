"""`speed`."""

from dadp_bench.cli.options import Positive, SuiteName, Tasks, Threads
from dadp_bench.core.registry import select
from dadp_bench.plumbing.threads import usable_cores


def speed(
    *,
    task: Tasks = None,
    suite: SuiteName = None,
    only: list[str] | None = None,
    rounds: Positive = 3,
    threads: Threads = None,
    preset: str = "compact",
    device: str = "cpu",
) -> None:
    """Measure speed beside the peers and the physics limit.

    Args:
        only: Any of peers, limit, single, growth, acting, eval, exported, training and startup.
        rounds: Of each measure.
        preset: Of DADP, for `training`.
        device: For `training`.
    """
    from dadp_bench.speed.report import speed_report

    tasks = select(task, suite)[1]
    for table in speed_report(tasks, only, usable_cores(threads), rounds, preset, device):
        print(table, flush=True)
