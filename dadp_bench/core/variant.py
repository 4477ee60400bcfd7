"""What sets one agent's scores apart from another's."""

from typing import Literal, NamedTuple

Information = Literal["zero-shot", "context", "few-shot", "demonstration", "privileged"]
CHAINED = "context", "few-shot", "demonstration"
"""The labels of agents whose episodes on one body depend on each other, or on one demonstration."""
CONTROLS = "random", "fixed", "nearest", "expert"
CONTROL = "control"
"""The key of a run's settings under which those four give their name, which is theirs alone."""
KINDS = "expert", "noisy", "mini", "recovery", "medium", "mixed"
NAMESPACE = "dadp"
"""Both of the benchmark's own datasets."""
NO_DATA, SIMULATOR, NOT_STATED = "none", "simulator", "not stated"
RESERVED_DATA = *KINDS, NO_DATA, SIMULATOR


class Variant(NamedTuple):
    """A name such as `dadp-recovery` or `focal-few-shot` is an alias for one of these."""

    method: str
    data: str = NOT_STATED
    """One of `RESERVED_DATA`, or the name of a user's own. An alias may leave it to the task."""
    information: Information = "zero-shot"
    preset: str = NOT_STATED


def kind_of(dataset: str, task: str) -> str | None:
    """If this is the id of one of the benchmark's datasets of the task, in any version."""
    stem = dataset.lower().rpartition("-v")[0]
    return next((kind for kind in KINDS if stem == f"{NAMESPACE}/{task.lower()}/{kind}"), None)
