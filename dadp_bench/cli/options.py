"""The kinds of flag that several commands share."""

from typing import Annotated

from cyclopts import Parameter
from cyclopts.validators import Number

_POSITIVE = Number(gte=1, lt=2**31)

Whole = Annotated[int, Parameter(validator=Number(gte=0, lt=2**31))]
Positive = Annotated[int, Parameter(validator=_POSITIVE)]
Threads = Annotated[
    int | None,
    Parameter(validator=_POSITIVE, help="Cores to use. By default, all that this process may."),
]
Tasks = Annotated[list[str] | None, Parameter(help="By default, every task of the suite.")]
Suites = Annotated[
    list[str] | None,
    Parameter(help="One, several or all. By default, that of --task, or else the paper's: bodies."),
]
SuiteName = Annotated[
    str | None, Parameter(help="By default, the suite of --task, or else the paper's: bodies.")
]
