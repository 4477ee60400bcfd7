"""The class in a task's folder, which need not be installed or on Python's path."""

import hashlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

from dadp_bench.core.folders import CARD, CLASS, FOLDER_MODULE
from dadp_bench.plumbing.errors import InputError


def task_class_in(folder: Path) -> Any:
    if not ((folder / CLASS).is_file() and (folder / CARD).is_file()):
        raise InputError(
            f"{folder} is not a task's folder, which holds {CLASS} and {CARD}. Write one with "
            "`dadp-bench new`."
        )
    folder = folder.resolve()
    name = FOLDER_MODULE + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    if name not in sys.modules:
        _run(name, folder / CLASS)
    own = (one for one in vars(sys.modules[name]).values() if isinstance(one, type))
    found = [one for one in own if one.__module__ == name and hasattr(one, "offered_shifts")]
    named = [one for one in found if hasattr(one, "name")]
    if len(named) != 1:
        raise InputError(f"{folder / CLASS} must define one task class with a `name`.")
    return named[0]


def task_in(folder: Path) -> Any:
    return task_class_in(folder).instance()


def _run(name: str, path: Path) -> None:
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:  # A stranger's code may raise anything.
        del sys.modules[name]
        raise InputError(f"{path} fails: {type(error).__name__}: {error}") from error
