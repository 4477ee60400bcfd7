"""The paper's Table 3, from the files that scripts/table_3.py writes."""

import csv
import functools

import numpy as np

from dadp_bench import load_result
from dadp_bench.leaderboard.entry import Entry
from dadp_bench.protocol.scoring import by_seed, by_split
from dadp_bench.scores.statistics import Summary
from pages.ablations import ROOT, read_entry
from pages.tables import starred, table

SPLIT = "OOD"
VARIANTS = "default", "lagged"
RESULTS = ROOT / "results/table3"
DATA_RETURNS = ROOT / "results/medium/returns.csv"
PAPER_TABLE_3 = {
    "PointRobot": (-10.7, -11.6),
    "CheetahVel": (-100.1, -98.7),
    "CheetahDir": (542.4, 554.2),
    "AntDir": (368.9, 391.7),
    "HopperParam": (342.0, 363.6),
    "WalkerParam": (397.4, 399.8),
}
"""Meta-DT's return with Δt = 1 and 32."""


@functools.cache
def data_returns() -> dict[str, tuple[float, float]]:
    """By task: the mean return of the data on the test bodies, and the mean of their best."""
    with DATA_RETURNS.open(encoding="utf-8") as file:
        rows = csv.DictReader(file)
        return {row["task"]: (float(row["mean"]), float(row["best"])) for row in rows}


def returns(of: Entry) -> Summary:
    """Raw ones."""
    groups = by_split(row for row in load_result(of.path).episodes if row.split == SPLIT)
    arrays = {
        task: np.array([[row.returns for row in own] for own in by_seed(rows).values()])
        for (task, _), rows in groups.items()
    }
    return Summary.of(arrays, of.with_given_bodies(SPLIT, arrays))


def table_3() -> str:
    plain, lagged = (returns(read_entry(f"results/table3/{one}-meta")) for one in VARIANTS)
    rows = [
        [
            task,
            "{:z.1f}, {:z.1f}".format(*data_returns()[task]),
            *(one.on(task).text() for one in (plain, lagged)),
            starred(lagged.lead_over(plain, task)),
            "{} to {}".format(*papers),
        ]
        for task, papers in PAPER_TABLE_3.items()
    ]
    headers = "Task", "The data's mean, best", "Δt = 1", "Δt = 32", "Difference", "The paper's"
    return table(rows, list(headers))
