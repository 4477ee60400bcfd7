"""Playing an entry's policies again, on starts and bodies that nobody could know beforehand."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from threading import Event

from dadp_bench.leaderboard.folder import entry_paths, find_entry, is_packaged, read_verified
from dadp_bench.leaderboard.parts import SEED_BITS, Assignment, Part, play_part
from dadp_bench.leaderboard.policies import MINUTES, check_files
from dadp_bench.leaderboard.rerun_record import (
    Rerun,
    claims_checksum,
    read_rerun,
)
from dadp_bench.leaderboard.rules import is_shipped
from dadp_bench.leaderboard.verdict import record_of
from dadp_bench.plumbing.errors import BenchError, VerificationError
from dadp_bench.plumbing.threads import usable_cores
from dadp_bench.plumbing.user_files import read_yaml
from dadp_bench.portable.file import policy_name
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.verify import is_checkable, verify_result
from dadp_bench.runs.lanes import MAX_LANES, side_by_side

OWN_ENTRIES = Path(__file__).with_name("own_entries.yaml")


def rerun_entries(
    folder: Path, names: Sequence[str] = (), only_new: bool = False, minutes: float = MINUTES
) -> Iterator[tuple[Path, Rerun | BenchError]]:
    """Each entry, with its record or why it has none. An installed package is never written to."""
    for path in [find_entry(name, folder) for name in names] or entry_paths(folder):
        try:
            record = rerun_entry(path, minutes, only_new)
            if record and not is_packaged(path):
                record.save(path)
        except BenchError as error:
            yield path, error
        else:
            if record:
                yield path, record


def rerun_entry(path: Path, minutes: float = MINUTES, only_new: bool = False) -> Rerun | None:
    """The record, which the caller may save. An entry that cannot be played at all is an error."""
    result = read_verified(path, entry=True, replay_evidence=False)
    work, parts = assignments(path, result, only_new), []

    def play(assignment: Assignment, stop: Event) -> Part:
        return play_part(path.parent, result, assignment, minutes, stop)

    with closing(side_by_side(play, work, min(usable_cores(), MAX_LANES))) as finished:
        for _, outcome in finished:
            parts.append(outcome())
            if parts[-1].refused:
                break
    return record_of(path, result, parts) if parts else None


def assignments(path: Path, result: Result, only_new: bool = False) -> list[Assignment]:
    """One for each policy. With `only_new`, none if the entry has a verdict, or can have none."""
    policies, only_fresh = result.submission and result.submission.policies, False
    if only_new:
        if not is_checkable(result):
            return []
        earlier = read_rerun(path, result)
        if not policies or (earlier and earlier.is_final):
            return []
        only_fresh = bool(earlier) and is_shipped(result)  # Their figures stay the entry's own.
    verify_result(result, replay_evidence=False)
    if not policies:
        raise VerificationError(
            f"{path} carries no policies, so it stays self-reported. Submit it with --policies."
        )
    check_files(policies, path.parent)
    claims, seed, work = claims_checksum(result), secrets.randbits(SEED_BITS), []
    for task, train_seed in sorted((run.task, run.train_seed) for run in result.runs):
        files = getattr(policies, "files", [policy_name(task, 0)])
        if policy_name(task, train_seed) in files:
            place = {"entry": path.name, "claims": claims, "task": task, "train_seed": train_seed}
            work.append(Assignment(**place, seed=seed, only_fresh=only_fresh))  # type: ignore[arg-type]
        elif claims not in read_yaml(OWN_ENTRIES).values():
            raise VerificationError(
                f"{path} has no policy for {task}, training seed {train_seed}. Every seed is "
                "re-run: submit it with --policies."
            )
    return work
