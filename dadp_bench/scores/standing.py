"""One agent over several suites."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dadp_bench.core.suite import Suite
from dadp_bench.scores.scored import Scored
from dadp_bench.scores.statistics import Summary

FLOOR = "fixed"
"""The control that every result is tested against."""
OVERALL = "overall"


class Standing(NamedTuple):
    """One agent, on each suite that it has a result for."""

    name: str
    results: Mapping[Suite, Scored]

    def summaries(self, suites: Sequence[Suite], split: str | None) -> dict[str, Summary]:
        """Of each suite whose every task it has, and overall if that is all of them."""
        found = {}
        for suite in suites:
            result = self.results.get(suite)
            if result and (summary := result.summary(split or suite.ranked_splits[-1])):
                found[suite.name] = summary
        if len(found) == len(suites):
            found[OVERALL] = Summary.over_suites(found)
        return found

    @property
    def is_control(self) -> bool:
        return all(result.control for result in self.results.values())
