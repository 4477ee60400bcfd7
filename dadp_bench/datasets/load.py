"""`load_dataset`: a dataset's arrays, if it is what it says and fits the task."""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from minari.dataset.minari_storage import MinariStorage

from dadp_bench.core.registry import get_task, task_names
from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.cache import Cache
from dadp_bench.datasets.catalog import checked_id, defined_plan
from dadp_bench.datasets.flat import FlatDataset, select_episodes
from dadp_bench.datasets.origin import Origin, checked_origin
from dadp_bench.datasets.provenance import METADATA_KEY, provenance_of
from dadp_bench.datasets.read import DOMAIN_KEY, domain_of, flat_sizes, read_columns, read_episodes
from dadp_bench.datasets.replay import EpisodeChecker
from dadp_bench.datasets.store import condition, damaged, open_dataset
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.agent import TaskInfo, task_info

REPLAYED_EPISODES = 3


def load_dataset(
    id: str,
    domains: Iterable[int] | None = None,
    *,
    task: str | TaskInfo | None = None,
    domain_key: str = DOMAIN_KEY,
    progress: bool = True,
) -> FlatDataset:
    """Read a Minari dataset whose `infos` label the bodies. One of ours is built if it is missing.

    A dataset that dadp-bench built is refused if it has changed since, or is for another simulator.

    Args:
        id: Such as "dadp/walker2d/expert-v0".
        domains: The domain indices to keep. By default, all.
        task: If given, the data must be of this task as it is now.
        domain_key: The key of `infos` that labels the body.
        progress: Whether to show progress bars.
    """
    id = checked_id(id)
    if (plan := defined_plan(id)) and condition(id) == "absent":
        build_dataset(plan, progress=progress)
    dataset, cache = open_dataset(id), Cache(id, domain_key)
    arrays = cache.read()
    origin = checked_origin(id, dataset.metadata, unaltered=arrays is not None)
    if task is not None:
        _check_task(id, dataset, origin, task_info(task))
    wanted = None if domains is None else set(domains)
    if arrays is None:
        arrays, present = read_columns(id, dataset, domain_key, wanted, progress)
        if wanted is None:
            cache.write(arrays)
    else:
        present = set(arrays["domains"][arrays["boundaries"][:-1]].tolist())
    _check_labels(id, origin, present, wanted, len(arrays["actions"]))
    expert_actions = arrays.pop("expert_actions", None)
    data = FlatDataset(
        id=id,
        expert_actions=expert_actions,
        domain_parameters=origin.bodies if domain_key == DOMAIN_KEY else None,
        action_space=dataset.action_space,
        has_mistakes=origin.has_mistakes and expert_actions is not None,
        **arrays,
    )
    if origin.table and origin.task in task_names():
        _check_horizon(data, get_task(str(origin.task)).horizon)
    kept = np.isin(data.domains[data.boundaries[:-1]], list(wanted or present))
    return data if kept.all() else select_episodes(data, kept)


def _check_labels(
    name: str, origin: Origin, present: set[int], wanted: set[int] | None, steps: int
) -> None:
    if origin.unlisted_bodies_differ and min(present, default=0) < 0:
        raise InputError(
            f"In {name}, different bodies share the label {min(present)}. Collect it again from "
            "gym.make(id, domains=[...]), which numbers them."
        )
    if not steps or wanted == set() or not (wanted or set()) <= present:
        asked = "" if wanted is None else f" for the domains {sorted(wanted - present, key=str)}"
        raise InputError(f"{name} has no steps{asked}. Its domains are {sorted(present)}.")


def _check_horizon(data: FlatDataset, horizon: int) -> None:
    lengths = np.diff(data.boundaries)
    if (data.truncations[data.boundaries[1:] - 1] != (lengths == horizon)).any():
        raise damaged(data.id, f"its task's horizon is now {horizon} steps", "out of date")


def _check_task(name: str, dataset: MinariStorage, origin: Origin, task: TaskInfo) -> None:
    sizes, actions = flat_sizes(name, dataset), dataset.action_space
    needed = task.observation_space.shape[0], task.action_space.shape[0]
    remedy = "Choose a dataset of this task, or leave the task out."
    if origin.task not in (None, task.name):
        raise InputError(f"{name} was recorded on {origin.task}, not on {task.name}. {remedy}")
    if sizes != needed:
        raise InputError(
            f"{name} has {sizes[0]} observations and {sizes[1]} actions, but {task.name} "
            f"has {needed[0]} and {needed[1]}. {remedy}"
        )
    if not ((actions.low == -1) & (actions.high == 1)).all():
        raise InputError(f"{name}'s actions are not in {task.name}'s range of [-1, 1]. {remedy}")
    if METADATA_KEY in dataset.metadata and task.name in task_names():
        _check_replay(name, dataset, task.name)


def _check_replay(name: str, dataset: MinariStorage, task: str) -> None:
    """A task's code, model and experts can all be edited with no change to its `task.yaml`."""
    checker = EpisodeChecker(provenance_of(name, dataset.metadata), get_task(task))
    episodes = islice(read_episodes(name, dataset, progress=False), REPLAYED_EPISODES)
    # The seed gives what the episode drew: values from ranges, sensor noise and pushes.
    details = dataset.get_episode_metadata(range(min(REPLAYED_EPISODES, dataset.total_episodes)))
    faults = [
        checker.fault(episode, domain_of(name, episode), own.get("seed"))
        for own, episode in zip(list(details), episodes, strict=False)
    ]
    if faults and all(faults):  # One episode may fail through rounding alone.
        raise damaged(name, f"on {task} as it is now, {faults[0]}", "out of date")
