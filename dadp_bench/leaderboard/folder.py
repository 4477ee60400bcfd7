"""The leaderboard folder: reading its entries, and adding one."""

import hashlib
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from dadp_bench.errors import InputError, VerificationError
from dadp_bench.leaderboard.verify import check_entry, verify_result
from dadp_bench.protocol.merge import merge_results
from dadp_bench.protocol.result import Result, Submission, load_result
from dadp_bench.user_files import first_problem


def entry_paths(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(
            f"There is no folder {folder}. Run this in a clone of dadp-bench, or give --dir."
        )
    return sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json")


def read_verified(path: Path, *, entry: bool, replay_evidence: bool = True) -> Result:
    """The result in `path`. With `entry`, it must also be fit for the leaderboard."""
    result = load_result(path)
    try:
        if entry or result.submission:
            check_entry(result)
        verify_result(result, replay_evidence=replay_evidence)
    except VerificationError as error:
        raise VerificationError(f"{path}: {error}") from None
    return result


def file_name(name: str) -> str:
    """Only letters, digits and dashes come from the name, so it cannot choose another folder."""
    words = re.findall(r"[a-z0-9]+", name.lower().replace("+", " plus "))
    stem = "-".join(words)[:60] or hashlib.sha256(name.encode()).hexdigest()[:12]
    return f"{stem}.json"


def _recorded(result: Result, key: str) -> str | None:
    """What the runs' settings say for `key`, if they say anything."""
    values = {str(run.settings[key]) for run in result.runs if key in run.settings}
    if key == "dataset":  # dadp/walker2d/expert-v0 and its siblings are the one track `expert`.
        values = {_track(value) for value in values}
    if len(values) > 1:
        raise InputError(f"These runs mix {key}s ({', '.join(sorted(values))}). Submit each apart.")
    return values.pop() if values else None


def _track(dataset: str) -> str:
    ours = re.fullmatch(r"(?:dadp/\w+/)?(expert|noisy|mini|none)(?:-v0)?", dataset.strip().lower())
    return ours[1] if ours else dataset


def _runs_in(path: Path) -> set[tuple[str, int]]:
    """The tasks and training seeds of an entry. One that is missing or damaged has none."""
    try:
        return {(run.task, run.train_seed) for run in load_result(path).runs}
    except InputError:
        return set()


def submit(
    files: Sequence[Path],
    folder: Path,
    *,
    name: str | None = None,
    link: str | None = None,
    dataset: str | None = None,
    preset: str | None = None,
    compute: str | None = None,
    overwrite: bool = False,
) -> tuple[Path, Result]:
    """Verify and merge result files into one entry. Returns its path and content."""
    result = merge_results([read_verified(path, entry=False) for path in files])
    digests = [
        (run.task, str(run.settings["sha256"])) for run in result.runs if "sha256" in run.settings
    ]
    if len(set(digests)) < len(digests):
        raise InputError("The same weights appear under two training seeds. Submit them once.")
    details = {"dataset": dataset and _track(dataset), "preset": preset}
    for key, given in details.items():
        recorded = _recorded(result, key)
        if given and recorded and given.lower() != recorded.lower():
            raise InputError(f"The runs record the {key} {recorded}, not {given}. Drop --{key}.")
        details[key] = recorded or given or "not stated"
    values = {"name": name or result.agent, "link": link, "compute": compute or "not stated"}
    try:
        result = result.model_copy(
            update={"submission": Submission.model_validate(values | details)}
        )
    except ValidationError as error:
        raise InputError(f"Cannot use --{first_problem(error)}.") from None
    check_entry(result)
    path = folder / file_name(name or result.agent)
    if path.exists() and not overwrite:
        raise InputError(
            f"{path} exists. Choose another --name, or replace it with --overwrite. "
            "To keep its runs, also name it among the files."
        )
    before = _runs_in(path)
    result.save(path)
    if dropped := before - {(run.task, run.train_seed) for run in result.runs}:
        names = ", ".join(f"{task} seed {seed}" for task, seed in sorted(dropped))
        print(f"{path} no longer has these runs: {names}.", file=sys.stderr)
    return path, result
