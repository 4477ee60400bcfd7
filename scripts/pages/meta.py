"""docs/meta.md, from the tasks' references and `results/meta/`."""

from statistics import fmean

from dadp_bench import get_task
from dadp_bench.core.suite import META
from dadp_bench.leaderboard.statistics import Summary
from pages.ablations import read_entry
from pages.results import table
from pages.template import render


def scored_tasks() -> str:
    fixed, rows = read_entry("results/meta/fixed-meta"), []
    for task in map(get_task, META.tasks):
        iid, ood = (task.references[split] for split in META.ranked_splits)
        returns = (
            fmean(one.random for one in iid),
            *(fmean(one.expert for one in own) for own in (iid, ood)),
            fmean(fixed.samples[task.name, "OOD", "return"]),
        )
        score = Summary.of({task.name: fixed.scores[task.name, "OOD"]}).mean
        rows.append([task.name, *(f"{one:,.1f}" for one in returns), score.text()])
    headers = "Random, `IID`", "Experts, `IID`", "Experts, `OOD`", "`fixed`, `OOD`", "Normalised"
    return table(rows, ["Task", *headers])


def page() -> str:
    return render("meta", scored_tasks)
