"""Interleaved timing, so that a machine's drifting speed hits every contender alike."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from dadp_bench.plumbing.text import text_table


@dataclass(frozen=True)
class Comparison:
    """Paired samples of a measure and of what it stands beside, with a bound on their ratio.

    A measure may also stand alone.
    """

    measure: str
    ours: Sequence[float]
    beside: str = ""
    theirs: Sequence[float] = ()
    at_least: float | None = None
    at_most: float | None = None

    @property
    def ratios(self) -> list[float]:
        return [ours / theirs for ours, theirs in zip(self.ours, self.theirs, strict=True)]

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= median(self.ratios) <= (self.at_most or float("inf"))


def interleave(contenders: Sequence[Callable[[], object]], rounds: int) -> list[list[float]]:
    """The seconds that each contender takes in each round."""
    seconds: list[list[float]] = [[] for _ in contenders]
    for _ in range(rounds):
        for contender, samples in zip(contenders, seconds, strict=True):
            began = time.perf_counter()
            contender()
            samples.append(time.perf_counter() - began)
    return seconds


def per_second(count: int, seconds: Sequence[float]) -> list[float]:
    return [count / one for one in seconds]


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def comparison_table(comparisons: Sequence[Comparison]) -> str:
    lines = [
        [
            one.measure,
            one.beside,
            _figure(median(one.ours)),
            _figure(median(one.theirs)),
            f"{median(one.ratios):.2f} [{min(one.ratios):.2f}, {max(one.ratios):.2f}]",
            f">= {one.at_least:g}" if one.at_least else f"<= {one.at_most:g}",
            "yes" if one.met else "NO",
        ]
        if one.theirs
        else [one.measure, "", _figure(median(one.ours)), *[""] * 4]
        for one in comparisons
    ]
    headers = ["measure", "beside", "ours", "theirs", "ratio [min, max]", "target", "met"]
    return text_table(lines, headers, labels=2)
