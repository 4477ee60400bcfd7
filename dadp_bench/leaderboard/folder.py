"""The leaderboard folder: reading and checking its entries."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from dadp_bench.core.suite import BODIES
from dadp_bench.leaderboard.rules import Copies, check_entry
from dadp_bench.plumbing.errors import BenchError, InputError, VerificationError, choose
from dadp_bench.protocol.result import GZIPPED, Result, load_result, read_result_text, stored
from dadp_bench.protocol.verify import is_checkable, verify_result

LOCAL = Path("leaderboard")


def shipped_folder() -> Path:
    """The reference entries: inside an installed package, or beside the source in a clone."""
    installed = Path(__file__).with_name("entries")
    return installed if installed.is_dir() else Path(__file__).parents[2] / LOCAL


def is_packaged(path: Path) -> bool:
    """The package has its entries and their records, but not their policy files."""
    return path.resolve().is_relative_to(Path(__file__).parent.resolve())


def board_folder(given: Path | None) -> Path:
    return given or (LOCAL if LOCAL.is_dir() else shipped_folder())


def find_entry(typed: str | Path, folder: Path, suite: str = BODIES.name) -> Path:
    """A file, or else an entry of `folder` by its file's name or the name that it shows."""
    if stored(typed).is_file():
        return Path(typed)
    stems = {path.stem: path for path in entry_paths(folder)}
    if str(typed).lower().endswith(".json"):  # A missing dadp.json must not become our DADP.
        raise InputError(f"{typed} is not a file. Check the path, or name an entry without .json.")
    return stems[choose("entry", entry_stem(str(typed), suite), stems)]


def entry_stem(name: str, suite: str) -> str:
    """One method may have an entry in each suite."""
    stem, ending = file_stem(name), "" if suite == BODIES.name else f"-{file_stem(suite)[:20]}"
    return stem.removesuffix(ending)[: 64 - len(ending)] + ending


def file_stem(name: str) -> str:
    """Only letters, digits and dashes come from the name, so it cannot choose another folder."""
    words = re.findall(r"[a-z0-9]+", name.lower().replace("+", " plus "))
    return "-".join(words)[:60] or hashlib.sha256(name.encode()).hexdigest()[:12]


def entry_paths(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Check --dir.")
    names = {path.name.removesuffix(GZIPPED) for path in folder.iterdir()}
    return sorted(folder / name for name in names if Path(name).suffix.lower() == ".json")


class _Heading(BaseModel):
    suite: str = BODIES.name


def entries_by_suite(folder: Path) -> dict[str, list[Path]]:
    """Quickly: nothing but each file's suite is checked."""
    found: dict[str, list[Path]] = {}
    for path in entry_paths(folder):
        try:
            suite = _Heading.model_validate_json(read_result_text(path)).suite
        except ValidationError:
            suite = load_result(path).suite  # This names the cause.
        found.setdefault(suite, []).append(path)
    return found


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
