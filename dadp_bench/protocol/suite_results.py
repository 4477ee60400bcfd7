"""One agent's results on several suites. A result file holds one suite."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from dadp_bench.protocol.merge import merge_results
from dadp_bench.protocol.records import Score, Unsound
from dadp_bench.protocol.result import Result

if TYPE_CHECKING:
    import pandas as pd


def path_for(path: Path, suite: str) -> Path:
    return path.with_stem(f"{path.stem}-{suite}")


class SuiteResults(tuple[Result, ...]):
    """A `Result` for each suite: what `evaluate` and `score` return for several suites."""

    @property
    def scores(self) -> list[Score]:
        return [score for result in self for score in result.scores]

    @property
    def unsound(self) -> list[Unsound]:
        return [body for result in self for body in result.unsound]

    def save(self, path: str | Path) -> None:
        """For mine.json: mine-bodies.json, mine-meta.json and so on."""
        for result in self:
            result.save(path_for(Path(path), result.suite))

    def to_frame(self) -> pd.DataFrame:
        """As `Result.to_frame`, with the column `suite`."""
        import pandas as pd

        frames = (result.to_frame().assign(suite=result.suite) for result in self)
        return pd.concat(frames, ignore_index=True)

    def __str__(self) -> str:
        return "\n\n".join(f"Suite {result.suite}: {result}" for result in self)


def merge_by_suite(results: Iterable[Result], several: bool) -> Result | SuiteResults:
    """`several` says that several suites were asked for, however many have results."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.suite if several else "", []).append(result)
    merged = SuiteResults(map(merge_results, groups.values()))
    return merged if several else merged[0]
