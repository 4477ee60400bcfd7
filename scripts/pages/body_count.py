"""The score on `QuadrupedRewired` against the number of training bodies."""

from matplotlib.figure import Figure

from dadp_bench.plumbing.plots import save_plot
from dadp_bench.scores.statistics import Estimate, Summary
from pages.ablations import ROOT, read_entry
from pages.tables import table

TASK = "QuadrupedRewired"
AGENTS = "kalman", "dadp"
FEWER = 25, 50, 100
COUNTS = *FEWER, 250
RESULTS = ROOT / "results/body-count"


def score(agent: str, count: int) -> Estimate:
    """Of training seed 0, on `OOD`. With every body, that is the leaderboard's run."""
    name = f"results/body-count/{agent}-{count}" if count in FEWER else f"leaderboard/{agent}"
    return Summary.of({TASK: read_entry(f"{name}-quadruped").scores[TASK, "OOD"][:1]}).mean


def by_count() -> str:
    rows = [[f"`{agent}`", *(score(agent, count).text() for count in COUNTS)] for agent in AGENTS]
    return table(rows, ["Training bodies", *map(str, COUNTS)])


def draw() -> None:
    figure = Figure(figsize=(5, 3), layout="constrained")
    axes = figure.subplots()
    for agent in AGENTS:
        scores = [score(agent, count) for count in COUNTS]
        axes.plot(COUNTS, [one.value for one in scores], "o-", label=agent)
        lows, highs = [one.low for one in scores], [one.high for one in scores]
        axes.fill_between(COUNTS, lows, highs, alpha=0.2)
    axes.set(xscale="log", xlabel="Training bodies", ylabel="Score on OOD", ylim=(0, 100))
    axes.set_xticks(COUNTS, map(str, COUNTS))
    axes.minorticks_off()
    axes.legend()
    save_plot(figure, ROOT / "docs/images/body-count.png")
