"""One run of a sweep, in a process of its own so that its failure harms no other."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dadp_bench.cli.main import main
from dadp_bench.files import write_text
from dadp_bench.sweep.plan import Run

LOG = "log.txt"
RECEIPT = "trained.json"
"""The flags that trained the checkpoint behind a folder's results."""


def is_finished(run: Run, folder: Path) -> bool:
    if not all((folder / name).exists() for name in (run.result_name, RECEIPT)):
        return False
    return (folder / RECEIPT).read_bytes() == json.dumps(run.training).encode()


@contextmanager
def started(run: Run, folder: Path, device: str) -> Iterator[subprocess.Popen[bytes]]:
    """The run's process, which ends when this block or this process does."""
    folder.mkdir(parents=True, exist_ok=True)
    command = sys.executable, "-m", __name__, run.model_dump_json(), str(folder.absolute()), device
    with (
        (folder / LOG).open("ab") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log) as process,
    ):
        yield process


def failure(status: int, folder: Path) -> str | None:
    """Why the run that ended with `status` failed, if it did."""
    if status <= 0:
        return f"killed by signal {-status}" if status else None
    lines = (folder / LOG).read_text(encoding="utf-8", errors="replace").strip().splitlines()
    return lines[-1].removeprefix("error: ") if lines else f"exit status {status}"


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)  # Nothing is ever written: this returns when the pipe closes.
    os._exit(130)


def _work(run: Run, folder: Path, device: str) -> int:
    shared = [f"--agent={run.agent}", f"--task={run.task}", "--threads=1"]
    scoring = [f"--protocol={run.protocol}", "--split", *run.splits]
    if run.training is None:
        scoring += [f"--train-seed={run.seed}"]
    else:
        shared += [f"--device={device}"]
        scoring += [f"--checkpoint={folder}"]
        if status := main(
            ["train", *shared, *run.training, f"--seed={run.seed}", f"--out={folder}"]
        ):
            return status
    write_text(folder / RECEIPT, json.dumps(run.training))
    return main(["eval", *shared, *scoring, f"--out={folder / run.result_name}"])


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    sys.exit(_work(Run.model_validate_json(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]))
