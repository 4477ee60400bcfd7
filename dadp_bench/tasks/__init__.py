"""The paper's six tasks, one folder each. They load through entry points, as anyone's do."""

from dadp_bench.core.suite import BODIES

TASKS = SCORED_TASKS = BODIES.tasks
SPLITS = ("IID", "Val", "OOD", "Extrap", "Random")
