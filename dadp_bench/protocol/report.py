"""A result as text tables."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.registry import get_task
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.scoring import by_seed, by_split, is_known, success_rate, tally
from dadp_bench.text import spread, text_table

if TYPE_CHECKING:
    from dadp_bench.protocol.result import Result

DIGITS = 0, 1, 0, 0


def _figures(rows: Sequence[DomainEpisodes]) -> list[str]:
    by_measure = zip(
        *((*tally(own), success_rate(own)) for own in by_seed(rows).values()), strict=True
    )
    return [spread(values, digits) for values, digits in zip(by_measure, DIGITS, strict=True)]


def score_lines(result: "Result") -> tuple[str, list[str], list[list[str]], list[str]]:
    """A title, headers, the table's lines, and notes."""
    lines, suite = [], result.installed_suite()
    notes = [
        f"Not scored: {one.task} body {one.domain}, training seed {one.train_seed}, "
        f"is unsound: {one.cause}."
        for one in result.unsound
    ]
    notes += [f"Not finished: {run}." for run in result.unfinished]
    if suite and all(is_known(row, suite.tasks) for row in result.episodes):
        for (task, split), rows in by_split(result.episodes).items():
            lines.append([task, split, *_figures(rows)])
            for label, count in () if split == CUSTOM else get_task(task).splits[split].subsets:
                lines.append(
                    [task, f"{split}, {label}", *_figures([r for r in rows if r.domain < count])]
                )
    else:
        for score in result.scores:
            stored = score.mean_return, score.normalized, score.mastery, score.success
            lines.append(
                [
                    score.task,
                    score.split,
                    *(spread([one], digits) for one, digits in zip(stored, DIGITS, strict=True)),
                ]
            )
        notes.append(
            f"These are the file's stored scores, on suite {result.suite} {result.versions.suite}, "
            "which the installed suites do not match."
        )
    seeds = len(by_seed(result.episodes))
    quotas = " or ".join(map(str, sorted({len(row.returns) for row in result.episodes})))
    title = (
        f"{result.agent} ({result.information}), {result.protocol} protocol: "
        f"{quotas} episodes per body, {seeds} training seed{'s' * (seeds > 1)}"
    )
    headers = ["task", "split", "return", "normalized", "mastery %"]
    if any(row.successes for row in result.episodes):
        headers.append("success %")
    return title, headers, [line[: len(headers)] for line in lines], notes


def score_table(result: "Result") -> str:
    title, headers, lines, notes = score_lines(result)
    return "\n\n".join(
        filter(None, [title, text_table(lines, headers, labels=2), "\n".join(notes)])
    )


def bodies_of(result: "Result", task: str, split: str) -> list[dict[str, Any]]:
    if split == CUSTOM:
        return result.custom_domains[task]
    return [domain.parameters for domain in get_task(task).splits[split].domains]


def domain_table(result: "Result") -> str:
    """One table for each task and split, with a line per body."""
    tables = []
    for (task, split), rows in by_split(result.episodes).items():
        bodies = bodies_of(result, task, split)
        nominal: dict[str, Any] = {
            name: one.nominal for name, one in get_task(task).known.items()
        } | {"changes": {}}
        names = [
            name
            for name, usual in nominal.items()
            if any(b.get(name, usual) != usual for b in bodies)
        ]
        by_domain: dict[int, list[DomainEpisodes]] = {}
        for row in rows:
            by_domain.setdefault(row.domain, []).append(row)
        lines = []
        for index, own in sorted(by_domain.items()):
            mean_return, normalized, _, success = _figures(own)
            steps = f"{fmean(length for row in own for length in row.lengths):.0f}"
            values = [_value_text(bodies[index].get(name, nominal[name])) for name in names]
            lines.append([index, *values, mean_return, normalized, steps, success])
        headers = ["domain", *names, "return", "normalized", "steps"]
        headers += ["success %"] if rows[0].successes else []
        table = text_table([line[: len(headers)] for line in lines], headers, labels=1)
        tables.append(f"{task} {split}\n{table}")
    return "\n\n".join(tables)


def _value_text(value: Any) -> str:
    if isinstance(value, dict):
        return f"at {', '.join(value)}" if value else "-"
    return " to ".join(f"{one:g}" for one in (value if isinstance(value, list) else [value]))
