"""QuadrupedRewired: every motor has a hidden sign, and each leg's three cables are shuffled."""

from typing import Any

import numpy as np

from dadp_bench.tasks.quadruped import EXTRAP, LEG, MOTORS, Quadruped, shuffled


class QuadrupedRewired(Quadruped):
    name = "QuadrupedRewired"

    def faults(self, rng: np.random.Generator, split: str, index: int) -> dict[int, dict[str, Any]]:
        signs = np.where(rng.random(MOTORS) < 0.5, -1.0, 1.0).tolist()
        sources = [first + at for first in range(0, MOTORS, LEG) for at in shuffled(rng, LEG)]
        if split == EXTRAP:  # Two cables of different legs also change places.
            one, *others = shuffled(rng, MOTORS)
            other = next(motor for motor in others if motor // LEG != one // LEG)
            sources[one], sources[other] = sources[other], sources[one]
        wiring = {f"motor{at + 1}": sign for at, sign in enumerate(signs)}
        return {0: wiring | {f"cable{at + 1}": source + 1 for at, source in enumerate(sources)}}
