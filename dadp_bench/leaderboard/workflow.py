"""The steps of the leaderboard's workflow. Each runs in a checkout of its own.

`plan` lists the policies to play, `play` plays one, and `judge` joins their parts into records.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from dadp_bench.leaderboard.folder import LOCAL, read_verified
from dadp_bench.leaderboard.parts import Assignment, Part, play_part
from dadp_bench.leaderboard.policies import MAX_POLICIES
from dadp_bench.leaderboard.repository import push_records, take_proposal, take_records
from dadp_bench.leaderboard.rerun import assignments
from dadp_bench.leaderboard.rerun_record import Rerun, claims_checksum, read_rerun, record_path
from dadp_bench.leaderboard.verdict import record_of
from dadp_bench.leaderboard.verify import verify_files
from dadp_bench.plumbing.errors import BenchError, InputError, VerificationError
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.user_files import first_problem
from dadp_bench.protocol.result import Result, read_result_text

PLAN = TypeAdapter(list[Assignment])


def plan(proposed: str | None) -> list[Assignment]:
    """For a pull request's own entries, or else for every entry that has no verdict.

    A faulty entry fails its own pull request, and holds back no other.
    """
    touched = take_proposal(proposed) if proposed else []
    if proposed and not touched:
        return []
    take_records()
    work: list[Assignment] = []
    for path, found in verify_files(LOCAL, touched):
        try:
            if isinstance(found, BenchError):
                raise found
            own = _proposed_work(path) if proposed else assignments(path, found, only_new=True)
        except BenchError as error:
            if proposed:
                raise
            print(f"error: {error}", file=sys.stderr)
            continue
        if len(work) + len(own) <= MAX_POLICIES:
            work += own
        else:
            print(f"{path} must wait for the next run.", file=sys.stderr)
    return work


def _proposed_work(path: Path) -> list[Assignment]:
    result = _entry(path.name)
    if (record := read_rerun(path, result)) and not record.held:
        raise VerificationError(f"{path} has not changed since its re-run refused it.\n{record}")
    return assignments(path, result, only_new=True)


def play(plan_file: Path, number: int, out: Path, proposed: str | None) -> None:
    work = _read_plan(plan_file)
    if number >= len(work):
        raise InputError(f"{plan_file} has only {len(work)} jobs, which count from 0.")
    if proposed:
        take_proposal(proposed)
    part = play_part(LOCAL, _entry(work[number].entry, work[number].claims), work[number])
    write_text(out / f"{number}.json", part.model_dump_json())


def judge(
    plan_file: Path, parts: Path, proposed: str | None
) -> Iterator[tuple[Path, Rerun | BenchError]]:
    """Each planned entry, with its record or why it has none. No policy file is opened here."""
    if proposed:
        take_proposal(proposed)
    take_records()
    by_entry: dict[str, dict[int, Assignment]] = {}
    for number, assignment in enumerate(_read_plan(plan_file)):
        by_entry.setdefault(assignment.entry, {})[number] = assignment
    for name, work in by_entry.items():
        try:
            found = [_read_part(parts / f"{at}.json", own) for at, own in work.items()]
            result = _entry(name, found[0].assignment.claims)
            record = record_of(LOCAL / name, result, found)
            record.save(LOCAL / name)
        except BenchError as error:
            yield LOCAL / name, error
        else:
            yield LOCAL / name, record


def publish(entries: list[Path]) -> None:
    if entries:
        push_records({path.name: record_path(path).read_text("utf-8") for path in entries})


def _entry(name: str, claims: str | None = None) -> Result:
    result = read_verified(LOCAL / name, entry=True, replay_evidence=False)
    if claims not in (None, claims_checksum(result)):
        raise VerificationError(f"{name} has changed since the plan was made. Plan again.")
    return result


def _read_plan(path: Path) -> list[Assignment]:
    try:
        return PLAN.validate_json(read_result_text(path))
    except ValidationError as error:
        raise InputError(f"{path} is not a plan ({first_problem(error)}). Plan again.") from None


def _read_part(path: Path, assignment: Assignment) -> Part:
    try:
        part = Part.model_validate_json(read_result_text(path))
    except InputError, ValidationError:
        part = None
    if part is None or part.assignment != assignment:
        raise BenchError(
            f"{assignment.entry} has no verdict yet: the job for {assignment.task}, training seed "
            f"{assignment.train_seed}, did not finish. See its log, and run the workflow again."
        )
    return part
