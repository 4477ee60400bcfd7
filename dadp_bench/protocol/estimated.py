"""References for any body: exact where the task knows them, and else from the measured bodies.

The estimate is the mean of a Gaussian process over the bodies' features. One is fitted to the
random return, and one to the logarithm of the expert's lead, which so stays positive. Where the
features explain nothing, it comes to the mean of the measured bodies.
"""

import functools
from itertools import product

import numpy as np

from dadp_bench.core.domain import Domain
from dadp_bench.core.parameter import features
from dadp_bench.core.references import Bounds
from dadp_bench.core.task import Task

LENGTHS = 0.5, 1.0, 2.0, 4.0
"""Candidates, as multiples of the usual distance between two bodies."""
NOISES = 1e-4, 1e-3, 1e-2, 0.1, 0.3, 1.0, 3.0, 100.0
"""Candidates for the variance that the features leave open, over that which they explain."""
MOST_MEASURED = 500
"""A fit's cost is cubic in the bodies."""


class _Process:
    def __init__(self, places: np.ndarray, values: np.ndarray) -> None:
        """From features (N, P) and values (N,), with the length and noise that are most likely."""
        self._places, self._mean, self._values = places, values.mean(), values
        centred, count = values - self._mean, len(values)

        def covariance(choice: tuple[float, float]) -> np.ndarray:
            return self._kernel(places, choice[0]) + choice[1] * np.eye(count)

        def surprise(choice: tuple[float, float]) -> float:
            matrix = covariance(choice)
            fit = centred @ np.linalg.solve(matrix, centred)
            return count * np.log(fit + 1e-300) + np.linalg.slogdet(matrix)[1]

        best = min(product(LENGTHS, NOISES), key=surprise)
        self._length, self._precision = best[0], np.linalg.inv(covariance(best))
        self._weights = self._precision @ centred

    def _kernel(self, places: np.ndarray, length: float) -> np.ndarray:
        """Matérn 3/2, which allows the kink of a distance to a goal."""
        gaps = np.sqrt(3 * np.square(places[:, None] - self._places).mean(axis=2)) / length
        return (1 + gaps) * np.exp(-gaps)

    def at(self, places: np.ndarray) -> np.ndarray:
        return self._mean + self._kernel(places, self._length) @ self._weights

    def left_out(self) -> np.ndarray:
        """Each measured body's estimate from all the others."""
        return self._values - self._weights / self._precision.diagonal()


class _Estimator:
    def __init__(self, task: Task) -> None:
        measured = list({body.values: body for body in task.scored}.values())[:MOST_MEASURED]
        self._parameters = task.parameters
        places = features(task.parameters, [body.parameters for body in measured])
        self._scale = places.std(axis=0) + 1e-12
        self.random, expert = np.array([task.reference(body)[:2] for body in measured]).T
        self.lead = expert - self.random
        self.fits = [_Process(places / self._scale, y) for y in (self.random, np.log(self.lead))]

    def bounds(self, domain: Domain) -> Bounds:
        place = features(self._parameters, [domain.parameters]) / self._scale
        random, log_lead = (float(fit.at(place)[0]) for fit in self.fits)
        return Bounds(float(f"{random:.7g}"), float(f"{random + np.exp(log_lead):.7g}"))


_estimator = functools.cache(_Estimator)


def bounds_of(domain: Domain) -> Bounds:
    task = domain.task
    known = task.lender() or next((one for one in task.scored if one.values == domain.values), None)
    return known.task.reference(known).bounds if known else _estimator(task).bounds(domain)


def left_out_errors(task: Task) -> np.ndarray:
    """For each measured body, by how many points its expert misses 100 on the others' estimate."""
    estimator = _estimator(task)
    random, log_lead = (fit.left_out() for fit in estimator.fits)
    return 100 * (estimator.random + estimator.lead - random) / np.exp(log_lead) - 100
