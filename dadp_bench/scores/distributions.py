"""The two distributions that intervals need. SciPy would add 140 MB to the default install."""

import math
from statistics import NormalDist

import numpy as np

normal_cdf = np.vectorize(NormalDist().cdf, otypes=[float])
STEPS = 2048


def t_quantile(freedom: float, level: float) -> float:
    """The t that this share of Student's distribution lies within, either side of 0.

    With t = √freedom tan θ, the density of θ is proportional to cos θ to the power freedom - 1.
    """
    edges = np.linspace(0, min(math.pi / 2, 12 / math.sqrt(freedom)), STEPS + 1)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(level * mass[-1], mass, edges[1:]))
