"""The folder of one training run."""

import json
from pathlib import Path
from typing import Any

from dadp_bench import InputError, atomic_path

RUN_FILE = "run.json"
RESULT_FILES = ("checkpoint.json", "weights.safetensors")


def _agrees(earlier: Any, now: Any) -> bool:
    """A switch that was added after a run began counts as off in that run."""
    if isinstance(earlier, dict) and isinstance(now, dict):
        return all(_agrees(earlier.get(key, False), now.get(key)) for key in earlier | now)
    return earlier == now


def claim_folder(folder: Path, identity: dict[str, Any]) -> None:
    """Mark `folder` as this run's, or refuse if it holds another, which would be lost."""
    path = folder / RUN_FILE
    if not path.exists():
        if any((folder / name).exists() for name in RESULT_FILES):
            raise InputError(f"{folder} already holds a checkpoint. Choose another --out.")
        with atomic_path(path) as temporary:
            temporary.write_text(json.dumps(identity, indent=1) + "\n", encoding="utf-8")
        return
    try:
        earlier = dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        earlier = {}
    if differences := [
        key for key, value in identity.items() if not _agrees(earlier.get(key), value)
    ]:
        raise InputError(
            f"{folder} holds a run with another {' and '.join(differences)} (see its {RUN_FILE}). "
            "Repeat that run's command to resume it, or choose another --out."
        )
