"""The parts of a result file. Files may come from strangers, so every field is bounded."""

import json
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from dadp_bench.core.references import NO_CHANGE

MAX_SETTINGS_BYTES = 16_384
MAX_SETTINGS_DEPTH = 16
MAX_TRAIN_SEEDS = 100
FILE_CHECKSUM, FOLDER_CHECKSUM = "policy_sha256", "checkpoint_sha256"
"""Keys of a run's settings: of the policy file that played, and of a sweep's checkpoint."""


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


def _ascending(bounds: tuple[float, float]) -> tuple[float, float]:
    if not bounds[1] - bounds[0] > 1e-9:
        raise ValueError("must be a lower and a higher return")
    return bounds


def plain_value(value: Any) -> Any:
    """For `json.dumps`: a NumPy or torch value as the numbers that it holds."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not a JSON value")


def _bounded_json(settings: dict[str, Any]) -> dict[str, Any]:
    level: list[Any] = [settings]
    for _ in range(MAX_SETTINGS_DEPTH):
        inner = (one.values() if isinstance(one, dict) else one for one in level)
        level = [one for values in inner for one in values if isinstance(one, dict | list | tuple)]
    if level:
        raise ValueError(f"must nest at most {MAX_SETTINGS_DEPTH} levels deep")
    try:
        text = json.dumps(settings, allow_nan=False, default=plain_value)
    except TypeError, ValueError:
        raise ValueError("must hold only JSON values and finite numbers") from None
    if len(text) > MAX_SETTINGS_BYTES:
        raise ValueError(f"must take at most {MAX_SETTINGS_BYTES} bytes as JSON")
    return json.loads(text)


Label = Annotated[str, Field(max_length=200), AfterValidator(_one_line)]
Link = Annotated[str, Field(max_length=500), AfterValidator(_web_link)]
AgentSettings = Annotated[dict[str, Any], AfterValidator(_bounded_json)]
Checksum = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Index = Annotated[int, Field(ge=0, lt=2**63)]
Figure = Annotated[float, Field(ge=-1e12, le=1e12)]


def rows(limit: int) -> Any:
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


class RunRecord(Record):
    """The one policy that played every domain of a task for a training seed."""

    task: Label
    train_seed: Index
    slots: Index
    settings: AgentSettings


class SwitchScore(Record):
    survival: Figure
    """Percent of episodes that reach the horizon."""
    recovered: Figure
    """Percent of episodes."""
    steps_to_recover: Figure | None
    """The median, among those."""
    unchanged: Figure
    """The normalised score over the same steps, when nothing changes."""


class Score(Record):
    """Means over domains, then over training seeds. `Custom` has a return alone."""

    task: Label
    split: Label
    mean_return: Figure = Field(alias="return")
    normalized: Figure | None
    mastery: Figure | None
    success: Figure | None = _only_if_given()
    """Percent of episodes, in a task with a goal."""
    switch: SwitchScore | None = _only_if_given()

    @property
    def headline(self) -> float:
        """The normalised score or, where there is none, the return."""
        return self.mean_return if self.normalized is None else self.normalized


class DomainEpisodes(Record):
    task: Label
    split: Label
    domain: Index
    train_seed: Index
    returns: Annotated[list[Figure], Field(min_length=1), rows(1000)]
    lengths: Annotated[list[Index], Field(min_length=1), rows(1000)]
    successes: Annotated[list[bool], Field(min_length=1), rows(1000)] | None = _only_if_given()
    """In a task with a goal."""
    bounds: Annotated[tuple[Figure, Figure], AfterValidator(_ascending)] | None = _only_if_given()
    """In `Fresh`, whose bodies are in no list: the returns that score 0 and 100."""
    switch_steps: Annotated[list[Index], rows(1000)] | None = _only_if_given()
    """This and the next three, if the body switches. Returns then count from these steps on."""
    recoveries: Annotated[list[Index | None], rows(1000)] | None = _only_if_given()
    """Each episode's steps to recover, if it did."""
    unchanged_returns: Annotated[list[Figure], rows(1000)] | None = _only_if_given()
    unchanged_lengths: Annotated[list[Index], rows(1000)] | None = _only_if_given()

    def unchanged(self) -> DomainEpisodes:
        """The episodes with no change, as a row of their own."""
        return DomainEpisodes(
            task=self.task,
            split=self.split + NO_CHANGE,
            domain=self.domain,
            train_seed=self.train_seed,
            returns=self.unchanged_returns or [],
            lengths=self.unchanged_lengths or [],
            switch_steps=self.switch_steps,
        )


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


class Unsound(Record):
    """A custom body that was not scored, since its simulation cannot be trusted."""

    task: Label
    domain: Index
    train_seed: Index
    cause: Label


class PolicyFolder(Record):
    source: Literal["folder"] = "folder"
    path: Annotated[str, Field(pattern=r"^policies/[a-z0-9-]{1,64}$")]
    """Within the leaderboard's folder."""
    files: Annotated[dict[Label, Checksum], Field(max_length=10_000)]


class PolicyRepository(Record):
    source: Literal["hub"] = "hub"
    repository: Annotated[
        str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,95}/[A-Za-z0-9][A-Za-z0-9_.-]{0,95}$")
    ]
    revision: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]
    files: Annotated[dict[Label, Checksum], Field(max_length=10_000)]


class ShippedPolicies(Record):
    """Those of the entry's agent that come with dadp-bench."""

    source: Literal["shipped"] = "shipped"


Policies = Annotated[
    PolicyFolder | PolicyRepository | ShippedPolicies, Field(discriminator="source")
]


class Submission(Record):
    """What the submitter declares. Format 1 has the first five fields."""

    name: Label
    link: Link | None
    dataset: Label
    preset: Label
    compute: Label
    """For one task and training seed."""
    description: Label | None = None
    simulator_steps: Index | None = None
    """For one task and training seed, if it trained in the simulator."""
    reads_parameters: bool | None = None
    """Whether training read the bodies' parameters."""
    policies: Policies | None = None
    command: Annotated[Label | None, Field(exclude_if=lambda command: command is None)] = None
    """The one that trained it. It is only ever shown."""
