"""The result file, format 1. Files may come from strangers, so every field is bounded."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from dadp_bench.errors import InputError
from dadp_bench.files import write_text
from dadp_bench.protocol.agent import Information
from dadp_bench.user_files import first_problem, read_bounded

FORMAT = 1
MAX_FILE_BYTES = 64 * 2**20
MAX_CONTAINERS = 500_000
"""Lists and objects in a file. Parsing a flood of them would take long and much memory."""
MAX_COMMAS = 4_000_000
MAX_SETTINGS_BYTES = 16_384
MAX_SETTINGS_DEPTH = 16
MAX_TRAIN_SEEDS = 100


def _one_line(text: str) -> str:
    if not text.strip() or not text.isprintable():
        raise ValueError("must be one line of printable text")
    return text.strip()


def _web_link(link: str) -> str:
    parts = urlsplit(link)
    plain = link.isprintable() and not any(character.isspace() for character in link)
    if parts.scheme not in ("http", "https") or not parts.hostname or not plain:
        raise ValueError("must be an http:// or https:// address without spaces")
    return link


def _bounded_json(settings: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [settings]
    for _ in range(MAX_SETTINGS_DEPTH):
        inner = (one.values() if isinstance(one, dict) else one for one in level)
        level = [one for values in inner for one in values if isinstance(one, dict | list | tuple)]
    if level:
        raise ValueError(f"must nest at most {MAX_SETTINGS_DEPTH} levels deep")
    try:
        text = json.dumps(settings, allow_nan=False)
    except (TypeError, ValueError):
        raise ValueError("must hold only JSON values and finite numbers") from None
    if len(text) > MAX_SETTINGS_BYTES:
        raise ValueError(f"must take at most {MAX_SETTINGS_BYTES} bytes as JSON")
    return json.loads(text)


Label = Annotated[str, Field(max_length=200), AfterValidator(_one_line)]
Link = Annotated[str, Field(max_length=500), AfterValidator(_web_link)]
Index = Annotated[int, Field(ge=0, lt=2**63)]
Figure = Annotated[float, Field(ge=-1e12, le=1e12)]


def _rows(limit: int) -> Any:
    return Field(max_length=limit, fail_fast=True)


def _only_if_given() -> Any:
    return Field(default=None, exclude_if=lambda value: value is None)


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        strict=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )


class Versions(Record):
    package: Label
    suite: Label
    mujoco: Label


class Run(Record):
    """The one policy that played every domain of a task for a training seed."""

    task: Label
    train_seed: Index
    slots: Index
    settings: Annotated[dict[str, Any], AfterValidator(_bounded_json)]


class Score(Record):
    """Means over domains, then over training seeds. `Custom` has a return alone."""

    task: Label
    split: Label
    mean_return: Figure = Field(alias="return")
    normalized: Figure | None
    mastery: Figure | None
    success: Figure | None = _only_if_given()
    """Percent of episodes, on Adroit."""


class DomainEpisodes(Record):
    task: Label
    split: Label
    domain: Index
    train_seed: Index
    returns: Annotated[list[Figure], Field(min_length=1), _rows(1000)]
    lengths: Annotated[list[Index], Field(min_length=1), _rows(1000)]
    successes: Annotated[list[bool], Field(min_length=1), _rows(1000)] | None = _only_if_given()
    """On Adroit."""


class Evidence(Record):
    """One episode, in enough detail to replay. Arrays are little-endian, in base 64."""

    task: Label
    split: Label
    domain: Index
    train_seed: Index
    episode: Index
    claims: Label
    """The hash of the claimed returns that picked this episode."""
    actions: Annotated[str, Field(max_length=2**20)]
    """float32 (T, A)."""
    states: Annotated[str, Field(max_length=2**20)]
    """float64: the state at the start of each segment, then the last state."""


class Submission(Record):
    name: Label
    link: Link | None
    dataset: Label
    preset: Label
    compute: Label


class Result(Record):
    """What `evaluate` returns. `print(result)` shows its table."""

    format: Literal[1] = 1
    agent: Label
    information: Information
    protocol: Literal["quick", "standard", "paper"]
    seed: Index
    versions: Versions
    submission: Submission | None = None
    runs: Annotated[list[Run], Field(min_length=1), _rows(10_000)]
    scores: Annotated[list[Score], Field(min_length=1), _rows(1000)]
    custom_domains: dict[Label, Annotated[list[dict[Label, float]], _rows(10_000)]] = {}
    """By task, the parameters of the split `Custom`."""
    episodes: Annotated[list[DomainEpisodes], Field(min_length=1), _rows(100_000)]
    evidence: Annotated[list[Evidence], _rows(10_000)] = []

    def to_dict(self) -> dict[str, Any]:
        """The content of the result file."""
        return self.model_dump(mode="json")

    def save(self, path: str | Path) -> None:
        """Write the result file, with one line a list item so that diffs stay readable."""

        def field(name: str, value: Any) -> str:
            if isinstance(value, list) and value:
                return f' "{name}": [\n  ' + ",\n  ".join(map(json.dumps, value)) + "\n ]"
            return f' "{name}": {json.dumps(value)}'

        fields = (field(name, value) for name, value in self.to_dict().items())
        write_text(path, "{\n" + ",\n".join(fields) + "\n}\n")

    def __str__(self) -> str:
        from dadp_bench.protocol.report import score_table

        return score_table(self)


def load_result(path: str | Path) -> Result:
    """Read a result file. This checks its form; `verify_result` checks its claims."""
    content = read_bounded(path, MAX_FILE_BYTES)
    if (
        content.count(b"[") + content.count(b"{") > MAX_CONTAINERS
        or content.count(b",") > MAX_COMMAS
    ):
        raise InputError(
            f"{path} is past the limit of {MAX_CONTAINERS} containers or {MAX_COMMAS} values."
        )
    try:
        return Result.model_validate_json(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except ValidationError as error:
        remedy = "Write it again with `dadp-bench eval --out`."
        if any(problem["loc"] == ("format",) for problem in error.errors(include_input=False)):
            raise InputError(
                f"{path} is not in result format {FORMAT}. If it is newer, upgrade dadp-bench."
            ) from None
        raise InputError(
            f"{path} is not a result file ({first_problem(error)}). {remedy}"
        ) from None
