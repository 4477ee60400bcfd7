"""From a Minari dataset's episodes to flat arrays, with an error in words for what does not fit."""

from collections.abc import Collection, Iterator
from typing import Any

import minari
import numpy as np
from gymnasium.spaces import Box
from minari.dataset.minari_storage import MinariStorage

from dadp_bench.datasets.store import damaged
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.progress import progress_bar

DOMAIN_KEY = "domain"
STEP_COLUMNS = "actions", "rewards", "terminations", "truncations"
COARSEST = 0.05
"""Of a column's spread: the most that rounding it to float32 may change a value."""


def read_episodes(
    name: str, dataset: MinariStorage, progress: bool
) -> Iterator[minari.EpisodeData]:
    with progress_bar(dataset.total_episodes, "reading", "episode", show=progress) as bar:
        try:
            for episode in _stored_episodes(dataset):
                yield minari.EpisodeData(**episode)
                bar.update()
        # The ways in which h5py and pyarrow report a broken file.
        except (OSError, KeyError, RuntimeError, ValueError, AssertionError) as error:
            raise damaged(name, f"its data file is cut or unreadable: {error}") from None


def _stored_episodes(dataset: MinariStorage) -> Iterator[dict[str, Any]]:
    numbers = range(dataset.total_episodes)
    if dataset.FORMAT == "hdf5":
        yield from dataset.get_episodes(numbers)
        return
    # Minari's own reader fails on an info with one number per step, such as a body's label.
    import pyarrow.dataset

    for number in numbers:
        folder, skipped = dataset.data_path / str(number), ["_", ".", "metadata.json"]
        files = pyarrow.dataset.dataset(folder, format=dataset.FORMAT, ignore_prefixes=skipped)
        table = files.to_table().flatten()
        columns = {name: np.stack(table[name].to_numpy()) for name in table.column_names}
        infos = [name for name in columns if name.startswith("infos.")]
        episode = {
            "id": number,
            "infos": {name.removeprefix("infos."): columns.pop(name) for name in infos},
        }
        episode["observations"] = columns.pop("observations")
        # The others are padded to the length of the observations.
        yield episode | {name: columns[name][:-1] for name in STEP_COLUMNS}


def domain_of(name: str, episode: minari.EpisodeData, key: str = DOMAIN_KEY) -> int:
    infos = episode.infos or {}
    labels = np.ravel(infos.get(key, []))
    if not len(labels):
        remedy = (
            f"If one of its keys ({', '.join(map(str, infos))[:300]}) labels the body, name it "
            "with `domain_key` or --domain-key"
            if infos
            else "Record the index of the body there at each step; with Minari's DataCollector, "
            "pass record_infos=True"
        )
        raise InputError(f'Episode {episode.id} of {name} has no infos["{key}"]. {remedy}.')
    is_whole = labels.dtype.kind in "biuf" and abs(float(labels[0])) < 2**62
    if not is_whole or (labels != int(labels[0])).any():
        raise InputError(
            f'In episode {episode.id} of {name}, infos["{key}"] must be one whole number.'
        )
    return int(labels[0])


def flat_sizes(name: str, dataset: MinariStorage) -> tuple[int, int]:
    """Of an observation and of an action."""
    spaces = dataset.observation_space, dataset.action_space
    if not all(isinstance(space, Box) and len(space.shape) == 1 for space in spaces):
        raise InputError(f"{name} must have flat Box spaces for observations and actions.")
    return spaces[0].shape[0], spaces[1].shape[0]


def read_columns(
    name: str, dataset: MinariStorage, key: str, wanted: Collection[int] | None, progress: bool
) -> tuple[dict[str, np.ndarray], set[int]]:
    """The arrays of a `FlatDataset` of the `wanted` bodies, and the labels of all bodies."""
    observation_size, action_size = flat_sizes(name, dataset)
    shapes: dict[str, tuple[Any, ...]] = {
        "observations": (np.float32, observation_size),
        "actions": (np.float32, action_size),
        "rewards": (np.float32,),
        "terminations": (bool,),
        "truncations": (bool,),
        "domains": (np.int64,),
        "expert_actions": (np.float32, action_size),
    }
    # Pages that a filter leaves untouched never become resident.
    columns = {
        column: np.empty((dataset.total_steps, *width), dtype)
        for column, (dtype, *width) in shapes.items()
    }
    boundaries, finals, present = [0], [], set()
    rounding = _Rounding(observation_size)
    for episode in read_episodes(name, dataset, progress):
        present.add(domain := domain_of(name, episode, key))
        if (wanted is not None and domain not in wanted) or not len(episode):
            continue
        if "expert_action" not in episode.infos:
            columns.pop("expert_actions", None)
        rows = slice(boundaries[-1], boundaries[-1] + len(episode))
        if rows.stop > dataset.total_steps:
            raise damaged(name, "it has more steps than its metadata says")
        observations = _fitted(name, episode, "observations", (len(episode) + 1, observation_size))
        rounding.add(observations)
        columns["observations"][rows], columns["domains"][rows] = observations[:-1], domain
        for column in columns.keys() - {"observations", "domains"}:
            columns[column][rows] = _fitted(name, episode, column, columns[column][rows].shape)
        boundaries.append(rows.stop)
        finals.append(observations[-1])
    if boundaries[-1] != dataset.total_steps and wanted is None:
        raise damaged(name, "it has fewer steps than its metadata says")
    rounding.check(name)
    kept = {column: values[: boundaries[-1]] for column, values in columns.items()}
    ends = np.array(finals, np.float32).reshape(-1, observation_size)
    return kept | {"boundaries": np.array(boundaries), "final_observations": ends}, present


def _fitted(
    name: str, episode: minari.EpisodeData, column: str, shape: tuple[int, ...]
) -> np.ndarray:
    """An episode's array in `shape`, from which it may differ by axes of length 1."""
    if column == "expert_actions":  # Like all infos, it may have a row for the last observation.
        values = np.asarray(episode.infos["expert_action"])[: len(episode)]
    else:
        values = np.asarray(getattr(episode, column))
    if len(values) != shape[0] or values.size != np.prod(shape):
        raise damaged(
            name,
            f"the {column} of episode {episode.id} have the shape {values.shape}, where its "
            f"{len(episode)} steps need {shape}",
        )
    return values.reshape(shape)


class _Rounding:
    """Notices a column that float32, which all agents are given, cannot resolve."""

    def __init__(self, size: int) -> None:
        self._error = np.zeros(size)
        self._low, self._high = np.full(size, np.inf), np.full(size, -np.inf)

    def add(self, observations: np.ndarray) -> None:
        if observations.dtype != np.float32 and np.isfinite(observations).all():
            error = abs(observations - observations.astype(np.float32)).max(axis=0)
            self._error = np.maximum(self._error, error)
            self._low = np.minimum(self._low, observations.min(axis=0))
            self._high = np.maximum(self._high, observations.max(axis=0))

    def check(self, name: str) -> None:
        spread = self._high - self._low
        varies = spread > 1e-12 * abs(self._high)  # By more than float64's own rounding.
        for column in np.flatnonzero(varies & (self._error > COARSEST * spread)):
            raise InputError(
                f"Column {column} of {name}'s observations varies by {spread[column]:.3g} around "
                f"{self._high[column]:.3g}, which float32 cannot resolve. Subtract that offset."
            )
