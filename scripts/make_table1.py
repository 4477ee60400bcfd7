"""Print the README's table, then the two of docs/baselines.md: python scripts/make_table1.py"""

from pathlib import Path

import yaml

from dadp_bench import SCORED_TASKS
from dadp_bench.leaderboard.board import Entry, load_entries
from dadp_bench.leaderboard.site import FOLDER
from dadp_bench.leaderboard.statistics import interquartile_mean
from dadp_bench.protocol.result import load_result
from dadp_bench.protocol.scoring import by_split, tally
from dadp_bench.text import spread, text_table

LEADERBOARD = Path(__file__).parents[1] / "leaderboard"
AGENTS = "bc", "corro", "prompt-dt", "meta-dt", "diffusion", "dadp", "dadp-plus", "oracle"
PAPER_AGENTS = "CORRO", "Prompt-DT", "Meta-DT", "DADP"
PAPER_OOD_DOMAINS = 5
SPLITS = "IID", "OOD", "Extrap"


def headline_table(entries: dict[str, Entry]) -> str:
    rows = []
    for agent, entry in entries.items():
        iid, ood = (entry.per_task(split, "normalized") for split in ("IID", "OOD"))
        if iid and ood:
            means = [f"{interquartile_mean(samples).value:z.1f}" for samples in (ood, iid)]
            rows.append([f"`{agent}`", *(f"{sample.mean():z.1f}" for sample in ood), *means])
    rows.sort(key=lambda row: (row[0] == "`oracle`", -float(row[-2])))
    return text_table(rows, ["Agent", *SCORED_TASKS, "IQM", "IQM on IID"], labels=1, style="pipe")


def cell(entry: Entry, task: str, split: str) -> str:
    if (task, split) not in entry.domains:
        return ""
    returns, scores = (entry.samples[task, split, one].tolist() for one in ("return", "normalized"))
    return f"{spread(returns, 0)} ({spread(scores, 1)})"


def our_table(entries: dict[str, Entry]) -> str:
    rows = []
    for task in SCORED_TASKS:
        for split in SPLITS:
            blind, told = (
                entries[one].samples[task, split, "normalized"] for one in ("bc", "oracle")
            )
            cells = [cell(entry, task, split) for entry in entries.values()]
            rows.append([task, split, *cells, f"{told.mean() - blind.mean():+z.1f}"])
    headers = ["Task", "Split", *(f"`{agent}`" for agent in entries), "`oracle` - `bc`"]
    return text_table(rows, headers, labels=2, style="pipe")


def returns_on_the_papers_bodies(agent: str) -> dict[tuple[str, str], float]:
    episodes = load_result(LEADERBOARD / f"{agent.lower()}.json").episodes
    theirs = [row for row in episodes if row.split != "OOD" or row.domain < PAPER_OOD_DOMAINS]
    return {key: tally(rows).mean_return for key, rows in by_split(theirs).items()}


def table_beside_the_papers() -> str:
    paper = yaml.safe_load((FOLDER / "paper_table.yaml").read_text(encoding="utf-8"))
    ours = {agent: returns_on_the_papers_bodies(agent) for agent in PAPER_AGENTS}
    rows = []
    for line in sorted(paper["rows"], key=lambda line: SCORED_TASKS.index(line[0])):
        key, theirs = (line[0], line[1]), dict(zip(paper["columns"], line, strict=True))
        cells = [
            f"{spread([ours[agent].get(key)], 0)} / {theirs[agent].split()[0]}" for agent in ours
        ]
        rows.append([*key, *cells])
    return text_table(rows, ["Task", "Split", *ours], labels=2, style="pipe")


def main() -> None:
    by_agent = {Path(entry.file).stem: entry for entry in load_entries(LEADERBOARD)}
    entries = {agent: by_agent[agent] for agent in AGENTS if agent in by_agent}
    print(headline_table(entries), our_table(entries), table_beside_the_papers(), sep="\n\n")


if __name__ == "__main__":
    main()
