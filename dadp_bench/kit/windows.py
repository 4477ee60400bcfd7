"""Training data as windows of consecutive (observation, action) rows."""

import hashlib
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dadp_bench.datasets.flat import ARRAYS, FlatDataset
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.agent import TaskInfo

STATISTICS_ROWS = 500_000
FLOAT32_STEP = float(np.finfo(np.float32).eps)


class Scaling(NamedTuple):
    """The statistics that standardise observations, whatever their units."""

    mean: np.ndarray  # (S,) of observations
    scale: np.ndarray  # (S,) of observations
    change_scale: np.ndarray  # (S,) of a standardised observation's change in one step

    @classmethod
    def of(cls, data: FlatDataset) -> Scaling:
        rng = np.random.default_rng(0)
        picks = rng.integers(len(data.observations), size=STATISTICS_ROWS)
        sample = data.observations[picks].astype(np.float64)
        inner = picks[~np.isin(picks + 1, data.boundaries)]
        return cls.of_steps(sample, data.observations[inner + 1] - data.observations[inner])

    @classmethod
    def of_steps(cls, observations: np.ndarray, changes: np.ndarray) -> Scaling:
        """From observations (N, S), and what some of them changed by in one step (M, S)."""
        observations = np.asarray(observations, np.float64)
        mean, spread = observations.mean(axis=0), observations.std(axis=0)
        # A column that only rounding moves is constant. Its own size then keeps it near 0.
        is_constant = spread <= FLOAT32_STEP * abs(mean) + np.finfo(np.float32).tiny
        scale = np.where(is_constant, np.maximum(abs(mean), 1), spread)
        values = mean, scale, np.maximum((changes / scale).std(axis=0), 1e-2)
        return cls(*(value.astype(np.float32) for value in values))


def with_last_rewards(data: FlatDataset) -> FlatDataset:
    """Each observation ends with the reward that came with it, which is 0 at an episode's start."""
    last = np.roll(data.rewards, 1)
    last[data.boundaries[:-1]] = 0
    final = data.rewards[data.boundaries[1:] - 1]
    return replace(
        data,
        observations=np.column_stack((data.observations, last)),
        final_observations=np.column_stack((data.final_observations, final)),
    )


def _checksum(data: FlatDataset) -> str:
    digest = hashlib.sha256()
    for name in ARRAYS:
        if (column := getattr(data, name)) is not None:
            digest.update(np.ascontiguousarray(column).data)
    return digest.hexdigest()


class Windows:
    """Every episode as rows of (standardised observation, action), in one array.

    An episode is `history` rows of padding (its first observation, no action), its steps, and its
    last observation. An *anchor* is the row of a step: the present, with the history before it.
    """

    def __init__(
        self,
        data: FlatDataset,
        history: int = 0,
        device: torch.device | str = "cpu",
        clean_actions: bool = False,
        task: TaskInfo | None = None,
        scaling: Scaling | None = None,
    ) -> None:
        """With `clean_actions`, `lesson` gives the expert's actions in place of executed ones.

        For held-out data, give the training data's `scaling`.
        """
        self.history, self.device, self.task = history, torch.device(device), task
        self.lengths = np.diff(data.boundaries)
        if self.lengths.max() < 2:
            raise InputError(f"{data.id} has no episode of two steps or more.")
        for name in ("observations", "final_observations", "actions", "rewards"):
            if not np.isfinite(getattr(data, name)).all():
                raise InputError(f"{data.id} has NaN or infinite {name}. Leave those episodes out.")
        self.scaling = scaling or Scaling.of(data)
        self.domains = data.domains[data.boundaries[:-1]]  # (E,)
        self.fell = data.terminations[data.boundaries[1:] - 1]  # (E,)
        self._domain_parameters, self.gave_parameters = data.domain_parameters, False
        self._checksum = _checksum(data)
        self.firsts = data.boundaries[:-1] + (history + 1) * np.arange(len(self.lengths)) + history
        size = data.observations.shape[1]
        self.row_size = size + data.actions.shape[1]
        self.rows = np.zeros((self.firsts[-1] + self.lengths[-1] + 1, self.row_size), np.float32)
        self.rewards = np.zeros(len(self.rows), np.float32)
        for episode, (first, length) in enumerate(zip(self.firsts, self.lengths, strict=True)):
            steps = slice(data.boundaries[episode], data.boundaries[episode + 1])
            self.rows[first - history : first, :size] = data.observations[steps.start]
            self.rows[first : first + length, :size] = data.observations[steps]
            self.rows[first : first + length, size:] = data.actions[steps]
            self.rewards[first : first + length] = data.rewards[steps]
            self.rows[first + length, :size] = data.final_observations[episode]
        self.rows[:, :size] -= self.scaling.mean
        self.rows[:, :size] /= self.scaling.scale
        self._device_rows = torch.from_numpy(self.rows).to(device).view(-1)
        self._clean_actions = self._expert_actions(data) if clean_actions else None

    @property
    def domain_parameters(self) -> list[dict[str, float]] | None:
        """As in the data. A study that reads them is recorded as having done so."""
        self.gave_parameters = True
        return self._domain_parameters

    def _expert_actions(self, data: FlatDataset) -> np.ndarray:
        if data.expert_actions is None or not np.isfinite(data.expert_actions.sum()):
            raise InputError(
                f'clean_actions needs a finite infos["expert_action"], which {data.id} lacks. '
                "Use noisy or recovery data, or drop the setting."
            )
        actions = np.zeros((len(self.rows), data.actions.shape[1]), np.float32)
        actions[self.anchors(1)] = data.expert_actions
        return actions

    @cached_property
    def returns_to_go(self) -> np.ndarray:
        """For each row, the sum of its episode's rewards from that row on."""
        returns = np.zeros_like(self.rewards)
        for first, length in zip(self.firsts, self.lengths, strict=True):
            rows = slice(first - self.history, first + length)
            returns[rows] = self.rewards[rows][::-1].cumsum(dtype=np.float64)[::-1]
        return returns

    def digest(self) -> str:
        """Tells apart two datasets that were built under one id."""
        return self._checksum

    def anchors(self, steps_needed: int, episodes: np.ndarray | None = None) -> np.ndarray:
        """The anchors from which the episode lasts at least `steps_needed` steps."""
        chosen = np.arange(len(self.lengths)) if episodes is None else episodes
        ranges = [
            np.arange(first, first + length - steps_needed + 1)
            for first, length in zip(self.firsts[chosen], self.lengths[chosen], strict=True)
        ]
        if not any(map(len, ranges)):
            raise InputError(
                f"No episode has the {steps_needed} steps that these settings need. Lower the lag "
                "or the horizon, or use longer episodes."
            )
        return np.concatenate(ranges)

    def episode_of(self, anchors: np.ndarray) -> np.ndarray:
        return self.firsts.searchsorted(anchors, side="right") - 1

    def domain_of(self, anchors: np.ndarray) -> Tensor:
        return self.tensor(self.domains[self.episode_of(anchors)])

    def step_of(self, anchors: np.ndarray) -> np.ndarray:
        """How many steps of its episode precede each anchor."""
        return anchors - self.firsts[self.episode_of(anchors)]

    def tensor(self, array: np.ndarray) -> Tensor:
        """On the device. A GPU's queue of work is not waited for."""
        values = torch.from_numpy(array)
        if self.device.type == "cuda":
            return values.pin_memory().to(self.device, non_blocking=True)
        return values.to(self.device)

    def take(self, anchors: np.ndarray, before: int, after: int) -> Tensor:
        """(B, before + after, row size): `before` rows of history, then `after` from the anchor."""
        flat = self._device_rows.unfold(0, (before + after) * self.row_size, self.row_size)
        return flat[self.tensor(anchors - before)].view(len(anchors), -1, self.row_size)

    def imitated(self, rows: np.ndarray) -> Tensor:
        """(..., A): the actions to imitate at `rows`."""
        if self._clean_actions is None:
            return self.tensor(self.rows[rows, len(self.scaling.mean) :])
        return self.tensor(self._clean_actions[rows])

    def lesson(self, anchors: np.ndarray, before: int, after: int) -> Tensor:
        """As `take`, with the actions to imitate from the anchor on. The history is as it was."""
        windows = self.take(anchors, before, after)
        if self._clean_actions is not None:
            actions = self.imitated(anchors[:, None] + np.arange(after))
            windows[:, before:, -actions.shape[2] :] = actions
        return windows
