"""A small ReLU network with its gradients and Adam, in NumPy.

At these sizes autograd's bookkeeping costs two thirds as much as the matrix products, and expert
training is the project's largest expense. The tests compare the gradients with autograd's.
"""

from itertools import pairwise

import numpy as np

Layers = list[tuple[np.ndarray, np.ndarray]]


class Network:
    """Linear layers of `sizes` with ReLUs between them. `weights` holds all of them, flat."""

    def __init__(self, sizes: tuple[int, ...], rng: np.random.Generator) -> None:
        self._sizes = sizes
        count = sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))
        self.weights, self.gradient = np.zeros((2, count), np.float32)
        self.layers, self._layer_gradients = self._split(self.weights), self._split(self.gradient)
        for matrix, bias in self.layers:
            bound = len(matrix) ** -0.5
            matrix[:] = rng.uniform(-bound, bound, matrix.shape)
            bias[:] = rng.uniform(-bound, bound, bias.shape)
        self._inputs: list[np.ndarray] = []

    def _split(self, flat: np.ndarray) -> Layers:
        layers, start = [], 0
        for inputs, outputs in pairwise(self._sizes):
            block = flat[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
            layers.append((block[:-1], block[-1]))
            start += block.size
        return layers

    def __call__(self, x: np.ndarray) -> np.ndarray:
        self._inputs = []
        for matrix, bias in self.layers:
            if self._inputs:
                np.maximum(x, np.zeros(len(matrix), np.float32), out=x)
            self._inputs.append(x)
            x = x @ matrix
            x += bias
        return x

    def backward(self, slope: np.ndarray, *, to_input: bool = False) -> np.ndarray:
        """Carry the loss's slope at the last call's output back.

        Fills and returns `gradient` or, with `to_input`, returns the slope at the input instead.
        """
        for depth in reversed(range(len(self.layers))):
            x, matrix = self._inputs[depth], self.layers[depth][0]
            if not to_input:
                np.matmul(x.T, slope, out=self._layer_gradients[depth][0])
                np.matmul(np.ones(len(x), np.float32), slope, out=self._layer_gradients[depth][1])
            if depth or to_input:
                slope = np.dot(slope, matrix.T)
            if depth:
                slope *= x > 0
        return slope if to_input else self.gradient

    def follow(self, leader: Network, rate: float) -> None:
        """One step of a running average of the leader's weights."""
        self.weights += np.float32(rate) * (leader.weights - self.weights)


class Adam:
    """Adam (Kingma and Ba, 2015) on one flat array, changed in place."""

    def __init__(self, weights: np.ndarray) -> None:
        self._weights = weights
        self.moments = np.zeros((2, len(weights)), np.float32)
        self.steps = np.zeros(1, np.int64)

    def descend(self, gradient: np.ndarray, rate: float) -> None:
        self.steps += 1
        steps, (mean, square) = int(self.steps[0]), self.moments
        mean *= 0.9
        mean += 0.1 * gradient
        square *= 0.999
        square += 0.001 * gradient * gradient
        if steps % 100 == 0:  # A dead unit's moments would decay into slow subnormal numbers.
            self.moments[abs(self.moments) < 1e-25] = 0
        size = rate * (1 - 0.999**steps) ** 0.5 / (1 - 0.9**steps)
        self._weights -= size * mean / (np.sqrt(square) + 1e-8)
