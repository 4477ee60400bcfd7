"""What the workflow does with git: take a pull request's entries, and keep records on a branch."""

import re
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from dadp_bench.core.registry import suites
from dadp_bench.core.variant import CONTROLS
from dadp_bench.leaderboard.folder import LOCAL, entry_paths, entry_stem
from dadp_bench.leaderboard.rerun_record import FOLDER, read_rerun, record_path
from dadp_bench.plumbing.errors import BenchError, VerificationError
from dadp_bench.plumbing.files import write_text
from dadp_bench.protocol.result import load_result, stored

REMOTE, BRANCH = "origin", "records"
"""The main branch may be protected, so the workflow never pushes to it."""
AUTHOR = "-c", "user.name=dadp-bench", "-c", "user.email=dadp-bench@users.noreply.github.com"
SUBMITTED = re.compile(
    rf"{LOCAL}/(?:(?P<entry>[a-z0-9-]+)\.json|policies/(?P<owner>[a-z0-9-]+)/[a-z0-9_-]+\.onnx)"
)
PLAIN, DELETED = "100644", "000000"
"""Git's modes. No other is allowed, so that no link is followed."""


def git(*arguments: str | Path) -> str:
    ended = subprocess.run(["git", *arguments], capture_output=True, text=True, errors="replace")
    if ended.returncode:
        raise BenchError(f"git {' '.join(map(str, arguments))} failed: {ended.stderr.strip()}")
    return ended.stdout


def take_proposal(commit: str) -> list[Path]:
    """Copy a pull request's entries and policies into the checkout. Returns those entries."""
    if not re.fullmatch(r"[0-9a-f]{40,64}", commit):
        raise BenchError("Give the proposed commit by all of its digits.")
    git("fetch", REMOTE, commit)
    fields = git("diff", "--no-renames", "--raw", "-z", f"HEAD...{commit}").split("\0")
    modes = {path: line.split()[1] for line, path in zip(fields[::2], fields[1::2], strict=False)}
    if not any(Path(path.lower()).is_relative_to(LOCAL) for path in modes):
        return []
    controls = {entry_stem(name, suite.name) for name in CONTROLS for suite in suites()}
    stems = {}
    for path, mode in modes.items():
        found = SUBMITTED.fullmatch(path) if mode in (PLAIN, DELETED) else None
        stems[path] = found and (found["entry"] or found["owner"])
    if others := [path for path, stem in stems.items() if not stem or stem in controls]:
        raise VerificationError(
            "A submission may change only entries and their policies, and no control. Leave out: "
            + ", ".join(map(ascii, others[:20]))
        )
    git("restore", f"--source={commit}", "--", *modes)
    entries = (LOCAL / f"{stem}.json" for stem in sorted(set(filter(None, stems.values()))))
    return [path for path in entries if stored(path).exists()]


def take_records() -> None:
    """Each entry that has no record in the checkout gets the one on the branch, if there is one."""
    if not (tip := _records_tip()):
        return
    kept = git("ls-tree", "--name-only", f"{tip}:{FOLDER}").splitlines()
    for entry in entry_paths(LOCAL):
        if entry.name in kept and not _has_record(entry):
            write_text(record_path(entry), git("show", f"{tip}:{FOLDER}/{entry.name}"))


def push_records(records: Mapping[str, str]) -> None:
    """Commit each text under its entry's name. The first call makes the branch."""
    tip = _records_tip()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, BRANCH)
        if tip:
            git("worktree", "add", "--detach", folder, tip)
        else:
            git("worktree", "add", "--detach", "--no-checkout", folder)
            git("-C", folder, "switch", "--force", "--orphan", Path(scratch).name)
        try:
            for name, text in records.items():
                write_text(folder / FOLDER / name, text)
            git("-C", folder, "add", FOLDER)
            git("-C", folder, *AUTHOR, "commit", "--allow-empty", "--message", "Record re-runs")
            git(
                "push",
                REMOTE,
                f"{git('-C', folder, 'rev-parse', 'HEAD').strip()}:refs/heads/{BRANCH}",
            )
        finally:
            git("worktree", "remove", "--force", folder)


def _records_tip() -> str | None:
    if not git("ls-remote", REMOTE, f"refs/heads/{BRANCH}"):
        return None
    git("fetch", REMOTE, f"refs/heads/{BRANCH}")
    return git("rev-parse", "FETCH_HEAD").strip()


def _has_record(entry: Path) -> bool:
    with suppress(BenchError):
        record = read_rerun(entry, load_result(entry))
        return record is not None and record.is_final
    return False
