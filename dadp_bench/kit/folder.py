"""The folder of one training run."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import atomic_path

RUN_FILE = "run.json"
RESULT_FILES = ("checkpoint.json", "weights.safetensors")


def claim_folder(
    folder: Path, facts: dict[str, Any], config: BaseModel, checksums: Mapping[str, str]
) -> None:
    """Mark `folder` as this run's, or refuse if it holds another, which would be lost."""
    path = folder / RUN_FILE
    identity = {**facts, **checksums, "config": config.model_dump(mode="json")}
    if not path.exists():
        if any((folder / name).exists() for name in RESULT_FILES):
            raise InputError(f"{folder} already holds a checkpoint. Choose another --out.")
        with atomic_path(path) as temporary:
            temporary.write_text(json.dumps(identity, indent=1) + "\n", encoding="utf-8")
        return
    try:
        earlier = dict(json.loads(path.read_bytes()))
        # Settings that are newer than the run have their defaults.
        earlier["config"] = (
            type(config).model_validate(earlier.get("config")).model_dump(mode="json")
        )
        if earlier.pop("data", None):  # 0.2.0 had a checksum of rounded data, and not all of these.
            earlier = {**checksums, "shifts": facts.get("shifts")} | earlier
    except ValidationError, ValueError, TypeError:
        earlier = {}
    if differences := [key for key in identity | earlier if earlier.get(key) != identity.get(key)]:
        raise InputError(
            f"{folder} holds a run with another {' and '.join(differences)} (see its {RUN_FILE}). "
            "Repeat that run's command to resume it, or choose another --out."
        )
