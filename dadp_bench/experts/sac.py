"""Soft actor-critic (Haarnoja et al., 2018) for a policy that is told its body's parameters."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dadp_bench.experts.network import Adam, Network

ACTOR_WIDTHS = 128, 128
CRITIC_WIDTHS = 256, 128
TARGET_RATE = 0.02
NUDGE = 0.12
"""In standard deviations of each input, for the smoothness penalty."""
AVERAGE_RATE = 0.01
"""Of the running average of the actor's weights, which is the policy that gets shipped."""


class Sample(NamedTuple):
    action: np.ndarray  # (B, A)
    log_density: np.ndarray  # (B, 1)
    offset: np.ndarray  # (B, A): the noise added before the tanh
    squashed_spread: np.ndarray  # (B, A): log std = 3 * this - 2


class Sac:
    """Networks, optimisers and one update. `bodies` is (domains, parameters), standardised.

    The first `hints` numbers of each observation are for the critics alone.
    """

    def __init__(
        self,
        observation_size: int,
        action_size: int,
        bodies: np.ndarray,
        rng: np.random.Generator,
        hints: int = 0,
    ) -> None:
        inputs, self._hints = observation_size + bodies.shape[1], hints
        self.bodies, self.rng, self._action_size = bodies.astype(np.float32), rng, action_size
        self.mean = np.zeros(observation_size, np.float32)
        self.scale = np.ones(observation_size, np.float32)
        actor_sizes = inputs - hints, *ACTOR_WIDTHS, 2 * action_size
        critic_sizes = inputs + action_size, *CRITIC_WIDTHS, 1
        self.actor, self.average = (Network(actor_sizes, rng) for _ in range(2))
        self.critics = [Network(critic_sizes, rng) for _ in range(2)]
        self.targets = [Network(critic_sizes, rng) for _ in range(2)]
        self.average.follow(self.actor, 1)
        for target, critic in zip(self.targets, self.critics, strict=True):
            target.follow(critic, 1)
        self.log_temperature = np.full(1, math.log(0.02), np.float32)
        self._actor_adam, self._temperature_adam = (
            Adam(self.actor.weights),
            Adam(self.log_temperature),
        )
        self._critic_adams = [Adam(critic.weights) for critic in self.critics]

    def arrays(self) -> dict[str, np.ndarray]:
        """All that training changes, as live arrays: write into them to restore a run."""
        arrays: dict[str, np.ndarray] = {
            "mean": self.mean,
            "scale": self.scale,
            "log_temperature": self.log_temperature,
        }
        for index, network in enumerate((self.actor, self.average, *self.critics, *self.targets)):
            arrays[f"weights{index}"] = network.weights
        for index, adam in enumerate(
            (self._actor_adam, self._temperature_adam, *self._critic_adams)
        ):
            arrays |= {f"moments{index}": adam.moments, f"steps{index}": adam.steps}
        return arrays

    def features(self, observation: np.ndarray, body: np.ndarray) -> np.ndarray:
        return np.concatenate(((observation - self.mean) / self.scale, self.bodies[body]), axis=1)

    def sample(self, features: np.ndarray) -> Sample:
        output = self.actor(features[:, self._hints :])
        squashed_spread = np.tanh(output[:, self._action_size :] / 3 + 0.5)
        log_std = 3 * squashed_spread - 2
        noise = self.rng.standard_normal(log_std.shape, np.float32)
        offset = np.exp(log_std) * noise
        raw = output[:, : self._action_size] + offset
        size = abs(raw)
        log_slope = 2 * (math.log(2) - size - np.log1p(np.exp(-2 * size)))  # of tanh
        log_density = -0.5 * (noise * noise + math.log(2 * math.pi)) - log_std - log_slope
        return Sample(np.tanh(raw), log_density.sum(axis=1, keepdims=True), offset, squashed_spread)

    def track_observations(
        self, observations: np.ndarray, rate: float, least: float = 0.01
    ) -> None:
        """Move the input scaling towards the statistics of `observations`."""
        self.mean += rate * (observations.mean(axis=0) - self.mean)
        self.scale += rate * (observations.std(axis=0) + least - self.scale)

    def update(
        self, batch: Sequence[np.ndarray], rate: float, with_actor: bool, smoothness: float = 0
    ) -> None:
        observation, action, reward, bootstrap, later, body = batch
        body = body[:, 0].astype(int)
        features, later = self.features(observation, body), self.features(later, body)
        sample = self.sample(later)
        pair = np.concatenate((later, sample.action), axis=1)
        value = np.minimum(self.targets[0](pair), self.targets[1](pair))
        goal = reward + bootstrap * (value - np.exp(self.log_temperature) * sample.log_density)
        pair = np.concatenate((features, action), axis=1)
        for critic, adam in zip(self.critics, self._critic_adams, strict=True):
            adam.descend(critic.backward(2 * (critic(pair) - goal) / len(goal)), rate)
        if with_actor:
            gradient, entropy = self.actor_gradient(features)
            if smoothness:
                gradient = gradient.copy()  # The next backward pass reuses its memory.
                gradient += smoothness * self.roughness_gradient(features[: len(features) // 2])
            self._actor_adam.descend(gradient, rate)
            self._temperature_adam.descend(np.array([entropy + self._action_size]), rate)
            self.average.follow(self.actor, AVERAGE_RATE)
            for target, critic in zip(self.targets, self.critics, strict=True):
                target.follow(critic, 2 * TARGET_RATE)

    def actor_gradient(self, features: np.ndarray) -> tuple[np.ndarray, float]:
        """The gradient of mean(temperature * log density - Q), and the policy's entropy."""
        action, log_density, offset, squashed_spread = self.sample(features)
        # Each critic judges half of the batch, which halves the cost of this step.
        halves = np.split(np.concatenate((features, action), axis=1), 2)
        slopes = [
            critic.backward(np.ones_like(critic(half)), to_input=True)[:, -self._action_size :]
            for critic, half in zip(self.critics, halves, strict=True)
        ]
        temperature = np.exp(self.log_temperature)
        by_mean = 2 * temperature * action - np.concatenate(slopes) * (1 - action * action)
        by_spread = (by_mean * offset - temperature) * (1 - squashed_spread * squashed_spread)
        slope = np.concatenate((by_mean, by_spread), axis=1) / len(features)
        return self.actor.backward(slope), -float(log_density.mean())

    def roughness_gradient(self, features: np.ndarray) -> np.ndarray:
        """The gradient of the mean squared distance between the actions at nearby inputs."""
        nudged = features + NUDGE * self.rng.standard_normal(features.shape, np.float32)
        output = self.actor(np.concatenate((features, nudged))[:, self._hints :])
        actions = np.tanh(output[:, : self._action_size])
        gaps = actions - np.roll(actions, len(features), axis=0)
        slope = np.zeros_like(output)
        slope[:, : self._action_size] = 2 * gaps * (1 - actions * actions) / len(features)
        return self.actor.backward(slope)

    def specialist(self, body: int) -> dict[str, np.ndarray]:
        """The averaged actor's deterministic policy for one body, as float16 shipped weights."""
        (first, first_bias), (middle, middle_bias), (last, last_bias) = self.average.layers
        size = len(self.mean) - self._hints
        weights = {
            "mean": self.mean[self._hints :],
            "scale": self.scale[self._hints :],
            "weight0": first[:size],
            "bias0": first_bias + self.bodies[body] @ first[size:],
            "weight1": middle,
            "bias1": middle_bias,
            "weight2": last[:, : self._action_size],
            "bias2": last_bias[: self._action_size],
        }
        return {name: np.ascontiguousarray(value, np.float16) for name, value in weights.items()}
