"""Saving a Matplotlib figure, in the format that its file's name says."""

from pathlib import Path
from typing import Any

from dadp_bench.plumbing.files import atomic_path, check_suffix

SUFFIXES = ".png", ".pdf", ".svg"


def save_plot(figure: Any, path: Path) -> None:
    check_suffix(path, *SUFFIXES)
    with atomic_path(path) as temporary:
        figure.savefig(temporary, dpi=130)
