"""A result as text tables."""

from collections.abc import Sequence
from statistics import fmean, stdev

from tabulate import tabulate

from dadp_bench.envs.domains import get_suite
from dadp_bench.envs.registry import ADROIT_TASKS, CUSTOM_SPLIT
from dadp_bench.protocol.result import DomainEpisodes, Result
from dadp_bench.protocol.scoring import (
    PAPER_OOD_DOMAINS,
    by_seed,
    by_split,
    success_rate,
    tally,
)


def spread(values: Sequence[float | None], digits: int) -> str:
    """The mean over training seeds and, with more than one, their standard deviation."""
    numbers = [value for value in values if value is not None]
    if not numbers:
        return "-"
    mean = f"{fmean(numbers):z.{digits}f}"
    return mean if len(numbers) == 1 else f"{mean} ± {stdev(numbers):.{digits}f}"


def text_table(
    rows: Sequence[Sequence[object]], headers: Sequence[str], labels: int, style: str = "simple"
) -> str:
    """`labels` columns aligned left, then figures aligned right. Style `pipe` is Markdown."""
    alignment = ["left"] * labels + ["right"] * (len(headers) - labels)
    return tabulate(
        rows, headers, style, disable_numparse=True, colalign=alignment if rows else None
    )


def _figures(rows: Sequence[DomainEpisodes]) -> list[str]:
    returns, normalized, mastery = zip(*map(tally, by_seed(rows).values()), strict=True)
    success = list(map(success_rate, by_seed(rows).values()))
    return [spread(returns, 0), spread(normalized, 1), spread(mastery, 0), spread(success, 0)]


def score_table(result: Result) -> str:
    lines = []
    for (task, split), rows in by_split(result.episodes).items():
        lines.append([task, split, *_figures(rows)])
        if split == "OOD" and task not in ADROIT_TASKS:
            papers = [row for row in rows if row.domain < PAPER_OOD_DOMAINS]
            lines.append([task, "OOD, the paper's five", *_figures(papers)])
    seeds = len(by_seed(result.episodes))
    quotas = " or ".join(map(str, sorted({len(row.returns) for row in result.episodes})))
    title = (
        f"{result.agent} ({result.information}), {result.protocol} protocol: "
        f"{quotas} episodes a domain, {seeds} training seed{'s' * (seeds > 1)}"
    )
    headers = ["task", "split", "return", "normalized", "mastery %"]
    if any(row.successes for row in result.episodes):
        headers.append("success %")
    lines = [line[: len(headers)] for line in lines]
    return f"{title}\n\n{text_table(lines, headers, labels=2)}"


def domain_table(result: Result) -> str:
    """One table for each task and split, with a line a body."""
    tables = []
    for (task, split), rows in by_split(result.episodes).items():
        suite = get_suite(task)
        if split == CUSTOM_SPLIT:
            bodies = result.custom_domains[task]
        else:
            bodies = [domain.parameters for domain in suite.splits[split]]
        nominal = suite.task.complete({})
        names = [name for name in nominal if any(body[name] != nominal[name] for body in bodies)]
        by_domain: list[list[DomainEpisodes]] = [[] for _ in bodies]
        for row in rows:
            by_domain[row.domain].append(row)
        lines = [
            [
                str(index),
                *(f"{body[name]:g}" for name in names),
                *figures[:2],
                f"{fmean(length for row in own for length in row.lengths):.0f}",
                *(figures[3:] if rows[0].successes else []),
            ]
            for index, (body, own, figures) in enumerate(
                zip(bodies, by_domain, map(_figures, by_domain), strict=True)
            )
        ]
        headers = ["domain", *names, "return", "normalized", "steps"]
        headers += ["success %"] if rows[0].successes else []
        tables.append(f"{task} {split}\n{text_table(lines, headers, labels=1)}")
    return "\n\n".join(tables)
