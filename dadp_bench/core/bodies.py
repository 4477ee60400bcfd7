"""Bodies as users give them: an index, a mapping of parameters, a list, or a YAML file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from dadp_bench.core.domain import CUSTOM, UNLISTED, Domain, ParameterValues, Split
from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import InputError, UnsoundBodyError
from dadp_bench.plumbing.user_files import read_yaml

MAX_CUSTOM_DOMAINS = 10_000
MAX_CHANGES = 100_000
"""In one list of bodies."""
MAX_DRAWS = 1000

CustomDomains = str | Path | Sequence[Mapping[str, Any]]
"""Mappings of parameters, or the path of a YAML file that lists them."""


def custom_domain(task: Task, body: object, index: int = UNLISTED) -> Domain:
    """The body that a mapping describes. It may yet be unsound."""
    if not isinstance(body, Mapping):
        raise InputError(f"A body is a mapping such as {_example(task)}.")
    if any(str(key).isdigit() for key in body):  # YAML reads {a: 1,5} as {a: 1, 5: null}.
        raise InputError("Write decimals with a point, as in 1.5, not with a comma.")
    values = {key: value for key, value in body.items() if not _is_changes(key)}
    changes = next((value for key, value in body.items() if _is_changes(key)), None)
    return with_changes(Domain(task, CUSTOM, index, task.complete(values)), changes)


def with_changes(domain: Domain, changes: object) -> Domain:
    """`domain`, with `changes` as well as its own."""
    if changes is None:
        return domain
    task, example = domain.task, f"{{{domain.task.horizon // 2}: {{'action_delay': 2}}}}"
    if not isinstance(changes, Mapping) or not all(
        isinstance(v, Mapping) for v in changes.values()
    ):
        raise InputError(f"`changes` maps steps to parameters, as in {example}.")
    given = {_step(task, typed): task.checked(values) for typed, values in changes.items()}
    if len(given) < len(changes):
        raise InputError("`changes` has one step twice. Join the two.")
    start, steps = domain.parameters, {at: dict(values) for at, values in domain.changes}
    for at, values in given.items():
        for name in values:
            if task.known[name].length:
                raise InputError(
                    f"{name} shapes the body, so it cannot change within an episode. Set it in "
                    "the body itself."
                )
            start.setdefault(name, task.known[name].nominal)
        steps[at] = steps.get(at, {}) | values
    ordered: list[tuple[int, ParameterValues]] = [
        (at, tuple(steps[at].items())) for at in sorted(steps)
    ]
    return replace(domain, values=tuple(start.items()), changes=tuple(ordered))


def sound(domain: Domain) -> Domain:
    if cause := domain.unsound:
        raise UnsoundBodyError(
            f"This {domain.task.name} cannot be simulated faithfully: {cause}. Stay in that range."
        )
    return domain


def resolve(task: Task, split: Split, choice: Any) -> Domain:
    """The sound body that an index into `split`, or a mapping, names."""
    if isinstance(choice, Domain) and choice.task is task:
        return choice
    if isinstance(choice, Mapping):
        return sound(custom_domain(task, choice))
    if not split.domains:
        raise InputError(f"The {split.name} split has no indices. Give a mapping of parameters.")
    is_index = isinstance(choice, int | np.integer) and not isinstance(choice, bool)
    if is_index and 0 <= choice < len(split.domains):
        return split.domains[choice]
    raise InputError(
        f"A domain of {task.name} {split.name} is an index from 0 to {len(split.domains) - 1} or a "
        f"mapping such as {_example(task)}, not {repr(choice)[:100]}."
    )


def draw_for_training(task: Task, rng: np.random.Generator) -> Domain:
    """Never a tuning or test body, which a draw may hit if the parameters have few levels."""
    for _ in range(MAX_DRAWS):
        if (domain := task.drawn_body(rng)).values not in task.held_out:
            return domain
    raise InputError(f"All that {task.name}'s ranges give is a tuning or test body. Widen them.")


def custom_domains(task: Task, source: CustomDomains) -> list[Domain]:
    """The split `Custom`, numbered in the order given. Its bodies may yet be unsound."""
    label, rows = _rows(source)
    domains, changes = [], 0
    for index, row in enumerate(rows):
        try:
            domains.append(custom_domain(task, row, index))
        except InputError as error:
            raise InputError(f"{label}, body {index + 1}: {error}") from None
        changes += len(domains[-1].changes)
        if changes > MAX_CHANGES:
            raise InputError(f"{label} is past the limit of {MAX_CHANGES} changes. Split it.")
    return domains


def sound_domains(task: Task, source: CustomDomains) -> list[Domain]:
    domains = custom_domains(task, source)
    for domain in domains:
        try:
            sound(domain)
        except UnsoundBodyError as error:
            raise UnsoundBodyError(f"Body {domain.index + 1}: {error}") from None
    return domains


def tasks_with_parameters(tasks: Sequence[Task], source: CustomDomains) -> list[Task]:
    """Those of `tasks` that know the most of the bodies' parameter names."""
    names: set[str] = set()
    for body in _distinct_mappings(_rows(source)[1]):
        names.update(str(key).strip().lower() for key in body)
        for changes in _distinct_mappings([body[key] for key in body if _is_changes(key)]):
            for values in _distinct_mappings(list(changes.values())[:100]):
                names.update(str(key).strip().lower() for key in list(values)[:100])
    counts = [len(names & {name.lower() for name in task.known}) for task in tasks]
    return [task for task, count in zip(tasks, counts, strict=True) if count == max(counts)]


def _distinct_mappings(values: Sequence[Any]) -> list[Mapping[Any, Any]]:
    """YAML's aliases can repeat one large mapping thousands of times."""
    return list({id(value): value for value in values if isinstance(value, Mapping)}.values())


def _rows(source: CustomDomains) -> tuple[str, Sequence[Any]]:
    label, rows = (
        (str(source), read_yaml(source)) if isinstance(source, str | Path) else ("domains", source)
    )
    if not isinstance(rows, list | tuple) or not 1 <= len(rows) <= MAX_CUSTOM_DOMAINS:
        raise InputError(
            f"{label} must be a list of 1 to {MAX_CUSTOM_DOMAINS} bodies, each on a line such as "
            "'- {friction: 1.5}'."
        )
    return label, rows


def _is_changes(key: object) -> bool:
    return str(key).strip().lower() == "changes"


def _step(task: Task, typed: Any) -> int:
    try:
        step = -1.0 if isinstance(typed, bool) else float(typed)
    except TypeError, ValueError, OverflowError:
        step = -1.0
    if not (0 <= step < task.horizon and step.is_integer()):
        raise InputError(
            f"A change comes at a whole step from 0 to {task.horizon - 1}, before {task.name}'s "
            f"horizon, not at {str(typed)[:40]}."
        )
    return int(step)


def _example(task: Task) -> dict[str, float]:
    return {task.parameters[0].name: task.parameters[0].nominal}
