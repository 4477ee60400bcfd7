"""The folder of one training run."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import atomic_path
from dadp_bench.plumbing.settings import Settings

RUN_FILE = "run.json"
RESULT_FILES = ("checkpoint.json", "weights.safetensors")


def claim_folder(folder: Path, identity: dict[str, Any], config: Settings | None = None) -> None:
    """Mark `folder` as this run's, or refuse if it holds another, which would be lost."""
    path, identity = (
        folder / RUN_FILE,
        identity | ({"config": config.model_dump()} if config else {}),
    )
    if not path.exists():
        if any((folder / name).exists() for name in RESULT_FILES):
            raise InputError(f"{folder} already holds a checkpoint. Choose another --out.")
        with atomic_path(path) as temporary:
            temporary.write_text(json.dumps(identity, indent=1) + "\n", encoding="utf-8")
        return
    try:
        earlier = dict(json.loads(path.read_bytes()))
        if config:  # Settings that are newer than the run have their defaults.
            earlier["config"] = type(config).model_validate(earlier.get("config")).model_dump()
    except (ValidationError, ValueError, TypeError):
        earlier = {}
    if differences := [key for key in identity | earlier if earlier.get(key) != identity.get(key)]:
        raise InputError(
            f"{folder} holds a run with another {' and '.join(differences)} (see its {RUN_FILE}). "
            "Repeat that run's command to resume it, or choose another --out."
        )
