"""How much of the body a representation holds (the paper's Table 2)."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

from dadp_bench.analysis.contexts import Contexts, varied_parameters
from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import InputError


class Probe(NamedTuple):
    accuracy: float
    """Percent of contexts whose body a linear classifier names."""
    chance: float
    reconstruction: float
    """A two-layer network's squared error on the standardised log parameters. A guess gets 1."""


def probe(task: Task, contexts: Contexts, codes: np.ndarray, seed: int = 0) -> Probe:
    """Fit on the even episodes, and measure on the odd ones."""
    parameters, domains, fitted = (
        varied_parameters(task),
        contexts.domains,
        contexts.episodes % 2 == 0,
    )
    if any(len(set(domains[half])) < len(parameters) for half in (fitted, ~fitted)):
        raise InputError("Some bodies fall before a context is full. Raise --episodes.")
    codes = StandardScaler().fit(codes[fitted]).transform(codes)
    classifier = LogisticRegression(alpha=0.01, max_iter=1000)
    regressor = MLPRegressor(
        hidden_layer_sizes=(128,), learning_rate_init=3e-3, max_iter=100, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # Fixed budgets.
        classifier.fit(codes[fitted], domains[fitted])
        regressor.fit(codes[fitted], parameters[domains[fitted]].squeeze())
    truth = parameters[domains[~fitted]]
    error = np.square(regressor.predict(codes[~fitted]).reshape(truth.shape) - truth).mean()
    accuracy = classifier.score(codes[~fitted], domains[~fitted])
    return Probe(100 * float(accuracy), 100 / len(parameters), float(error))
