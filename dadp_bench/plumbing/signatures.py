"""The arguments of a user's function or class."""

import inspect
from annotationlib import Format
from collections.abc import Callable
from typing import Any


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """An annotation may name what is imported only for type checkers."""
    return inspect.signature(function, annotation_format=Format.FORWARDREF)
