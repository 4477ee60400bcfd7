"""Making a leaderboard entry from result files."""

import hashlib
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from dadp_bench.errors import InputError
from dadp_bench.leaderboard.folder import known_entries, read_verified
from dadp_bench.leaderboard.rules import EVALUATION_SEED, check_entry, dataset_track, recorded
from dadp_bench.protocol.merge import merge_results
from dadp_bench.protocol.records import Submission
from dadp_bench.protocol.result import Result, load_result
from dadp_bench.user_files import first_problem

NOT_STATED = "not stated"


def file_name(name: str) -> str:
    """Only letters, digits and dashes come from the name, so it cannot choose another folder."""
    words = re.findall(r"[a-z0-9]+", name.lower().replace("+", " plus "))
    stem = "-".join(words)[:60] or hashlib.sha256(name.encode()).hexdigest()[:12]
    return f"{stem}.json"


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
    if result.seed != EVALUATION_SEED:
        raise InputError(
            f"These runs were scored with --seed {result.seed}. Every entry faces the same starts, "
            f"so evaluate again with --seed {EVALUATION_SEED}, the default."
        )
    found = recorded(result, "preset")
    if preset and found and preset.lower() != found.lower():
        raise InputError(f"The runs record the preset {found}, not {preset}. Drop --preset.")
    stated = {
        "dataset": dataset_track(result, dataset),
        "preset": found or preset,
        "compute": compute,
    }
    details = {key: value or NOT_STATED for key, value in stated.items()}
    values = {"name": name or result.agent, "link": link}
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
    known_entries(folder, besides=[path.name]).check(path.name, result)
    before = _runs_in(path)
    result.save(path)
    if dropped := before - {(run.task, run.train_seed) for run in result.runs}:
        names = ", ".join(f"{task} seed {seed}" for task, seed in sorted(dropped))
        print(f"{path} no longer has these runs: {names}.", file=sys.stderr)
    return path, result
