"""A user's own list of bodies."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dadp_bench.envs.domains import Domain, get_suite, shared_model
from dadp_bench.errors import InputError
from dadp_bench.user_files import read_yaml

MAX_CUSTOM_DOMAINS = 10_000

CustomDomains = str | Path | Sequence[Mapping[str, float]]
"""Parameter mappings, or the path of a YAML file that lists them."""


def custom_domains(task: str, source: CustomDomains) -> list[Domain]:
    """The split `Custom`, numbered in the order given. Every body is checked before any runs."""
    from_file = isinstance(source, str | Path)
    rows = read_yaml(source) if isinstance(source, str | Path) else source
    label = str(source) if from_file else "domains"
    if not isinstance(rows, list | tuple) or not 1 <= len(rows) <= MAX_CUSTOM_DOMAINS:
        raise InputError(
            f"{label} must be a list of 1 to {MAX_CUSTOM_DOMAINS} bodies, each on a line such as "
            "'- {friction: 1.5}'."
        )
    suite, domains = get_suite(task), []
    for index, row in enumerate(rows):
        try:
            if not isinstance(row, Mapping):
                raise InputError("A body is a mapping such as {friction: 1.5}.")
            if any(str(key).isdigit() for key in row):  # YAML reads {a: 1,5} as {a: 1, 5: null}.
                raise InputError("Write decimals with a point, as in 1.5, not with a comma.")
            domains.append(replace(suite.custom(row), index=index))
            shared_model(domains[-1])
        except InputError as error:
            raise InputError(f"{label}, body {index + 1}: {error}") from None
    return domains


def tasks_with_parameters(tasks: Sequence[str], path: Path) -> list[str]:
    """Those of `tasks` that know the most of the file's parameter names."""
    rows = read_yaml(path)
    bodies = [row for row in rows if isinstance(row, Mapping)] if isinstance(rows, list) else []
    names = {str(key).strip().lower() for body in bodies for key in body}
    known = {task: len(names & set(get_suite(task).task.complete({}))) for task in tasks}
    return [task for task in tasks if known[task] == max(known.values())]
