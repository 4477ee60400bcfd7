"""A result as text tables."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.registry import get_task
from dadp_bench.plumbing.text import html_paragraph, spread, text_table
from dadp_bench.protocol.fresh import scored_bodies
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.scoring import (
    by_seed,
    by_split,
    episodes_normalized,
    is_known,
    success_rate,
    tally,
)

if TYPE_CHECKING:
    from dadp_bench.protocol.result import Result

DIGITS = 0, 1, 0, 0
SHOWN_EPISODES = 10
SWITCH_HEADERS = ["task", "split", "no change", "survival %", "recovered %", "steps to recover"]


def _figures(rows: Sequence[DomainEpisodes]) -> list[str]:
    by_measure = zip(
        *((*tally(own), success_rate(own)) for own in by_seed(rows).values()), strict=True
    )
    return [spread(values, digits) for values, digits in zip(by_measure, DIGITS, strict=True)]


def score_lines(result: Result) -> tuple[str, list[str], list[list[str]], list[str]]:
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
            listed = get_task(task).splits.get(split)
            for label, count in listed.subsets if listed else ():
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


def _episode_lines(result: Result) -> tuple[list[str], list[list[str]]]:
    """For an agent that remembers a body: its scores by the episode's number on the body."""
    suite = result.installed_suite()
    if result.information != "context" or not suite:
        return [], []
    lines = []
    for (task, split), rows in by_split(
        r for r in result.episodes if is_known(r, suite.tasks)
    ).items():
        scores = (row.returns if split == CUSTOM else episodes_normalized(row) for row in rows)
        means = [fmean(same) for same in zip(*scores, strict=False)]
        shown = [
            *means[:SHOWN_EPISODES],
            *([fmean(means[SHOWN_EPISODES:])] if means[SHOWN_EPISODES:] else []),
        ]
        lines.append(
            [
                task,
                f"{split} (return)" if split == CUSTOM else split,
                *(f"{one:z.1f}" for one in shown),
            ]
        )
    headers = ["task", "split", *(str(number + 1) for number in range(SHOWN_EPISODES)), "later"]
    width = max(map(len, lines), default=0)
    return headers[:width], [line + ["-"] * (width - len(line)) for line in lines]


def _switch_lines(result: Result) -> list[list[str]]:
    return [
        [
            score.task,
            score.split,
            f"{own.unchanged:z.1f}",
            f"{own.survival:.0f}",
            f"{own.recovered:.0f}",
            "-" if own.steps_to_recover is None else f"{own.steps_to_recover:.0f}",
        ]
        for score in result.scores
        if (own := score.switch)
    ]


def score_table(result: Result, html: bool = False) -> str:
    title, headers, lines, notes = score_lines(result)
    style, text = ("html", html_paragraph) if html else ("simple", str)
    parts = [text(title), text_table(lines, headers, 2, style)]
    if lines := _switch_lines(result):
        parts += [text("After a switch"), text_table(lines, SWITCH_HEADERS, 2, style)]
    headers, lines = _episode_lines(result)
    if lines:
        parts += [text("Normalised score by episode number"), text_table(lines, headers, 2, style)]
    return "\n\n".join([*parts, *(["\n".join(map(text, notes))] if notes else [])])


def bodies_of(result: Result, task: str, split: str) -> list[dict[str, Any]]:
    if split == CUSTOM:
        return result.custom_domains[task]
    return [
        domain.to_dict() | ({"switch": dict(domain.switch.values)} if domain.switch else {})
        for domain in scored_bodies(get_task(task), split, result.seed)
    ]


def domain_table(result: Result) -> str:
    """One table for each task and split, with a line per body."""
    tables = []
    for (task, split), rows in by_split(result.episodes).items():
        bodies = bodies_of(result, task, split)
        nominal: dict[str, Any] = {
            name: one.nominal for name, one in get_task(task).known.items()
        } | {"changes": {}, "switch": {}}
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
    if isinstance(value, dict) and all(isinstance(one, int | float) for one in value.values()):
        return ", ".join(f"{name} to {one:g}" for name, one in value.items()) or "-"
    if isinstance(value, dict):
        said = (f"at {step}: {_value_text(own)}" for step, own in value.items())
        return "; ".join(said) if len(value) == 1 else f"at {', '.join(value)}"
    return " to ".join(f"{one:g}" for one in (value if isinstance(value, list) else [value]))
