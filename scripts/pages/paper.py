"""docs/paper.md: the DADP paper's experiments, from the entries and the files in `results/`."""

from pathlib import Path

import yaml

from dadp_bench import TASKS
from dadp_bench.leaderboard.entry import Entry
from dadp_bench.plumbing.text import spread
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.scoring import by_seed, by_split, tally
from pages import ablations, representation
from pages.table_3 import table_3
from pages.tables import entries, label, table, track
from pages.template import render

PAPER_AGENTS = "CORRO", "Prompt-DT", "Meta-DT", "DADP"
PAPER_OOD_BODIES = 5
PAPER_PRESETS = "paper", "narrow"
RETURNS = "Seeds", "The paper's five", "`IID`", "`OOD`"


def on_the_papers_bodies(entry: Entry) -> dict[tuple[str, str], list[DomainEpisodes]]:
    episodes = ablations.shown_episodes(entry.path)
    return by_split(row for row in episodes if row.split != "OOD" or row.domain < PAPER_OOD_BODIES)


def returns_on(task: str, entry: Entry) -> list[str]:
    """The cells under RETURNS."""
    seeds = by_seed(on_the_papers_bodies(entry)[task, "OOD"]).values()
    five = [tally(own).mean_return for own in seeds]
    others = (entry.samples[task, split, "return"].tolist() for split in ("IID", "OOD"))
    return ["" if entry.control else str(len(five)), *(spread(x, 0) for x in (five, *others))]


def walkers() -> str:
    rows = []
    for name in ("dadp", "diffusion", "bc", "dadp-recovery", "kalman", "fixed", "expert"):
        entry = entries()[name]
        rows.append([label(entry), track(entry), *returns_on("Walker2d", entry)])
        if name in ("dadp", "diffusion"):
            large = ablations.read_entry(f"results/large/{name}")
            rows.append([f"`{name}`, `large`", track(large), *returns_on("Walker2d", large)])
    return table(rows, ["Agent", "Track", *RETURNS], 2)


def papers_networks() -> str:
    task, rows = "HalfCheetah", []
    shown = {f"`{name}`": ablations.read_entry(f"results/{name}/{name}") for name in PAPER_PRESETS}
    shown["`compact`"] = entries()["dadp"]
    shown |= {label(entries()[name]): entries()[name] for name in ("fixed", "expert")}
    for name, entry in shown.items():
        normalised = (
            entry.samples[task, split, "normalized"].tolist() for split in ablations.SPLITS
        )
        rows.append([name, *returns_on(task, entry), *(spread(x, 1) for x in normalised)])
    return table(rows, ["Preset", *RETURNS, "`IID`, normalised", "`OOD`, normalised"], 1)


def beside_the_papers() -> str:
    paper, ours = yaml.safe_load(Path(__file__).with_name("paper_table.yaml").read_bytes()), {}
    for agent in PAPER_AGENTS:
        kept = on_the_papers_bodies(entries()[agent.lower()])
        ours[agent] = {key: tally(own).mean_return for key, own in kept.items()}
    rows = []
    for line in sorted(paper["rows"], key=lambda line: TASKS.index(line[0])):
        key, theirs = (line[0], line[1]), dict(zip(paper["columns"], line, strict=True))
        rows.append(
            [
                *key,
                *(f"{own[key]:z.0f} / {theirs[agent].split()[0]}" for agent, own in ours.items()),
            ]
        )
    return table(rows, ["Task", "Split", *ours], 2)


def page() -> str:
    tables = beside_the_papers, walkers, papers_networks, table_3
    return render("paper", *tables, ablations=ablations, representation=representation)
