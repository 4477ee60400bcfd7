"""The result file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field, JsonValue, ValidationError

from dadp_bench.core.registry import get_suite
from dadp_bench.core.suite import BODIES, Suite
from dadp_bench.core.variant import Information
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.text import json_lines
from dadp_bench.plumbing.user_files import first_problem, read_bounded, read_gzipped
from dadp_bench.protocol.frames import episode_frame
from dadp_bench.protocol.records import (
    DomainEpisodes,
    Evidence,
    Index,
    Label,
    Record,
    RunRecord,
    Score,
    Submission,
    Unsound,
    Versions,
    rows,
)
from dadp_bench.protocol.report import score_table

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 2
MAX_FILE_BYTES = 64 * 2**20
MAX_CONTAINERS = 500_000
"""Lists and objects in a file. Parsing a flood of them would take long and much memory."""
MAX_COMMAS = 4_000_000
GZIPPED = ".gz"


class Result(Record):
    """What `evaluate` returns. `print(result)` shows its table."""

    format: Literal[1, 2] = 2
    agent: Label
    information: Information
    protocol: Literal["quick", "standard", "paper"]
    seed: Index
    suite: Label = BODIES.name
    """Format 1 had only this one."""
    versions: Versions
    submission: Submission | None = None
    unfinished: Annotated[list[Label], rows(10_000)] = []
    """The runs that the command has still to do."""
    runs: Annotated[list[RunRecord], Field(min_length=1), rows(10_000)]
    scores: Annotated[list[Score], Field(min_length=1), rows(1000)]
    custom_domains: dict[Label, Annotated[list[dict[Label, JsonValue]], rows(10_000)]] = {}
    """By task, the bodies of the split `Custom`."""
    unsound: Annotated[list[Unsound], rows(100_000)] = []
    episodes: Annotated[list[DomainEpisodes], Field(min_length=1), rows(100_000)]
    evidence: Annotated[list[Evidence], rows(10_000)] = []
    """A leaderboard entry has none, from format 2 on."""

    def installed_suite(self) -> Suite | None:
        """The version of the suite that it was scored on, if that is installed."""
        try:
            return get_suite(self.suite, self.versions.suite)
        except InputError:
            return None

    def to_dict(self) -> dict[str, Any]:
        """The content of the result file. One read in format 1 stays in format 1."""
        return self.model_dump(mode="json", exclude_unset=self.format == 1)

    def save(self, path: str | Path) -> None:
        """Write the result file."""
        write_text(path, json_lines(self.to_dict()))

    def __str__(self) -> str:
        return score_table(self)

    def to_frame(self) -> pd.DataFrame:
        """A row for each episode, with its scores and its body's parameters."""
        return episode_frame(self)

    def __repr_args__(self) -> list[tuple[str, Any]]:
        tasks, splits = (
            [*{getattr(one, key): 0 for one in self.scores}] for key in ("task", "split")
        )
        episodes = sum(len(row.returns) for row in self.episodes)
        named = [(name, getattr(self, name)) for name in ("agent", "protocol")]
        return [*named, ("tasks", tasks), ("splits", splits), ("episodes", episodes)]

    def _repr_html_(self) -> str:
        return score_table(self, html=True)


def stored(path: str | Path) -> Path:
    """A board may keep NAME.json as NAME.json.gz. A plain one is the later: we write no other."""
    packed = Path(f"{path}{GZIPPED}")
    return packed if packed.is_file() and not Path(path).exists() else Path(path)


def read_result_text(path: str | Path) -> str:
    path = stored(path)
    read = read_gzipped if path.suffix.lower() == GZIPPED else read_bounded
    content = read(path, MAX_FILE_BYTES)
    if (
        content.count(b"[") + content.count(b"{") > MAX_CONTAINERS
        or content.count(b",") > MAX_COMMAS
    ):
        raise InputError(
            f"{path} is past the limit of {MAX_CONTAINERS} containers or {MAX_COMMAS} values."
        )
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def load_result(path: str | Path) -> Result:
    """Read a result file. This checks its form; `verify_result` checks its claims."""
    try:
        return Result.model_validate_json(read_result_text(path))
    except ValidationError as error:
        remedy = "Write it again with `dadp-bench eval --out`."
        if any(problem["loc"] == ("format",) for problem in error.errors(include_input=False)):
            raise InputError(
                f"{path} is not in a result format up to {FORMAT}. "
                "If it is newer, upgrade dadp-bench."
            ) from None
        raise InputError(
            f"{path} is not a result file ({first_problem(error)}). {remedy}"
        ) from None
