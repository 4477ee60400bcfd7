"""Progress bars on standard error."""

import sys
import threading
from typing import Any

from tqdm import tqdm


def progress_bar(total: int, label: str, unit: str, *, done: int = 0, show: bool = True) -> Any:
    """A bar that redraws rarely when standard error is a log file rather than a terminal."""
    terminal, alone = sys.stderr.isatty(), threading.current_thread() is threading.main_thread()
    return tqdm(
        total=total,
        initial=done,
        desc=label,
        unit=unit,
        unit_scale=total >= 10_000,
        disable=not show,
        mininterval=0.2 if terminal else 15.0,
        # Bars side by side would move a log's cursor, and leave scraps on a terminal.
        position=None if terminal else 0,
        leave=alone or not terminal,
        maxinterval=60,
        dynamic_ncols=True,
    )
