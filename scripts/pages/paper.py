"""docs/paper.md: the DADP paper's experiments, from the entries and the files in `results/`."""

from pathlib import Path

import numpy as np
import yaml

from dadp_bench import TASKS, load_result
from dadp_bench.core.suite import META
from dadp_bench.leaderboard.entry import Entry
from dadp_bench.plumbing.text import spread
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.scoring import by_seed, by_split, tally
from dadp_bench.scores.statistics import Summary
from pages import ablations, representation
from pages.tables import entries, label, starred, table, track
from pages.template import render

PAPER_AGENTS = "CORRO", "Prompt-DT", "Meta-DT", "DADP"
PAPER_OOD_BODIES = 5
PAPER_PRESETS = "paper", "narrow"
RETURNS = "Seeds", "The paper's five", "`IID`", "`OOD`"
PAPER_TABLE_3 = {
    "PointRobot": (-10.7, -11.6),
    "CheetahVel": (-100.1, -98.7),
    "CheetahDir": (542.4, 554.2),
    "AntDir": (368.9, 391.7),
    "HopperParam": (342.0, 363.6),
    "WalkerParam": (397.4, 399.8),
}
"""Meta-DT's return with Δt = 1 and 32."""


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


def returns(of: Entry) -> Summary:
    """Raw ones, on OOD."""
    groups = by_split(row for row in load_result(of.path).episodes if row.split == "OOD")
    arrays = {
        task: np.array([[row.returns for row in own] for own in by_seed(rows).values()])
        for (task, _), rows in groups.items()
    }
    return Summary.of(arrays, of.with_given_bodies("OOD", arrays))


def table_3() -> str:
    plain, lagged = (
        returns(entries(META.name)["meta-dt"]),
        returns(ablations.read_entry("results/table3/lagged-meta")),
    )
    rows = [
        [
            task,
            *(one.on(task).text() for one in (plain, lagged)),
            starred(lagged.lead_over(plain, task)),
            "{} to {}".format(*papers),
        ]
        for task, papers in PAPER_TABLE_3.items()
    ]
    return table(rows, ["Task", "Δt = 1", "Δt = 32", "Difference", "The paper's"])


def page() -> str:
    tables = beside_the_papers, walkers, papers_networks, table_3
    return render("paper", *tables, ablations=ablations, representation=representation)
