"""The policy files of an entry: attaching them at submission, and fetching them for a re-run."""

import hashlib
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from dadp_bench.core.variant import CONTROLS
from dadp_bench.leaderboard import hub
from dadp_bench.players.installed import is_ours
from dadp_bench.players.resolve import make_agent
from dadp_bench.plumbing.errors import InputError, VerificationError
from dadp_bench.plumbing.files import copy_file
from dadp_bench.plumbing.user_files import read_bounded
from dadp_bench.portable.file import MAX_POLICY_BYTES, PolicyFile, is_policy_file, policy_name
from dadp_bench.protocol.agent import information_of, task_info
from dadp_bench.protocol.conduct import acts_as_recorded
from dadp_bench.protocol.episodes import DEFAULT_SLOTS
from dadp_bench.protocol.policy import PolicyAgent
from dadp_bench.protocol.records import (
    FILE_CHECKSUM,
    Policies,
    PolicyFolder,
    PolicyRepository,
    RunRecord,
    ShippedPolicies,
)
from dadp_bench.protocol.result import Result

SHIPPED = "shipped"
MINUTES = 300
"""That one policy may take in a re-run. GitHub ends a job after 360."""
MAX_POLICIES = 256
"""GitHub starts no more jobs at once, and each policy has one."""
MAX_COMMITTED_BYTES = 100 * 2**20
"""GitHub refuses a push with a larger file."""
RERUN_STEPS = 1.5
"""At most so many times the entry's own, with `Fresh` and the audit."""


def attach(
    result: Result, typed: str | Path, stem: str, scratch: Path
) -> tuple[Policies, list[Path]]:
    """What --policies names, and the files that the board's folder must get."""
    if typed == SHIPPED:
        _check_shipped(result)
        return ShippedPolicies(), []
    if result.information == "privileged":
        raise InputError("A privileged agent has no portable policy. Drop --policies.")
    runs = {policy_name(run.task, run.train_seed): run for run in result.runs}
    if len(runs) > MAX_POLICIES:
        raise InputError(f"An entry may have {MAX_POLICIES} policies. Submit fewer seeds.")
    source = hub.repository(str(typed)) if str(typed).lower().startswith(hub.SCHEME) else None
    if source:
        paths = {name: hub.download(source, name, scratch) for name in runs}
    else:
        paths = _find(Path(typed), runs)
    files = {name: _admitted(PolicyFile(paths[name]), run, result) for name, run in runs.items()}
    if source:
        return source.model_copy(update={"files": files}), []
    return PolicyFolder(path=f"policies/{stem}", files=files), list(paths.values())


def _check_shipped(result: Result) -> None:
    if not is_ours(result.agent):
        raise InputError(f"{result.agent} does not ship with dadp-bench. Export its policies.")
    for run in result.runs if result.agent in CONTROLS else ():
        if acts_as_recorded(make_agent(result.agent, run.task), result, run) is False:
            raise InputError(
                f"These runs are named {result.agent}, but that control did not play them. Score "
                "your agent again, under another name."
            )


def _admitted(file: PolicyFile, run: RunRecord, result: Result) -> str:
    """The file's checksum, if it played the run and a re-run has the time for it."""
    agent = checked_agent(file, run.task, result)
    try:
        if not _was_scored(file, agent, run, result):
            raise InputError(
                f"{file.path} has other weights than the run that was scored. Score these files, "
                "or give the ones that were scored."
            )
        if (minutes := _rerun_minutes(agent, run, result)) > MINUTES / 2:
            raise InputError(
                f"Re-running {file.path} would take about {minutes:.0f} minutes here. The limit is "
                f"{MINUTES / 2:g}, so that a machine half as fast finishes. Submit fewer splits, "
                "the standard protocol or a faster policy."
            )
    finally:
        file.close()
    return str(file.sha256)


def _was_scored(file: PolicyFile, agent: PolicyAgent, run: RunRecord, result: Result) -> bool:
    """By the checksums that the run recorded or, where it has none, by its evidence."""
    if played := run.settings.get(FILE_CHECKSUM):
        return played == file.sha256
    scored, exported = run.settings.get("sha256"), file.metadata.settings.get("sha256")
    if scored and (exported or scored == file.sha256):
        return scored in (exported, file.sha256)
    return acts_as_recorded(agent, result, run) is not False


def _rerun_minutes(agent: PolicyAgent, run: RunRecord, result: Result) -> float:
    """From the fastest of three steps of a full batch."""
    policy, seconds = agent.policy, []
    size = task_info(run.task).observation_space.shape[0] + policy.demonstration_size
    shapes = (size,), (), (policy.state_size,), (policy.noise_size,)
    obs, reward, state, noise = (np.zeros((DEFAULT_SLOTS, *own), np.float32) for own in shapes)
    for _ in range(3):
        began = time.perf_counter()
        state = agent.step(obs, reward, state, noise)[1]
        seconds.append(time.perf_counter() - began)
    rows = (r for r in result.episodes if (r.task, r.train_seed) == (run.task, run.train_seed))
    steps = sum(sum(row.lengths) + sum(row.unchanged_lengths or ()) for row in rows)
    return RERUN_STEPS * steps / DEFAULT_SLOTS * min(seconds) / 60


def copy_into(board: Path, folder: PolicyFolder, files: Iterable[Path]) -> None:
    for path in files:
        copy_file(path, board / folder.path / path.name.lower())


def check_files(policies: Policies | None, board: Path) -> None:
    """Each one that the board should hold is there, and unchanged."""
    for name, checksum in policies.files.items() if isinstance(policies, PolicyFolder) else ():
        path = _stored(policies, name, board)  # type: ignore[arg-type]
        content = read_bounded(path, MAX_POLICY_BYTES) if path.is_file() else b""
        if hashlib.sha256(content).hexdigest() != checksum:
            raise VerificationError(
                f"{path} is missing, or does not have the recorded checksum. Restore the file."
            )


def fetch(
    policies: PolicyFolder | PolicyRepository, name: str, board: Path, scratch: Path
) -> PolicyFile:
    """One of an entry's files, if it has the recorded checksum."""
    if isinstance(policies, PolicyRepository):
        return PolicyFile(hub.download(policies, name, scratch), policies.files[name])
    return PolicyFile(_stored(policies, name, board), policies.files[name])


def _stored(policies: PolicyFolder, name: str, board: Path) -> Path:
    path = board / policies.path / name
    if not path.resolve().is_relative_to(board.resolve()):
        raise VerificationError(f"{path} is a link out of {board}. Commit the file itself.")
    return path


def checked_agent(file: PolicyFile, task: str, result: Result) -> PolicyAgent:
    agent = file.agent(task_info(task))
    own = information_of(agent)
    if own not in ("zero-shot", result.information):
        raise VerificationError(
            f"{file.path} uses earlier episodes, as {own}, but the entry is {result.information}."
        )
    return agent


def _find(folder: Path, names: Iterable[str]) -> dict[str, Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Write one with `dadp-bench export --out DIR`.")
    present = {path.name.lower(): path for path in folder.iterdir() if is_policy_file(path)}
    for name in names:
        if name not in present:
            raise InputError(
                f"{folder} lacks {name}. An entry needs a policy for each task and training "
                "seed: write it with `dadp-bench export`."
            )
        if present[name].stat().st_size > MAX_COMMITTED_BYTES:
            raise InputError(
                f"{present[name]} is past GitHub's limit of {MAX_COMMITTED_BYTES // 2**20} MB. Put "
                "the policies in a public model repository, and give hf://OWNER/NAME@COMMIT."
            )
    return {name: present[name] for name in names}
