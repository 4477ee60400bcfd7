"""The record of a re-run. It lies apart from the entry, where no submission may write."""

import hashlib
import json
from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.text import text_table
from dadp_bench.plumbing.user_files import first_problem, read_bounded
from dadp_bench.protocol.records import Checksum, Figure, Index, Label, Record, Versions, rows
from dadp_bench.protocol.result import MAX_FILE_BYTES, Result

FOLDER = "reruns"


class RerunScore(Record):
    """Normalised, over the training seeds that were re-run."""

    task: Label
    split: Label
    claimed: Figure
    found: Figure
    episodes: Index


class Rerun(Record):
    format: Literal[1] = 1
    claims: Checksum
    """Of the entry as it was re-run. The record is void for any other."""
    refused: Annotated[str, Field(max_length=2000)] | None
    """The cause, if the claims did not hold."""
    seed: Index
    train_seeds: Index
    """How many of each task's training seeds were re-run."""
    versions: Versions
    scores: Annotated[list[RerunScore], rows(1000)]
    fingerprints: dict[Label, Annotated[list[Figure], rows(100_000)]]
    """By the name of each policy."""

    def means(self, split: str) -> tuple[float, float] | None:
        """What was found and what was claimed, over the tasks."""
        own = [score for score in self.scores if score.split == split]
        return (fmean(one.found for one in own), fmean(one.claimed for one in own)) if own else None

    def __str__(self) -> str:
        lines = []
        for split in dict.fromkeys(score.split for score in self.scores):
            own = [(one.task, one.found, one.claimed) for one in self.scores if one.split == split]
            for task, found, claimed in [*own, ("mean", *(self.means(split) or (0, 0)))]:
                lines.append([split, task, f"{claimed:z.1f}", f"{found:z.1f}"])
        table = text_table(lines, ["split", "task", "claimed", "re-run"], labels=2) if lines else ""
        return "\n".join(filter(None, [table, self.refused]))

    def save(self, entry: Path) -> None:
        fields = (f" {json.dumps(k)}: {json.dumps(v)}" for k, v in self.model_dump().items())
        write_text(record_path(entry), "{\n" + ",\n".join(fields) + "\n}\n")


def record_path(entry: Path) -> Path:
    return entry.parent / FOLDER / entry.name


def claims_checksum(result: Result) -> str:
    """Of all that a re-run vouches for. An entry's name and description may change without one."""
    covered = {"agent", "information", "protocol", "suite", "episodes"}
    content = result.model_dump(mode="json", include=covered)
    policies = result.submission and result.submission.policies
    content["policies"] = policies and policies.model_dump()
    content["versions"] = result.versions.suite, result.versions.mujoco
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def read_rerun(entry: Path, result: Result) -> Rerun | None:
    path = record_path(entry)
    if not path.exists():
        return None
    try:
        rerun = Rerun.model_validate_json(
            read_bounded(path, MAX_FILE_BYTES).decode("utf-8-sig", "replace")
        )
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged or from a newer dadp-bench ({first_problem(error)}). Upgrade, or "
            "write it again with `dadp-bench leaderboard rerun`."
        ) from None
    return rerun if rerun.claims == claims_checksum(result) else None
