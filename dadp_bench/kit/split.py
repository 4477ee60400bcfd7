"""Holding out whole episodes, since neighbouring steps are all but copies of each other."""

import numpy as np

from dadp_bench.datasets.flat import FlatDataset, select_episodes
from dadp_bench.plumbing.errors import InputError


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
    return select_episodes(data, ~held), select_episodes(data, held)
