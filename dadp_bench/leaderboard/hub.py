"""Policies that stay in a public Hugging Face model repository."""

import sys
import time
from pathlib import Path

from pydantic import ValidationError

from dadp_bench.plumbing.errors import InputError
from dadp_bench.portable.file import MAX_POLICY_BYTES
from dadp_bench.protocol.records import PolicyRepository

SCHEME = "hf://"
PAUSES = 1, 5, 30, 120
"""Seconds before each further try, while the Hub is busy or down."""
BUSY, HIDDEN = (429, 500, 502, 503, 504), (401, 403)


def repository(typed: str) -> PolicyRepository:
    name, _, revision = typed[len(SCHEME) :].partition("@")
    try:
        return PolicyRepository(repository=name, revision=revision.lower(), files={})
    except ValidationError:
        raise InputError(
            "Name a model repository as hf://OWNER/NAME@COMMIT, with all 40 digits of the commit."
        ) from None


def download(hub: PolicyRepository, name: str, scratch: Path) -> Path:
    from dadp_bench.datasets.remote import hub_errors

    pauses = iter(PAUSES)
    with hub_errors(f"download {name} from {hub.repository}"):
        while True:
            try:
                return _download(hub, name, scratch)
            except OSError as error:
                status = _status(error)
                if status in HIDDEN:
                    raise InputError(
                        f"{hub.repository} must be public, and not gated, since anyone may re-run "
                        "an entry. Check its name and its visibility."
                    ) from None
                if status not in BUSY or (pause := next(pauses, None)) is None:
                    raise
                print(f"The Hub answered {status}. Trying again in {pause} s.", file=sys.stderr)
                time.sleep(pause)


def _download(hub: PolicyRepository, name: str, scratch: Path) -> Path:
    """Without a token, so that a submitter sees what everyone else will."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    url = hf_hub_url(hub.repository, name, revision=hub.revision)
    size = get_hf_file_metadata(url, token=False).size
    if size is None or size > MAX_POLICY_BYTES:
        raise InputError(f"{name} is past the limit of {MAX_POLICY_BYTES // 2**20} MB.")
    return Path(
        hf_hub_download(hub.repository, name, revision=hub.revision, token=False, local_dir=scratch)
    )


def _status(error: BaseException) -> int | None:
    """The client may wrap the Hub's answer in an error of its own."""
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    return getattr(response, "status_code", None)
