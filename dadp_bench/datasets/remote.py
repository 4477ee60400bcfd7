"""Downloading from, and publishing to, a Hugging Face organisation, through Minari."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import minari
from huggingface_hub import HfApi, get_token
from minari.dataset.minari_storage import MinariStorage
from minari.storage.remotes.huggingface import HuggingFaceStorage

from dadp_bench.datasets.catalog import (
    DATA_FILE,
    METADATA_FILE,
    catalog,
    checked_id,
    dataset_folder,
    file_digest,
    is_built,
    open_dataset,
    provenance_of,
)
from dadp_bench.datasets.staging import install, staging
from dadp_bench.datasets.verify import dataset_problems
from dadp_bench.errors import BenchError, InputError, VerificationError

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
def _transfer(what: str) -> Iterator[None]:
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
        if is_built(name):
            return False
        scratch = stage / "download"
        try:
            with _transfer(f"download {name} from {remote}"):
                HuggingFaceStorage(organisation).download_dataset(name, scratch)
                if not all(
                    (scratch / name / part).is_file() for part in (METADATA_FILE, DATA_FILE)
                ):
                    raise InputError(f"{remote} did not send {name}. See `minari list remote`.")
                metadata = MinariStorage.read_raw_metadata(scratch / name / "data")
            if file_digest(scratch / name / DATA_FILE) != provenance_of(name, metadata).sha256:
                raise VerificationError(
                    f"{name} arrived cut or altered, and was discarded. Try again."
                )
            install(scratch / name, name)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    return True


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
    names = [checked_id(name) for name in names] or [name for name in catalog() if is_built(name)]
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
        repositories.setdefault(name.partition("/")[0], {})[name] = open_dataset(
            name
        ).storage.metadata

    for repository, datasets in repositories.items():
        target = f"{organisation}/{repository}"
        for name in datasets:
            for file in sorted(path for path in dataset_folder(name).rglob("*") if path.is_file()):
                print(f"{file} ({file.stat().st_size / 1e6:,.1f} MB) -> public repository {target}")
        if dry_run:
            print(
                f"\nThe card:\n{dataset_card(organisation, datasets)}\nDry run: nothing was sent."
            )
            continue
        with _transfer(f"publish to {target}"):
            os.environ["MINARI_REMOTE"] = (
                f"hf://{organisation}"  # Minari's upload has no argument for it.
            )
            for name in datasets:
                minari.upload_dataset(name, token)
            there = minari.list_remote_datasets(prefix=f"{repository}/")
            card = dataset_card(organisation, {k: v for k, v in there.items() if "dadp_bench" in v})
            HfApi(token=token).upload_file(
                path_or_fileobj=card.encode(),
                path_in_repo="README.md",
                repo_id=target,
                repo_type="dataset",
            )
        print(f"Published {target}.")
