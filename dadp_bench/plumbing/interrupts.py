"""Ctrl-C and SIGTERM end the command without a traceback, from its first import on."""

import os
import signal
import sys
from pathlib import Path

INTERRUPTED = 130
COMMAND_FILES = "dadp-bench", "dadp-bench.exe"
received: list[int] = []
"""The signals so far. A library that is being imported may turn the exception into another."""


def exit_quietly_if_command() -> None:
    """For start-up, when there is nothing to clean up. A program that imports us is left alone."""
    script = Path(sys.argv[0]).name if sys.argv else ""
    is_command = script in COMMAND_FILES or sys.orig_argv[1:3] == ["-m", "dadp_bench"]
    if is_command and _is_listening():
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))


def raise_from_now_on() -> None:
    """Both signals unwind the stack, so that files are closed and workers are stopped."""

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, unwind)
    if _is_listening():
        signal.signal(signal.SIGINT, unwind)


def _is_listening() -> bool:
    """A shell's background job ignores Ctrl-C, and must go on doing so."""
    return signal.getsignal(signal.SIGINT) != signal.SIG_IGN
