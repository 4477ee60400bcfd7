"""Print the table of docs/baselines.md from the leaderboard: python scripts/make_table1.py"""

from pathlib import Path

from tabulate import tabulate

from dadp_bench import SCORED_TASKS
from dadp_bench.leaderboard.board import Entry, load_entries
from dadp_bench.protocol.report import spread

LEADERBOARD = Path(__file__).parents[1] / "leaderboard"
AGENTS = "bc", "corro", "prompt-dt", "meta-dt", "diffusion", "dadp", "dadp-plus", "oracle"
SPLITS = "IID", "OOD", "Extrap"


def cell(entry: Entry, task: str, split: str) -> str:
    if (task, split) not in entry.domains:
        return ""
    returns, scores = (entry.samples[task, split, one].tolist() for one in ("return", "normalized"))
    return f"{spread(returns, 0)} ({spread(scores, 1)})"


def table() -> str:
    by_agent = {Path(entry.file).stem: entry for entry in load_entries(LEADERBOARD)}
    entries = {agent: by_agent[agent] for agent in AGENTS if agent in by_agent}
    rows = []
    for task in SCORED_TASKS:
        for split in SPLITS:
            blind, told = (
                entries[one].samples[task, split, "normalized"] for one in ("bc", "oracle")
            )
            cells = [cell(entry, task, split) for entry in entries.values()]
            rows.append([task, split, *cells, f"{told.mean() - blind.mean():+z.1f}"])
    headers = ["Task", "Split", *(f"`{agent}`" for agent in entries), "`oracle` - `bc`"]
    return tabulate(rows, headers, "github", disable_numparse=True)


if __name__ == "__main__":
    print(table())
