"""`leaderboard verify`: each file, with the record and the policies that belong to it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from dadp_bench.leaderboard.folder import entry_paths, is_packaged, known_entries, read_verified
from dadp_bench.leaderboard.policies import check_files
from dadp_bench.leaderboard.rerun_record import read_rerun
from dadp_bench.leaderboard.rules import Copies
from dadp_bench.plumbing.errors import BenchError
from dadp_bench.protocol.result import Result


def verify_files(
    folder: Path, files: Sequence[Path] = ()
) -> Iterator[tuple[Path, Result | BenchError]]:
    """Each of `files`, or else each entry of the folder, with its result or why it is refused."""
    copies = known_entries(folder, [path.name for path in files]) if files else Copies()
    for path in files or entry_paths(folder):
        try:
            result = read_verified(path, entry=not files, copies=copies)
            if result.submission:
                read_rerun(path, result)
                check_files(None if is_packaged(path) else result.submission.policies, path.parent)
        except BenchError as error:
            yield path, error
        else:
            yield path, result
