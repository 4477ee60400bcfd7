"""Finding tasks and suites. A task's code is imported only when the task is first used."""

import functools
import importlib.util
import os
import re
import warnings
from collections.abc import Iterable, Sequence
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium

from dadp_bench.core.folders import CARD, FOLDER_MODULE
from dadp_bench.core.suite import BODIES, OURS, Suite
from dadp_bench.core.task_folder import task_class_in
from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.user_files import read_yaml

if TYPE_CHECKING:
    from dadp_bench.core.task import Task

TASK_GROUP, SUITE_GROUP = "dadp_bench.tasks", "dadp_bench.suites"
EVERY_SUITE = "all"
FOLDERS_VARIABLE = "DADP_BENCH_TASKS"
"""Lists tasks' folders as PATH lists folders, for commands and workers that get no --task."""

_named_folders: set[str] = set()
_offered: dict[str, EntryPoint] = {}
_tasks: dict[str, Task] = {}
_suites = {(suite.name, suite.version): suite for suite in OURS}
ignored: list[str] = []
"""The reason for each plug-in that failed to load."""


def env_id(task: str, split: str, version: str = "v0") -> str:
    return f"DADP-{task}-{split}-{version}"


def task_names() -> list[str]:
    for folder in filter(None, os.environ.get(FOLDERS_VARIABLE, "").split(os.pathsep)):
        if folder not in _named_folders:
            _named_folders.add(folder)
            load_task_folder(folder)
    ours = (name for suite in OURS for name in suite.tasks)
    return list(dict.fromkeys([*ours, *_offered, *_tasks]))


def _is_known(typed: str) -> bool:
    return typed.strip().lower() in map(str.lower, task_names())


def name_of_typed(typed: str) -> str:
    """What --task says: a task's name, or else its folder, which is then opened."""
    if _is_known(typed) or not Path(typed).is_dir():
        return typed
    return load_task_folder(typed).name


def folder_of(name: str) -> Path | None:
    """If the task was opened by its folder, which another command then needs as --task."""
    task = get_task(name)
    return task.folder if type(task).__module__.startswith(FOLDER_MODULE) else None


def get_task(typed: str | Task) -> Task:
    """The task with this name, in any letter case."""
    from dadp_bench.core.task import Task

    if isinstance(typed, Task):
        return typed
    if not isinstance(typed, str):
        raise InputError(f"Give one task's name, such as 'Hopper', not a {type(typed).__name__}.")
    if typed not in _tasks and not _is_known(typed) and os.path.isfile(f"{typed}/{CARD}"):  # noqa: PTH113
        raise InputError(
            f"{typed} is a folder. Open it with dadp_bench.register_task, or list it in the "
            f"variable {FOLDERS_VARIABLE}, and give the task's name."
        )
    name = typed if typed in _tasks else choose("task", typed, task_names())
    if name not in _tasks:
        _tasks[name] = _load(_offered[name])
    return _tasks[name]


def register_task(kind: type[Task] | Task | str | Path) -> Task:
    """Make a task known to this process, from its class or its folder, and return it."""
    if isinstance(kind, str | Path):
        return load_task_folder(kind)
    task = _instance(kind)
    if _tasks.get(task.name) is not task:
        check_new_name(task.name)
        _tasks[task.name] = task
        _register_ids(task.name, task.splits, task.card.version, task.horizon)
    return task


def load_task_folder(folder: str | Path) -> Task:
    """This runs the folder's code, so the path must come from the user and never from a file."""
    kind = task_class_in(Path(folder))
    try:
        installed = _offered.get(getattr(kind, "name", ""))
        if installed and module_folder(installed.module).resolve() == Path(folder).resolve():
            return get_task(installed.name)
        return register_task(kind)
    except Exception as error:  # A stranger's code may raise anything.
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"The task in {folder} cannot be used: {cause}") from error


def register_suite(suite: Suite) -> Suite:
    """Make a suite known to this process, as an entry point in `dadp_bench.suites` would."""
    if not isinstance(suite, Suite):
        raise InputError(f"A suite is a dadp_bench.Suite, not a {type(suite).__name__}.")
    if _suites.setdefault((suite.name.lower(), suite.version), suite) != suite:
        raise InputError(f"The suite {suite.name} {suite.version} exists. Give yours another name.")
    return suite


def suites() -> list[Suite]:
    """The default comes first. A task that is in none is a suite of its own: see `suite_of`."""
    _discover_suites()
    return list(_suites.values())


def suite_of(task: Task) -> Suite:
    for suite in suites():
        if task.name in suite.tasks:
            return suite
    tests = [name for name, split in task.scored_splits.items() if split.role == "test"]
    return Suite(
        task.name.lower(), task.card.version, (task.name,), (task.training.name, *tests[:1])
    )


def get_suite(typed: str, version: str | None = None) -> Suite:
    """`typed` is NAME or NAME@VERSION. The default version is the first that was installed."""
    typed, _, typed_version = typed.partition("@")
    version = version or typed_version
    listed = {name for suite in suites() for name in suite.tasks}
    alone = [name.lower() for name in task_names() if name not in listed]
    name = choose("suite", typed, [*alone, *(suite.name for suite in suites())])
    found = [suite for suite in suites() if suite.name == name] or [suite_of(get_task(name))]
    versions = {suite.version: suite for suite in found}
    return versions[choose(f"version of {name}", version, versions)] if version else found[0]


def select(tasks: Sequence[str] | None, suite: str | None = None) -> tuple[Suite, list[Task]]:
    """What --task and --suite name. Either finds the other."""
    named = list(dict.fromkeys(map(get_task, tasks or ())))
    chosen = get_suite(suite) if suite else suite_of(named[0]) if named else BODIES
    for task in named:
        if task.name not in chosen.tasks:
            raise InputError(
                f"{task.name} is not in the suite {chosen.name}. Name each suite with --suite."
            )
    return chosen, named or [get_task(name) for name in chosen.tasks]


def names_several(typed: str | Sequence[str] | None) -> bool:
    """Whether --suite is `all`, or several names."""
    names = [typed] if isinstance(typed, str) else list(typed or ())
    return len(names) > 1 or any(name.strip().lower() == EVERY_SUITE for name in names)


def select_suites(
    tasks: Sequence[str] | None, typed: str | Sequence[str] | None
) -> list[tuple[Suite, list[Task]]]:
    """As `select`, for any number of suites. Those with none of the named tasks are left out."""
    names = [typed] if isinstance(typed, str) else list(typed or ())
    if not names_several(typed):
        return [select(tasks, names[0] if names else None)]
    if EVERY_SUITE in (name.strip().lower() for name in names):
        names = [suite.name for suite in suites()]
    chosen = list(dict.fromkeys(map(get_suite, names)))
    named = list(dict.fromkeys(map(get_task, tasks or ())))
    for task in named:
        if not any(task.name in suite.tasks for suite in chosen):
            raise InputError(f"{task.name} is in none of these suites. Add its suite, or drop it.")
    within = {suite: [task for task in named if task.name in suite.tasks] for suite in chosen}
    return [
        (suite, own or [get_task(name) for name in suite.tasks])
        for suite, own in within.items()
        if own or not named
    ]


def select_tasks(tasks: Sequence[str] | None, typed: str | Sequence[str] | None) -> list[Task]:
    """Those of `select_suites`, each once."""
    return list(dict.fromkeys(task for _, own in select_suites(tasks, typed) for task in own))


def discover_tasks() -> None:
    """Give every installed task its Gymnasium ids, from its `task.yaml` alone."""
    points = entry_points(group=TASK_GROUP)
    for point in sorted(points, key=lambda one: not one.module.startswith("dadp_bench.")):
        try:
            check_new_name(point.name)
            _offered[point.name] = point
            card = {
                key.lower(): value
                for key, value in read_yaml(module_folder(point.module) / CARD).items()
            }
            version, horizon = card.get("version", "v0").lower(), int(float(card["horizon"]))
            _register_ids(point.name, card["splits"], version, horizon)
        except InputError as error:
            _ignore(point, error)
        except (
            AttributeError,
            KeyError,
            OverflowError,
            TypeError,
            ValueError,
            gymnasium.error.Error,
        ):
            _ignore(point, f"Its {CARD} needs a `horizon`, and `splits` with plain names.")


@functools.cache
def _discover_suites() -> None:
    for point in entry_points(group=SUITE_GROUP):
        try:
            register_suite(point.load())
        except Exception as error:  # A stranger's code may raise anything.
            _ignore(point, error)


def _ignore(point: EntryPoint, cause: object) -> None:
    ignored.append(f"The plug-in {point.name} ({point.value}) cannot be used: {cause}")
    warnings.warn(ignored[-1], stacklevel=2)


def check_new_name(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]{1,63}", name):
        raise InputError(f"A task's name is letters and digits, such as Walker2d, not {name!r}.")
    if name.lower() in map(str.lower, [*_offered, *_tasks]):
        raise InputError(f"There is already a task {name}. Give yours another name.")


def module_folder(module: str) -> Path:
    """Found without importing any of the module's package."""
    top, *inner = module.split(".")
    spec = importlib.util.find_spec(top)
    if spec is None:
        raise InputError(f"There is no module {top}. Install its package again.")
    place = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)])), *inner)
    return place if place.is_dir() else place.parent


def _register_ids(task: str, splits: Iterable[str], version: str, horizon: int) -> None:
    for split in splits:
        gymnasium.register(
            env_id(task, split, version),
            entry_point="dadp_bench.envs.single:DomainEnv",
            vector_entry_point="dadp_bench.envs.vector:DomainVectorEnv",
            max_episode_steps=horizon,
            kwargs={"task": task, "split": split},
        )


def _instance(kind: Any) -> Task:
    from dadp_bench.core.task import Task

    kind = type(kind) if isinstance(kind, Task) else kind
    if not (isinstance(kind, type) and issubclass(kind, Task)):
        raise InputError("A task is a subclass of dadp_bench.MujocoTask or dadp_bench.ArrayTask.")
    if missing := sorted(kind.__abstractmethods__):
        raise InputError(f"{kind.__name__} must define {' and '.join(missing)}.")
    return kind.instance()


def _load(point: EntryPoint) -> Task:
    try:
        task = _instance(point.load())
        if task.name != point.name:
            raise InputError(f"Its `name` is {task.name}. Give the entry point the same one.")
    except Exception as error:  # A stranger's code may raise anything.
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(
            f"The task {point.name} ({point.value}) cannot be used: {cause}"
        ) from error
    return task
