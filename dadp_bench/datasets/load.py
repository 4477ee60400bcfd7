"""A dataset as flat NumPy arrays, for a training loop in any framework."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import minari
import numpy as np
from gymnasium.spaces import Box

from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.catalog import checked_id, defined_plan
from dadp_bench.datasets.origin import Origin, checked_origin
from dadp_bench.datasets.store import condition, damaged, open_dataset
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.agent import TaskInfo, task_info


@dataclass(frozen=True)
class FlatDataset:
    """N steps of E episodes. Episode `e` is rows `boundaries[e]` to `boundaries[e + 1]`."""

    id: str
    observations: np.ndarray  # (N, S) float32, before each action
    actions: np.ndarray  # (N, A) float32
    rewards: np.ndarray  # (N,) float32
    terminations: np.ndarray  # (N,) bool
    truncations: np.ndarray  # (N,) bool
    domains: np.ndarray  # (N,) int64
    boundaries: np.ndarray  # (E + 1,) int64
    final_observations: np.ndarray  # (E, S) float32, after each episode's last action
    expert_actions: np.ndarray | None  # (N, A) float32, if the dataset has them
    domain_parameters: list[dict[str, float]] | None
    """By domain index, if dadp-bench built the dataset and no body has ranges or changes."""
    action_space: Box | None = None
    has_mistakes: bool = False
    """Whether the driver errs on purpose, so that `expert_actions` are the ones to imitate."""

    @cached_property
    def next_observations(self) -> np.ndarray:
        """(N, S). Made on first use, since it is as large as `observations`."""
        following = np.roll(self.observations, -1, axis=0)
        following[self.boundaries[1:] - 1] = self.final_observations
        return following


def load_dataset(
    id: str,
    domains: Iterable[int] | None = None,
    *,
    task: str | TaskInfo | None = None,
    progress: bool = True,
) -> FlatDataset:
    """Read a Minari dataset that has `infos["domain"]`. One of ours is built if it is missing.

    A dataset that dadp-bench built is refused if it has changed since, or is for another simulator.

    Args:
        id: Such as "dadp/walker2d/expert-v0".
        domains: The domain indices to keep. By default, all.
        task: If given, the data must be of this task.
        progress: Whether to show progress bars.
    """
    id = checked_id(id)
    if (plan := defined_plan(id)) and condition(id) == "absent":
        build_dataset(plan, progress=progress)
    dataset = open_dataset(id)
    origin = checked_origin(id, dataset.storage.metadata)
    observation_size, action_size = _sizes(id, dataset, origin, task)
    wanted = None if domains is None else set(domains)
    # Pages that a filter leaves untouched never become resident.
    shapes: dict[str, tuple[Any, ...]] = {
        "observations": (np.float32, observation_size),
        "actions": (np.float32, action_size),
        "rewards": (np.float32,),
        "terminations": (bool,),
        "truncations": (bool,),
        "domains": (np.int64,),
        "expert_actions": (np.float32, action_size),
    }
    columns = {
        name: np.empty((dataset.total_steps, *width), dtype)
        for name, (dtype, *width) in shapes.items()
    }
    boundaries, finals, present, labelled = [0], [], set(), True
    for episode in read_episodes(id, dataset, progress):
        domain = domain_of(id, episode)
        if domain < 0 and origin.unlisted_bodies_differ:
            raise InputError(
                f"In {id}, different bodies share the label {domain}. Collect it again from "
                "gym.make(id, domains=[...]), which numbers them."
            )
        present.add(domain)
        if (wanted is not None and domain not in wanted) or not len(episode):
            continue
        labelled = labelled and "expert_action" in episode.infos
        rows = slice(boundaries[-1], boundaries[-1] + len(episode))
        try:
            columns["observations"][rows] = episode.observations[:-1]
            for name in ("actions", "rewards", "terminations", "truncations"):
                columns[name][rows] = getattr(episode, name)
            if labelled:
                columns["expert_actions"][rows] = episode.infos["expert_action"][: len(episode)]
        except ValueError:
            raise damaged(id, f"the arrays of episode {episode.id} do not fit together") from None
        columns["domains"][rows] = domain
        boundaries.append(rows.stop)
        finals.append(episode.observations[-1].astype(np.float32))
    if not finals or not (wanted or set()) <= present:
        asked = "" if wanted is None else f" for the domains {sorted(wanted - present, key=str)}"
        raise InputError(f"{id} has no steps{asked}. Its domains are {sorted(present)}.")

    if boundaries[-1] != dataset.total_steps and wanted is None:
        raise damaged(id, "it has fewer steps than its metadata says")
    kept = {name: column[: boundaries[-1]] for name, column in columns.items()}
    expert_actions = kept.pop("expert_actions")
    return FlatDataset(
        id=id,
        boundaries=np.array(boundaries),
        final_observations=np.stack(finals),
        expert_actions=expert_actions if labelled else None,
        domain_parameters=origin.bodies,
        action_space=dataset.action_space,
        has_mistakes=origin.has_mistakes and labelled,
        **kept,
    )


def read_episodes(
    name: str, dataset: minari.MinariDataset, progress: bool
) -> Iterator[minari.EpisodeData]:
    with progress_bar(dataset.total_episodes, "reading", "episode", show=progress) as bar:
        try:
            for episode in dataset.iterate_episodes():
                yield episode
                bar.update()
        except (OSError, KeyError, RuntimeError) as error:  # h5py's ways to report a broken file.
            raise damaged(name, f"its data file is cut or unreadable: {error}") from None


def domain_of(name: str, episode: minari.EpisodeData) -> int:
    labels = np.ravel((episode.infos or {}).get("domain", []))
    if not len(labels):
        raise InputError(
            f'Episode {episode.id} of {name} has no infos["domain"]. Record the index of the body '
            "there at each step; with Minari's DataCollector, pass record_infos=True."
        )
    if labels.dtype.kind not in "iuf" or (labels != np.trunc(labels[0])).any():
        raise InputError(
            f'In episode {episode.id} of {name}, infos["domain"] must be one whole number.'
        )
    return int(labels[0])


def flat_sizes(name: str, dataset: minari.MinariDataset) -> tuple[int, int]:
    """Of an observation and of an action."""
    spaces = dataset.observation_space, dataset.action_space
    if not all(isinstance(space, Box) and len(space.shape) == 1 for space in spaces):
        raise InputError(f"{name} must have flat Box spaces for observations and actions.")
    return spaces[0].shape[0], spaces[1].shape[0]


def _sizes(
    name: str, dataset: minari.MinariDataset, origin: Origin, task: str | TaskInfo | None
) -> tuple[int, int]:
    sizes, actions = flat_sizes(name, dataset), dataset.action_space
    if task is None:
        return sizes
    info, remedy = task_info(task), "Choose a dataset of this task, or leave the task out."
    needed = info.observation_space.shape[0], info.action_space.shape[0]
    if origin.task not in (None, info.name):
        raise InputError(f"{name} was recorded on {origin.task}, not on {info.name}. {remedy}")
    if sizes != needed:
        raise InputError(
            f"{name} has {sizes[0]} observations and {sizes[1]} actions, but {info.name} "
            f"has {needed[0]} and {needed[1]}. {remedy}"
        )
    if not ((actions.low == -1) & (actions.high == 1)).all():
        raise InputError(f"{name}'s actions are not in {info.name}'s range of [-1, 1]. {remedy}")
    return sizes
