"""Which windows a batch holds."""

import numpy as np

from dadp_agents.common.windows import Windows

OPENING_STEPS = 100


class Sampler:
    """Draws anchors uniformly, except for a share that comes from the openings of episodes.

    An episode settles into its gait once, so the steps that get it there are rare in the data, and
    they are where a learned policy falls most.
    """

    def __init__(self, windows: Windows, anchors: np.ndarray) -> None:
        self.anchors = anchors
        self._openings = np.flatnonzero(windows.step_of(anchors) < OPENING_STEPS)

    def places(self, size: int, rng: np.random.Generator, opening_share: float = 0) -> np.ndarray:
        """Indices into `anchors`."""
        places, count = rng.integers(len(self.anchors), size=size), int(opening_share * size)
        places[:count] = self._openings[rng.integers(len(self._openings), size=count)]
        return places

    def draw(self, size: int, rng: np.random.Generator, opening_share: float = 0) -> np.ndarray:
        return self.anchors[self.places(size, rng, opening_share)]
