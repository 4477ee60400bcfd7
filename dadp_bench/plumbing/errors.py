"""The errors that name a cause and a remedy. The command line prints them without a traceback."""

import difflib
from collections.abc import Iterable


class BenchError(Exception):
    """Base of every error that dadp-bench raises on purpose."""


class InputError(BenchError, ValueError):
    """A name, value or file that cannot be used."""


class AgentError(BenchError):
    """An agent broke the interface."""


class DivergenceError(BenchError):
    """The simulation became unstable, so its episode has no meaningful return."""


class UnsoundBodyError(InputError):
    """A body that the simulator would not simulate faithfully."""


class UnsupportedTaskError(InputError):
    """A factory has no agent for this task. `eval` skips the task, unless it was asked for."""


class VerificationError(BenchError):
    """A dataset or result is not what it claims to be."""


def choose(kind: str, name: object, known: Iterable[str]) -> str:
    """The member of `known` that `name` spells in any case, or an error with near matches."""
    spellings = {option.lower(): option for option in known}
    typed = str(name).strip().lower()
    if typed in spellings:
        return spellings[typed]
    near = [repr(spellings[match]) for match in difflib.get_close_matches(typed[:100], spellings)]
    hint = f" Did you mean {' or '.join(near)}?" if near else ""
    raise InputError(
        f"Unknown {kind} {str(name)[:100]!r}.{hint} Choose from: {', '.join(spellings.values())}."
    )
