"""Downloading from, and publishing to, a Hugging Face organisation, as Minari lays one out."""

import json
import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from minari.namespace import NAMESPACE_METADATA_FILENAME

from dadp_bench.datasets.catalog import catalog, checked_id
from dadp_bench.datasets.provenance import METADATA_KEY, provenance_of
from dadp_bench.datasets.staging import check_vacant, install, staging
from dadp_bench.datasets.store import (
    DATA_FILE,
    METADATA_FILE,
    condition,
    dataset_folder,
    file_digest,
    open_dataset,
)
from dadp_bench.datasets.verify import dataset_problems
from dadp_bench.plumbing.errors import BenchError, InputError, VerificationError

PARTS = METADATA_FILE, DATA_FILE
_ORGANISATION = re.compile(r"\w[\w.-]{0,95}", re.ASCII)
CARD = """\
---
license: apache-2.0
task_categories: [reinforcement-learning]
tags: [minari, dadp-bench, offline-rl, domain-adaptation]
viewer: false
---
# dadp-bench datasets

Simulated episodes on bodies of differing size, mass and friction, in Minari's format.
`infos["domain"]` is the body's row in the metadata's `dadp_bench.domains`.

| id | episodes | steps | MuJoCo | content |
|---|---:|---:|---|---|
{rows}

```sh
MINARI_REMOTE=hf://{organisation} minari download {first}
dadp-bench datasets verify {first}
```
"""


@contextmanager
def hub_errors(what: str) -> Iterator[None]:
    """The Hub client and its HTTP library raise many kinds of error, with no common base."""
    try:
        yield
    except BenchError:
        raise
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise BenchError(
            f"Could not {what}: {cause} Check the address and your access, then try again."
        ) from None


def download_dataset(name: str, remote: str | None = None) -> bool:
    """Put a checked copy in the store, or leave no trace. Returns False if one is there."""
    name, remote = checked_id(name), remote or os.environ.get("MINARI_REMOTE", "")
    scheme, _, organisation = remote.partition("://")
    if scheme != "hf" or not _ORGANISATION.fullmatch(organisation):
        raise InputError("Name the source, with --remote hf://ORG or MINARI_REMOTE=hf://ORG.")
    with staging(name) as stage:
        if condition(name) == "built":
            return False
        check_vacant(name)
        scratch = stage / "download"
        try:
            with hub_errors(f"download {name} from {remote}"):
                repository, _, inside = name.partition("/")
                HfApi().snapshot_download(
                    f"{organisation}/{repository}",
                    repo_type="dataset",
                    allow_patterns=[f"{inside}/{part}".lstrip("/") for part in PARTS],
                    local_dir=scratch / repository,
                )
                shutil.rmtree(scratch / repository / ".cache", ignore_errors=True)
                if not all((scratch / name / part).is_file() for part in PARTS):
                    raise InputError(f"{remote} did not send {name}. See `minari list remote`.")
                metadata = json.loads((scratch / name / METADATA_FILE).read_bytes())
            if file_digest(scratch / name / DATA_FILE) != provenance_of(name, metadata).sha256:
                raise VerificationError(
                    f"{name} arrived cut or altered, and was discarded. Try again."
                )
            install(scratch / name, name)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return True


def index_files(datasets: Collection[str]) -> dict[str, bytes]:
    """The files of a repository by which Minari's client finds these datasets in it."""
    paths = [name.split("/") for name in datasets]
    namespaces = sorted({"/".join(path[:end]) for path in paths for end in range(2, len(path))})
    index = {"datasets": sorted(datasets), "namespaces": namespaces}
    files = {f"{one.partition('/')[2]}/{NAMESPACE_METADATA_FILENAME}": b"{}" for one in namespaces}
    return files | {NAMESPACE_METADATA_FILENAME: json.dumps(index).encode()}


def dataset_card(organisation: str, datasets: dict[str, dict[str, object]]) -> str:
    """The README of a repository, from the Minari metadata of the datasets in it."""
    rows = []
    for name, metadata in sorted(datasets.items()):
        made = provenance_of(name, metadata)
        policy = re.sub(r"[^\w.:-]", "_", made.policy)
        content = (
            f"{made.task}, {len(made.domains)} bodies, policy `{policy}`, noise {made.noise:g}"
        )
        counts = f"{metadata['total_episodes']:,} | {metadata['total_steps']:,}"
        rows.append(f"| `{name}` | {counts} | {made.mujoco} | {content} |")
    return CARD.format(rows="\n".join(rows), organisation=organisation, first=min(datasets))


def publish(names: list[str], organisation: str, *, dry_run: bool) -> None:
    """Verify the datasets, upload them, and write each repository's card."""
    if not _ORGANISATION.fullmatch(organisation):
        raise InputError(f"{organisation!r} is not a Hugging Face organisation or user name.")
    names = [checked_id(name) for name in names] or [
        name for name in catalog() if condition(name) == "built"
    ]
    if not names:
        raise InputError("No dataset is built. Run `dadp-bench datasets build ID` first.")
    token = get_token()
    if not token and not dry_run:
        raise InputError("Publishing needs a write token. Run `hf auth login`, or set HF_TOKEN.")
    repositories: dict[str, dict[str, dict[str, object]]] = {}
    for name in names:
        if "/" not in name:
            raise InputError(f"To be published, {name} needs a namespace, as in mine/{name}.")
        if problems := dataset_problems(name):
            raise VerificationError(
                f"{name} failed verification, so nothing was sent: {problems[0]}"
            )
        repositories.setdefault(name.partition("/")[0], {})[name] = open_dataset(name).metadata

    for repository, datasets in repositories.items():
        target = f"{organisation}/{repository}"
        for name in datasets:
            for file in (dataset_folder(name) / part for part in PARTS):
                print(f"{file} ({file.stat().st_size / 1e6:,.1f} MB) -> public repository {target}")
        if dry_run:
            print(
                f"\nThe card:\n{dataset_card(organisation, datasets)}\nDry run: nothing was sent."
            )
            continue
        with hub_errors(f"publish to {target}"):
            _upload(HfApi(token=token), organisation, repository, datasets)
        print(f"Published {target}.")


def _upload(api: HfApi, organisation: str, repository: str, datasets: dict[str, Any]) -> None:
    """One commit holds the data, the card and the index, made from the repository's files."""
    target = f"{organisation}/{repository}"
    api.create_repo(target, repo_type="dataset", exist_ok=True)
    head = api.dataset_info(target).sha
    files = set(api.list_repo_files(target, repo_type="dataset", revision=head))
    folders = [
        file.removesuffix(f"/{METADATA_FILE}")
        for file in files
        if file.endswith(f"/{METADATA_FILE}")
    ]
    there = {}
    for folder in folders:
        path = api.hf_hub_download(
            target, f"{folder}/{METADATA_FILE}", repo_type="dataset", revision=head
        )
        metadata = json.loads(Path(path).read_bytes())
        if f"{folder}/{DATA_FILE}" in files or METADATA_KEY not in metadata:
            there[f"{repository}/{folder}"] = metadata

    uploads: dict[str, Any] = {}
    for name, metadata in datasets.items():
        if name not in there:
            uploads |= {
                f"{name.partition('/')[2]}/{part}": dataset_folder(name) / part for part in PARTS
            }
        elif there[name].get(METADATA_KEY) != metadata[METADATA_KEY]:
            print(f"{target} already has another build of {name}, which is left as it is.")
    there = datasets | there
    for path, content in index_files(there).items():
        if path not in files or path == NAMESPACE_METADATA_FILENAME:
            uploads[path] = content
    ours = {name: metadata for name, metadata in there.items() if METADATA_KEY in metadata}
    uploads["README.md"] = dataset_card(organisation, ours).encode()
    api.create_commit(
        target,
        [CommitOperationAdd(path, content) for path, content in uploads.items()],
        commit_message=f"Publish {', '.join(datasets)}",
        repo_type="dataset",
        parent_commit=head,
    )
