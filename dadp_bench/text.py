"""Figures and tables as text."""

from collections.abc import Sequence
from statistics import fmean, stdev

from tabulate import tabulate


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
