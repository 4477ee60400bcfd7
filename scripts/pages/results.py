"""docs/results.md, from the leaderboard's entries."""

import functools
from collections.abc import Sequence

import yaml

from dadp_bench import TASKS
from dadp_bench.core.variant import SIMULATOR
from dadp_bench.leaderboard.board import make_tables
from dadp_bench.leaderboard.entry import Entry, load_entries
from dadp_bench.leaderboard.formats import rank_text
from dadp_bench.leaderboard.site import FOLDER
from dadp_bench.players.installed import alias_for
from dadp_bench.plumbing.text import spread, text_table
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.scoring import by_seed, by_split, tally
from dadp_bench.scores.statistics import Estimate, Summary
from pages import ablations, switch
from pages.template import render

PAPER_AGENTS = "CORRO", "Prompt-DT", "Meta-DT", "DADP"
PAPER_OOD_BODIES = 5
PAPER_PRESETS = "paper", "narrow"
RETURNS = "Seeds", "The paper's five", "`IID`", "`OOD`"
WITH_FILES = (
    *("kalman", "kalman-rewired", "kalman-meta", "dadp-recovery-meta", "bc-recovery-meta"),
    *(f"{agent}-quadruped" for agent in ("kalman", "dadp", "bc")),
)
"""Our entries that keep every seed's policy, as a stranger's does."""
SPLITS = "IID", "OOD", "Extrap"


def summary(entry: Entry, split: str) -> Summary:
    found = entry.summary(split)
    assert found is not None
    return found


def name_of(entry: Entry) -> str:
    """For `eval --agent`."""
    return entry.agent if entry.in_main_track else alias_for(entry.agent, entry.track.dataset)


def is_ours(entry: Entry) -> bool:
    """A stranger's entry does not change the manual."""
    policies = entry.details.policies
    return entry.path.stem in WITH_FILES or bool(policies and policies.source == "shipped")


@functools.cache
def entries(suite: str = "bodies") -> dict[str, Entry]:
    """Our own, best first, by `name_of`."""
    found = load_entries(ablations.ROOT / "leaderboard", suite)
    ours = [one for one in found if is_ours(one)]
    ours.sort(key=lambda one: -summary(one, "OOD").mean.value)
    return {name_of(one): one for one in ours}


def table(rows: list[list[str]], headers: list[str], labels: int = 1) -> str:
    return text_table(rows, headers, labels, "pipe")


def label(entry: Entry) -> str:
    return f"*{entry.agent}*" if entry.control else f"`{name_of(entry)}`"


def track(entry: Entry) -> str:
    if entry.control:
        return entry.trained_on
    return SIMULATOR if entry.track.dataset == SIMULATOR else f"`{entry.track.dataset}` data"


def starred(gap: Estimate) -> str:
    return gap.as_lead("\\*")


def score_cells(own: Summary) -> list[str]:
    """The mean with its interval, then each task."""
    return [own.mean.text(), *(f"{value:z.0f}" for value in own.tasks.values())]


def lead_cells(ours: Summary, theirs: Summary) -> list[str]:
    """As `score_cells`, of the difference."""
    gaps = (ours.lead_over(theirs, task) for task in ours.tasks)
    tasks = (f"{gap.value:+z.0f}" + "\\*" * gap.excludes_zero for gap in gaps)
    return [starred(ours.lead_over(theirs)), *tasks]


def offline() -> dict[str, Entry]:
    """With the controls. The other tracks have pages of their own."""
    return {agent: one for agent, one in entries().items() if one.control or one.in_main_track}


def scores(view: str) -> str:
    """Every track in one table. Only the main track's ranks are shown."""
    tables, rows = make_tables(list(offline().values()), [view]), {}
    for own in tables:
        for row in own.rows:
            assert row.summary is not None
            samples = (own.sample(row.entry, task) for task in TASKS)
            cells = [spread([] if one is None else one.tolist(), 1) for one in samples]
            rank = rank_text(row) if own is tables[0] else "-"
            more = [f"{row.summary.iqm.value:z.1f}", f"{row.summary.worst_tenth:z.1f}"] * (
                view != "mastery"
            )
            rows[row.entry.agent] = (
                -row.summary.mean.value,
                [rank, f"`{row.entry.agent}`", row.summary.mean.text(), *more, *cells],
            )
    headers = ["Rank", "Agent", "Mean", *["IQM", "Worst tenth"] * (view != "mastery"), *TASKS]
    return table([cells for _, cells in sorted(rows.values())], headers, 2)


def leads_over_fixed() -> str:
    rows = []
    for agent, entry in offline().items():
        if agent not in ("fixed", "random"):
            ood, iid = (
                lead_cells(summary(entry, split), summary(entries()["fixed"], split))
                for split in ("OOD", "IID")
            )
            rows.append([f"`{agent}`", *ood, iid[0]])
    return table(rows, ["Agent", "`OOD` mean", *TASKS, "`IID` mean"])


def split_scores(agents: Sequence[str]) -> str:
    rows = []
    for split in SPLITS:
        for agent in agents:
            entry = entries()[agent]
            rows.append([f"`{split}`", label(entry), *score_cells(summary(entry, split))])
    return table(rows, ["Split", "Agent", "Mean", *TASKS], 2)


def runs(chosen: dict[str, Entry]) -> str:
    rows = [
        [f"`{agent}`", one.trained_on, one.details.compute, one.rerun_text("OOD")]
        for agent, one in chosen.items()
    ]
    return table(rows, ["Agent", "Trained on", "Compute per task and seed", "Re-run on `OOD`"], 4)


def on_the_papers_bodies(entry: Entry) -> dict[tuple[str, str], list[DomainEpisodes]]:
    episodes = ablations.shown_episodes(entry.path)
    return by_split(row for row in episodes if row.split != "OOD" or row.domain < PAPER_OOD_BODIES)


def returns_on(task: str, entry: Entry) -> list[str]:
    """The cells under RETURNS."""
    seeds = by_seed(on_the_papers_bodies(entry)[task, "OOD"]).values()
    five = [tally(own).mean_return for own in seeds]
    others = (entry.samples[task, split, "return"].tolist() for split in ("IID", "OOD"))
    return ["" if entry.control else str(len(five)), *(spread(x, 0) for x in (five, *others))]


def walker_gap() -> str:
    rows = []
    for name in ("dadp", "diffusion", "bc", "dadp-recovery", "bc-recovery", "fixed", "expert"):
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
        normalised = (entry.samples[task, split, "normalized"].tolist() for split in SPLITS[:2])
        rows.append([name, *returns_on(task, entry), *(spread(x, 1) for x in normalised)])
    return table(rows, ["Preset", *RETURNS, "`IID`, normalised", "`OOD`, normalised"], 1)


def beside_the_papers() -> str:
    paper, ours = yaml.safe_load((FOLDER / "paper_table.yaml").read_text(encoding="utf-8")), {}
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
    return render(
        "results",
        scores,
        leads_over_fixed,
        beside_the_papers,
        walker_gap,
        papers_networks,
        runs=runs(offline()),
        ablations=ablations,
        switch=switch,
    )
