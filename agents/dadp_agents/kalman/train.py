"""The batches for the three stages of `algorithm.py`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor

from dadp_agents.kalman.algorithm import Belief, Codes, Kalman
from dadp_agents.kalman.choice import choose
from dadp_agents.kalman.config import PolicyConfig
from dadp_bench.kit import Objective, Sampler, Training, Windows

OPENING = 0.05
"""Of the longest episode: the steps in which the body is least known, and the robot is at rest."""


def transitions(model: Kalman, windows: Windows, anchors: np.ndarray) -> tuple[Tensor, ...]:
    """The states, executed actions, states reached and rewards at `anchors`, of any shape."""
    rows = windows.take(anchors.ravel(), 0, 2).unflatten(0, anchors.shape)
    states, actions = rows[..., 0, :].split(model.sizes, dim=-1)
    return states, actions, rows[..., 1, : model.sizes[0]], windows.tensor(windows.rewards[anchors])


class Steps:
    """Draws places among `anchors`, with a share from the openings of episodes."""

    def __init__(self, windows: Windows, anchors: np.ndarray, training: Training) -> None:
        self.anchors, self._size = anchors, training.batch
        self._from_openings = int(training.opening_share * training.batch)
        last = max(3, OPENING * windows.lengths.max())
        self._openings = np.flatnonzero(windows.step_of(anchors) < last)

    def places(self, rng: np.random.Generator) -> np.ndarray:
        places = rng.integers(len(self.anchors), size=self._size)
        places[: self._from_openings] = rng.choice(self._openings, self._from_openings)
        return places


def bodies_of_episodes(windows: Windows) -> np.ndarray:
    """Numbered from 0, with no gaps."""
    return np.unique(windows.domains, return_inverse=True)[1]


def codes_objective(codes: Codes, windows: Windows) -> Objective:
    training, body_of = codes.model.config.codes.training, bodies_of_episodes(windows)
    steps = Steps(windows, windows.anchors(1), training)

    def fetch(rng: np.random.Generator) -> tuple[Tensor, ...]:
        anchors = steps.anchors[steps.places(rng)]
        bodies = windows.tensor(body_of[windows.episode_of(anchors)])
        return *transitions(codes.model, windows, anchors), windows.imitated(anchors), bodies

    return Objective("codes", codes, training, len(steps.anchors), fetch, codes.losses)


def filter_objective(model: Kalman, windows: Windows) -> Objective:
    """Transitions are independent given the body, so two stretches joined make a switch."""
    config = model.config.filter
    half, size = min(config.steps, int(windows.lengths.max())) // 2, config.training.batch
    sampler = Sampler(windows, steps=2 * half)
    firsts = windows.firsts[windows.lengths >= 2 * half]

    def fetch(rng: np.random.Generator) -> tuple[Tensor, ...]:
        starts = np.where(np.arange(size) % 2, rng.choice(firsts, size), sampler.draw(size, rng))
        switches = rng.random(size) < config.switch_share
        later = np.where(switches, sampler.draw(size, rng), starts + half)
        anchors = np.hstack([begin[:, None] + np.arange(half) for begin in (starts, later)])
        return *transitions(model, windows, anchors), windows.imitated(anchors)

    count = len(sampler.anchors)
    return Objective("filter", model.doubts, config.training, count, fetch, model.filter_losses)


@torch.no_grad()
def filtered(model: Kalman, windows: Windows, most_steps: float) -> tuple[np.ndarray, Tensor]:
    """The anchors of whole episodes, and the filter's estimate on arriving at each."""
    episodes = np.random.default_rng(0).permutation(len(windows.lengths))
    before = windows.lengths[episodes].cumsum() - windows.lengths[episodes]
    episodes = episodes[before < most_steps]
    rows, ends = windows.firsts[episodes], (windows.firsts + windows.lengths)[episodes]
    belief, anchors, estimates = model.prior(len(rows)), [], []
    while len(rows):
        anchors.append(rows)
        estimates.append(model.estimate(belief))
        belief, going = model.observe(belief, *transitions(model, windows, rows)), rows + 1 < ends
        belief = Belief(*(part[windows.tensor(going)] for part in belief))
        rows, ends = rows[going] + 1, ends[going]
    return np.concatenate(anchors), torch.cat(estimates)


def policy_objective(model: Kalman, windows: Windows, config: PolicyConfig) -> Objective:
    if model.commits:  # It will only ever act on these codes.
        anchors, body_of = windows.anchors(1), bodies_of_episodes(windows)
        codes = model.few_codes[windows.tensor(body_of[windows.episode_of(anchors)])]
    else:
        anchors, codes = filtered(model, windows, config.filtered_steps)
    training = config.training
    steps = Steps(windows, anchors, training)

    def fetch(rng: np.random.Generator) -> tuple[Tensor, ...]:
        places = steps.places(rng)
        states = windows.take(anchors[places], 0, 1)[:, 0, : model.sizes[0]]
        return states, codes[windows.tensor(places)], windows.imitated(anchors[places])

    losses = partial(model.policy_losses, jitter=config.jitter)
    return Objective("policy", model.actor, training, len(anchors), fetch, losses)


def filter_stages(model: Kalman, windows: Windows) -> Iterator[Objective]:
    """The first two, after which the model can estimate a body."""
    rewards = windows.rewards[windows.anchors(1)].astype(np.float64)
    varies = rewards.std() > 1e-6 * abs(rewards.mean())
    scaling = rewards.mean(), rewards.std() if varies else max(abs(rewards.mean()), 1)
    model.reward_scaling.copy_(torch.tensor(scaling))
    codes = Codes(model, len(np.unique(windows.domains))).to(windows.device)
    yield codes_objective(codes, windows)
    model.adopt(codes())
    model.requires_grad_(False).doubts.requires_grad_()
    yield filter_objective(model, windows)


def objectives(model: Kalman, windows: Windows) -> Iterator[Objective]:
    yield from filter_stages(model, windows)
    if model.config.policy:
        model.requires_grad_(False).actor.requires_grad_()
        yield policy_objective(model, windows, model.config.policy)
    choose(model, windows.task)
