"""The kinds of flag that several commands share."""

from typing import Annotated

from cyclopts import Parameter
from cyclopts.validators import Number

from dadp_bench.plumbing.errors import InputError

_POSITIVE = Number(gte=1, lt=2**31)


def assignments(flag: str, typed: list[str] | None, example: str) -> list[tuple[str, str]]:
    parts = [one.partition("=") for one in typed or ()]
    for key, equals, _ in parts:
        if not equals:
            raise InputError(f"{flag} takes KEY=VALUE, such as {example}, not {key!r}.")
    return [(key, value.strip()) for key, _, value in parts]


Whole = Annotated[int, Parameter(validator=Number(gte=0, lt=2**31))]
Positive = Annotated[int, Parameter(validator=_POSITIVE)]
Threads = Annotated[
    int | None,
    Parameter(validator=_POSITIVE, help="Cores to use. By default, all that this process may."),
]
Tasks = Annotated[
    list[str] | None,
    Parameter(help="Names, or tasks' folders. By default, every task of the suite."),
]
Suites = Annotated[
    list[str] | None,
    Parameter(help="One, several or all. By default, that of --task, or else the paper's: bodies."),
]
SuiteName = Annotated[
    str | None, Parameter(help="By default, the suite of --task, or else the paper's: bodies.")
]
