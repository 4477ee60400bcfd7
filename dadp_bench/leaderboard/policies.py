"""The policy files of an entry: attaching them at submission, and fetching them for a re-run."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from dadp_bench.players.installed import is_ours
from dadp_bench.plumbing.errors import InputError, VerificationError
from dadp_bench.plumbing.files import copy_file
from dadp_bench.portable.file import MAX_POLICY_BYTES, PolicyFile, is_policy_file, policy_name
from dadp_bench.protocol.agent import information_of, task_info
from dadp_bench.protocol.conduct import acts_as_recorded
from dadp_bench.protocol.policy import PolicyAgent
from dadp_bench.protocol.records import (
    FILE_CHECKSUM,
    PolicyFolder,
    PolicyRepository,
    RunRecord,
    ShippedPolicies,
)
from dadp_bench.protocol.result import Result

SHIPPED, HUB = "shipped", "hf://"


def attach(
    result: Result, typed: str | Path, stem: str, scratch: Path
) -> tuple[PolicyFolder | PolicyRepository | ShippedPolicies, list[Path]]:
    """What --policies names, and the files that the board's folder must get."""
    if typed == SHIPPED:
        if not is_ours(result.agent):
            raise InputError(f"{result.agent} does not ship with dadp-bench. Export its policies.")
        return ShippedPolicies(), []
    if result.information == "privileged":
        raise InputError("A privileged agent has no portable policy. Drop --policies.")
    names = {policy_name(run.task, run.train_seed): run for run in result.runs}
    hub = _repository(str(typed)) if str(typed).lower().startswith(HUB) else None
    paths = _download(hub, names, scratch) if hub else _find(Path(typed), names)
    files = {}
    for name, run in names.items():
        file = PolicyFile(paths[name])
        if not _was_scored(file, checked_agent(file, run, result), run, result):
            raise InputError(
                f"{file.path} has other weights than the run that was scored. Score these files, "
                "or give the ones that were scored."
            )
        files[name] = str(file.sha256)
    if hub:
        return hub.model_copy(update={"files": files}), []
    return PolicyFolder(path=f"policies/{stem}", files=files), list(paths.values())


def _was_scored(file: PolicyFile, agent: PolicyAgent, run: RunRecord, result: Result) -> bool:
    """By the checksums that the run recorded or, where it has none, by its evidence."""
    if played := run.settings.get(FILE_CHECKSUM):
        return played == file.sha256
    scored, exported = run.settings.get("sha256"), file.metadata.settings.get("sha256")
    if scored and (exported or scored == file.sha256):
        return scored in (exported, file.sha256)
    try:
        return acts_as_recorded(agent, result, run) is not False
    finally:
        file.close()


def copy_into(board: Path, folder: PolicyFolder, files: Iterable[Path]) -> None:
    for path in files:
        copy_file(path, board / folder.path / path.name.lower())


def fetch(
    policies: PolicyFolder | PolicyRepository, name: str, board: Path, scratch: Path
) -> PolicyFile:
    """One of an entry's files, if it has the recorded checksum."""
    if isinstance(policies, PolicyRepository):
        path = _download(policies, [name], scratch)[name]
    else:
        path = board / policies.path / name
        if not path.resolve().is_relative_to(board.resolve()):
            raise VerificationError(f"{path} is a link out of {board}. Commit the file itself.")
    return PolicyFile(path, policies.files[name])


def checked_agent(file: PolicyFile, run: RunRecord, result: Result) -> PolicyAgent:
    agent = file.agent(task_info(run.task))
    own = information_of(agent)
    if own not in ("zero-shot", result.information):
        raise VerificationError(
            f"{file.path} remembers earlier episodes, as {own}, but the entry is "
            f"{result.information}."
        )
    return agent


def _find(folder: Path, names: Iterable[str]) -> dict[str, Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Write one with `dadp-bench export --out DIR`.")
    present = {path.name.lower(): path for path in folder.iterdir() if is_policy_file(path)}
    if missing := [name for name in names if name not in present]:
        raise InputError(
            f"{folder} lacks {missing[0]}. An entry needs a policy for each task and training "
            "seed: write it with `dadp-bench export`."
        )
    return {name: present[name] for name in names}


def _repository(typed: str) -> PolicyRepository:
    repository, _, revision = typed[len(HUB) :].partition("@")
    try:
        return PolicyRepository(repository=repository, revision=revision.lower(), files={})
    except ValidationError:
        raise InputError(
            "Name a model repository as hf://OWNER/NAME@COMMIT, with all 40 digits of the commit."
        ) from None


def _download(hub: PolicyRepository, names: Iterable[str], scratch: Path) -> dict[str, Path]:
    """Without a token: an entry's policies must be public."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    from dadp_bench.datasets.remote import hub_errors

    paths = {}
    for name in names:
        with hub_errors(f"download {name} from {hub.repository}"):
            url = hf_hub_url(hub.repository, name, revision=hub.revision)
            size = get_hf_file_metadata(url, token=False).size
            if size is None or size > MAX_POLICY_BYTES:
                raise InputError(f"{name} is past the limit of {MAX_POLICY_BYTES // 2**20} MB.")
            found = hf_hub_download(
                hub.repository, name, revision=hub.revision, token=False, local_dir=scratch
            )
        paths[name] = Path(found)
    return paths
