"""The record of a re-run. It lies apart from the entry, where no submission may write."""

import hashlib
import json
import math
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from dadp_bench.leaderboard.rules import is_shipped
from dadp_bench.plumbing.errors import InputError, VerificationError
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.text import json_lines, text_table
from dadp_bench.plumbing.user_files import first_problem
from dadp_bench.protocol.records import (
    Checksum,
    DomainEpisodes,
    Figure,
    Index,
    Label,
    Record,
    Versions,
    rows,
)
from dadp_bench.protocol.result import Result, read_result_text, stored
from dadp_bench.protocol.scoring import by_split, tally
from dadp_bench.protocol.verify import is_checkable
from dadp_bench.scores.training import Training

FOLDER = "reruns"
FORMAT: Literal[2] = 2
ROUNDING = 0.01
Cause = Annotated[str, Field(max_length=2000)]
Fingerprint = Annotated[list[Figure], rows(100_000)]
Episodes = Annotated[list[DomainEpisodes], rows(100_000)]


class RerunScore(Record):
    """Normalised, over the training seeds that were re-run."""

    task: Label
    split: Label
    claimed: Figure | None
    """`Fresh` has no claim."""
    found: Figure
    episodes: Index


class Rerun(Record):
    format: Literal[1, 2] = FORMAT
    claims: Checksum
    """Of the entry as it was re-run. The record is void for any other."""
    refused: Cause | None
    """The cause, if a policy failed or the claims did not hold."""
    overfit: Cause | None = None
    """The figures, if it does better on the listed test bodies than on fresh ones."""
    seed: Index
    train_seeds: Index
    """How many of each task's training seeds were re-run."""
    versions: Versions
    scores: Annotated[list[RerunScore], rows(1000)]
    fingerprints: dict[Label, Fingerprint]
    """By the name of each policy."""
    episodes: Episodes = []

    @property
    def held(self) -> bool:
        return not (self.refused or self.overfit)

    @property
    def is_final(self) -> bool:
        """One of format 1 that held has yet to play `Fresh`."""
        return self.format == FORMAT or not self.held

    def means(self, split: str) -> tuple[float, float] | None:
        """What was found and what was claimed, over the tasks."""
        own = [(one.found, one.claimed) for one in self.scores if one.split == split]
        pairs = [(found, claimed) for found, claimed in own if claimed is not None]
        return (fmean(one[0] for one in pairs), fmean(one[1] for one in pairs)) if pairs else None

    def __str__(self) -> str:
        lines = []
        for split in dict.fromkeys(score.split for score in self.scores):
            own = [(one.task, one.found, one.claimed) for one in self.scores if one.split == split]
            mean = self.means(split) or (fmean(found for _, found, _ in own), None)
            for task, found, claimed in [*own, ("mean", *mean)]:
                said = "-" if claimed is None else f"{claimed:z.1f}"
                lines.append([split, task, said, f"{found:z.1f}"])
        table = text_table(lines, ["split", "task", "claimed", "re-run"], labels=2) if lines else ""
        return "\n".join(filter(None, [table, self.refused, self.overfit]))

    def save(self, entry: Path) -> None:
        write_text(record_path(entry), json_lines(self.model_dump(mode="json")))


def record_path(entry: Path) -> Path:
    return entry.parent / FOLDER / entry.name


def claims_checksum(result: Result, format: int = FORMAT) -> str:
    """Of all that a re-run vouches for. An entry's name and description may change without one."""
    covered = {"agent", "information", "protocol", "suite", "episodes"}
    content, declared = result.model_dump(mode="json", include=covered), result.submission
    content["policies"] = declared and declared.policies and declared.policies.model_dump()
    content["versions"] = result.versions.suite, result.versions.mujoco
    if format > 1 and declared:
        track = declared.dataset, declared.simulator_steps, declared.reads_parameters
        content["training"] = *track, declared.preset, Training.of(result)
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def claimed_episodes(result: Result) -> list[DomainEpisodes]:
    """Those that a re-run plays again."""
    every_seed = not is_shipped(result)
    return [row for row in result.episodes if not row.bounds and (every_seed or not row.train_seed)]


def standing_episodes(result: Result, rerun: Rerun | None) -> list[DomainEpisodes]:
    """What the tables show: the re-run's, if it has them all, and else the entry's own.

    Those of `Fresh` are always the re-run's, since a submitter knows the bodies of any seed.
    """
    claimed, found = [row for row in result.episodes if not row.bounds], rerun and rerun.episodes
    fresh = [row for row in found or () if row.bounds]
    return found if found and len(found) - len(fresh) == len(claimed) else claimed + fresh


def read_rerun(entry: Path, result: Result) -> Rerun | None:
    path = stored(record_path(entry))
    if not path.exists():
        return None
    remedy = "write it again with `dadp-bench leaderboard rerun`"
    try:
        rerun = Rerun.model_validate_json(read_result_text(path))
    except ValidationError as error:
        raise InputError(
            f"{path} is damaged or from a newer dadp-bench ({first_problem(error)}). Upgrade, or "
            f"{remedy}."
        ) from None
    if rerun.claims != claims_checksum(result, rerun.format):
        return None
    if is_checkable(result) and not _fits(rerun, result):
        raise VerificationError(
            f"{path} has other scores than its entry or its episodes: {remedy}."
        )
    return rerun


def _fits(rerun: Rerun, result: Result) -> bool:
    claims = claimed_episodes(result)
    replayed = [row for row in rerun.episodes if not row.bounds]
    if replayed and _shape(replayed) != _shape(claims):
        return False
    if not {row.task for row in rerun.episodes} <= {run.task for run in result.runs}:
        return False
    claimed, found = _means(claims), _means(rerun.episodes)
    scores = {(score.task, score.split): score for score in rerun.scores}
    if not rerun.refused and scores.keys() != claimed.keys() | found.keys():
        return False
    return all(
        math.isclose(score.claimed or 0, claimed.get(key, 0), abs_tol=ROUNDING)
        and math.isclose(score.found, found.get(key, score.found), abs_tol=ROUNDING)
        for key, score in scores.items()
    )


def _shape(episodes: Iterable[DomainEpisodes]) -> list[tuple[str, str, int, int, int]]:
    return sorted((r.task, r.split, r.train_seed, r.domain, len(r.returns)) for r in episodes)


def _means(episodes: Iterable[DomainEpisodes]) -> dict[tuple[str, str], float]:
    return {key: tally(own).normalized or 0 for key, own in by_split(episodes).items()}
