"""One run of a sweep, in a process of its own so that its failure harms no other."""

import hashlib
import os
import subprocess
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from dadp_bench.datasets.store import file_digest
from dadp_bench.plumbing.errors import BenchError
from dadp_bench.plumbing.files import write_text
from dadp_bench.plumbing.threads import limited_to
from dadp_bench.portable.checkpoints import MANIFEST, read_manifest
from dadp_bench.protocol.records import FOLDER_CHECKSUM
from dadp_bench.protocol.result import Result, load_result
from dadp_bench.protocol.scoring import PROTOCOLS
from dadp_bench.protocol.verify import verify_result
from dadp_bench.runs.score import score
from dadp_bench.runs.sweep.plan import DEMONSTRATED, Job
from dadp_bench.runs.train import train

LOG = "log.txt"
FAILURE = "failure.txt"
RECEIPT = "trained.json"
"""How the checkpoint behind a folder's results was trained."""
PARENT_LOCK = ".parent"
"""Held by the process that started the run. The system releases it when that one dies."""


def _receipt(run: Job) -> str:
    return run.model_dump_json(include={"training"})


def _checkpoint_checksum(folder: Path) -> str:
    """Of our format's weights, or else of all that a trainer of another format wrote."""
    if (folder / MANIFEST).exists():
        return read_manifest(folder).sha256
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("[!.]*")):
        is_result = path.name.partition("-")[0] in (*PROTOCOLS, DEMONSTRATED)
        is_ours = is_result or path.name in (LOG, FAILURE, RECEIPT)
        if path.is_file() and not is_ours:
            digest.update(file_digest(path).encode())
    return digest.hexdigest()


def is_finished(run: Job, folder: Path) -> bool:
    try:
        result = load_result(folder / run.result_name)
        verify_result(result, replay_evidence=False)  # Or else its task has changed since.
        settings = result.runs[0].settings
        scored = settings.get(FOLDER_CHECKSUM, settings.get("sha256"))
        if run.training and scored not in (None, _checkpoint_checksum(folder)):
            return False
        return (folder / RECEIPT).read_bytes() == _receipt(run).encode()
    except BenchError, OSError:
        return False


@contextmanager
def started(run: Job, folder: Path, device: str) -> Iterator[subprocess.Popen[bytes]]:
    """The run's process, which ends when this block or this process does."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FAILURE).unlink(missing_ok=True)
    command = sys.executable, "-m", __name__, run.model_dump_json(), str(folder.absolute()), device
    one_thread = os.environ | {"OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    with (
        FileLock(folder / PARENT_LOCK, thread_local=False),
        (folder / LOG).open("ab") as log,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=one_thread
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def failure(status: int, folder: Path) -> str | None:
    """Why the run that ended with `status` failed, if it did."""
    if status <= 0:
        return f"killed by signal {-status}" if status else None
    if (folder / FAILURE).exists():
        return (folder / FAILURE).read_text(encoding="utf-8")
    return f"exit status {status}. See {folder / LOG}."


def _exit_with_parent(folder: Path) -> None:
    with FileLock(folder / PARENT_LOCK).acquire(poll_interval=0.5):
        os._exit(130)


@limited_to(1)
def _work(run: Job, folder: Path, device: str) -> None:
    if run.training:
        train(
            run.agent, run.task, folder, seed=run.seed, device=device, **run.training.model_dump()
        )
    result = score(
        run.agent,
        run.task,
        suite=run.suite,
        splits=run.splits,
        protocol=run.protocol,
        checkpoints=[folder] if run.training else [],
        train_seed=run.seed,
        demonstration=run.demonstration,
        device=device if run.training else None,
    )
    assert isinstance(result, Result)
    if run.training and (checksum := _checkpoint_checksum(folder)) != result.runs[0].settings.get(
        "sha256"
    ):
        result.runs[0].settings[FOLDER_CHECKSUM] = checksum
    result.save(folder / run.result_name)
    write_text(folder / RECEIPT, _receipt(run))


if __name__ == "__main__":
    own_folder = Path(sys.argv[2])
    threading.Thread(target=_exit_with_parent, args=[own_folder], daemon=True).start()
    try:
        _work(Job.model_validate_json(sys.argv[1]), own_folder, sys.argv[3])
    except Exception as error:
        traceback.print_exception(error)
        write_text(
            own_folder / FAILURE, str(error) if isinstance(error, BenchError) else repr(error)
        )
        sys.exit(1)
