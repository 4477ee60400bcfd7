"""The leaderboard folder: reading and checking its entries."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from dadp_bench.errors import BenchError, InputError, VerificationError
from dadp_bench.leaderboard.rules import Copies, check_entry
from dadp_bench.protocol.result import Result, load_result
from dadp_bench.protocol.verify import is_checkable, verify_result


def entry_paths(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(
            f"There is no folder {folder}. Run this in a clone of dadp-bench, or give --dir."
        )
    return sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json")


def read_verified(
    path: Path, *, entry: bool, replay_evidence: bool = True, copies: Copies | None = None
) -> Result:
    """The result in `path`. With `entry`, it must also be fit for the leaderboard.

    An entry for a suite that is not installed cannot be checked, and is never ranked.
    """
    result = load_result(path)
    try:
        if entry or result.submission:
            check_entry(result)
        if not entry or is_checkable(result):
            verify_result(result, replay_evidence=replay_evidence)
        if copies and result.submission:
            copies.check(path.name, result)
    except VerificationError as error:
        raise VerificationError(f"{path}: {error}") from None
    return result


def known_entries(folder: Path, besides: Sequence[str]) -> Copies:
    """The folder's entries, for newcomers to be compared with."""
    copies = Copies()
    for path in entry_paths(folder) if folder.is_dir() else ():
        with suppress(BenchError):
            if path.name not in besides:
                copies.check(path.name, load_result(path))
    return copies


def verify_files(
    folder: Path, files: Sequence[Path] = ()
) -> Iterator[tuple[Path, Result | BenchError]]:
    """Each of `files`, or else each entry of the folder, with its result or why it is refused."""
    copies = known_entries(folder, [path.name for path in files]) if files else Copies()
    for path in files or entry_paths(folder):
        try:
            yield path, read_verified(path, entry=not files, copies=copies)
        except BenchError as error:
            yield path, error
