"""QuadrupedDamaged: early in each episode, a motor goes limp, locks or reverses."""

from collections.abc import Callable
from typing import Any

import numpy as np

from dadp_bench.core.domain import UNLISTED
from dadp_bench.tasks.quadruped import EXTRAP, LEG, MOTORS, Quadruped, shuffled

EARLIEST, LATEST = 20, 80
"""Steps. By the first, the robot is up to speed."""
Damage = Callable[[np.random.Generator], dict[str, Any]]


def _one_motor(shift: str, value: float) -> Damage:
    return lambda rng: {f"{shift}{shuffled(rng, MOTORS)[0] + 1}": value}


def _motors_of_a_leg(rng: np.random.Generator) -> list[int]:
    """Their numbers, in a random order."""
    first = LEG * shuffled(rng, MOTORS // LEG)[0] + 1
    return [first + joint for joint in shuffled(rng, LEG)]


def _two_limp(rng: np.random.Generator) -> dict[str, Any]:
    return {f"motor{at + 1}": 0.0 for at in sorted(shuffled(rng, MOTORS)[:2])}


def _limp_leg(rng: np.random.Generator) -> dict[str, Any]:
    return {f"motor{number}": 0.0 for number in sorted(_motors_of_a_leg(rng))}


def _swapped_cables(rng: np.random.Generator) -> dict[str, Any]:
    first, second = sorted(_motors_of_a_leg(rng)[:2])
    return {f"cable{first}": second, f"cable{second}": first}


USUAL: dict[str, Damage] = {
    "one limp": _one_motor("motor", 0.0),
    "one locked": _one_motor("locked", 1),
    "one reversed": _one_motor("motor", -1.0),
}
UNSEEN: dict[str, Damage] = {
    "two limp": _two_limp,
    "a leg limp": _limp_leg,
    "two cables swapped": _swapped_cables,
}


def kinds_in(split: str) -> dict[str, Damage]:
    """A split's bodies take these in turn."""
    return UNSEEN if split == EXTRAP else USUAL


class QuadrupedDamaged(Quadruped):
    name = "QuadrupedDamaged"

    def faults(self, rng: np.random.Generator, split: str, index: int) -> dict[int, dict[str, Any]]:
        kinds = list(kinds_in(split).values())
        turn = shuffled(rng, len(kinds))[0] if index == UNLISTED else index % len(kinds)
        step, damage = EARLIEST + int(rng.random() * (LATEST - EARLIEST + 1)), kinds[turn](rng)
        return {0: {name: self.known[name].nominal for name in damage}, step: damage}
