"""docs/meta.md, from the tasks' references and `results/meta/`."""

from pathlib import Path
from statistics import fmean

import jinja2

from dadp_bench import get_task, load_result
from dadp_bench.core.suite import META
from dadp_bench.leaderboard.statistics import Summary
from dadp_bench.protocol.scoring import by_split, normalized_array
from pages.ablations import ROOT
from pages.results import table


def scored_tasks() -> str:
    fixed, rows = by_split(load_result(ROOT / "results/meta/fixed-meta.json").episodes), []
    for task in map(get_task, META.tasks):
        iid, ood = (task.references[split] for split in META.ranked_splits)
        returns = (
            fmean(one.random for one in iid),
            *(fmean(one.expert for one in own) for own in (iid, ood)),
            fmean(value for row in fixed[task.name, "OOD"] for value in row.returns),
        )
        score = Summary.of({task.name: normalized_array(fixed[task.name, "OOD"])}).mean
        rows.append([task.name, *(f"{one:,.1f}" for one in returns), score.text()])
    headers = "Random, `IID`", "Experts, `IID`", "Experts, `OOD`", "`fixed`, `OOD`", "Normalised"
    return table(rows, ["Task", *headers])


def page() -> str:
    text = Path(__file__).with_name("meta.md.j2").read_text(encoding="utf-8")
    return jinja2.Template(text, undefined=jinja2.StrictUndefined).render(scored_tasks=scored_tasks)
