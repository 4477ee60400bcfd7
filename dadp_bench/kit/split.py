"""Holding out whole episodes, since neighbouring steps are all but copies of each other."""

from dataclasses import replace

import numpy as np

from dadp_bench.datasets.load import FlatDataset
from dadp_bench.plumbing.errors import InputError

PER_STEP = (
    "observations",
    "actions",
    "rewards",
    "terminations",
    "truncations",
    "domains",
    "expert_actions",
)


def split_episodes(
    data: FlatDataset, held_out: float = 0.1, seed: int = 0
) -> tuple[FlatDataset, FlatDataset]:
    """Training and held-out episodes. Each body with two episodes or more is in both."""
    if not 0 < held_out < 1:
        raise InputError(f"held_out is a share between 0 and 1, such as 0.1, not {held_out}.")
    rng, bodies = np.random.default_rng(seed), data.domains[data.boundaries[:-1]]
    held = np.zeros(len(bodies), bool)
    for body in np.unique(bodies):
        own = rng.permutation(np.flatnonzero(bodies == body))
        held[own[: min(max(round(held_out * len(own)), 1), len(own) - 1)]] = True
    if not held.any():
        raise InputError(f"No body of {data.id} has a second episode to hold out. Use more data.")
    return _episodes(data, ~held), _episodes(data, held)


def _episodes(data: FlatDataset, kept: np.ndarray) -> FlatDataset:
    lengths = np.diff(data.boundaries)
    steps = kept.repeat(lengths)
    columns = {name: getattr(data, name) for name in PER_STEP}
    return replace(
        data,
        boundaries=np.append(0, lengths[kept].cumsum()),
        final_observations=data.final_observations[kept],
        **{name: column[steps] for name, column in columns.items() if column is not None},
    )
