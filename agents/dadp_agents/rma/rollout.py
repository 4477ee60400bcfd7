"""Steps of a model in the simulator."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from dadp_agents.rma.model import Rma
from dadp_bench import PrivilegedAgent, TaskInfo, make_agent
from dadp_bench.kit import Arena, training_bodies, training_expert


class Steps(NamedTuple):
    """Each is (T, B, ...)."""

    inputs: Tensor
    """The actor's. They begin with the standardised observation."""
    actions: Tensor
    """Before clipping."""
    received: Tensor
    """What the motors received, if the model undoes a wiring. Otherwise, the clipped actions."""
    reached: Tensor
    bodies: Tensor
    rewards: Tensor
    fell: Tensor
    ended: Tensor


def body_scaling(task: TaskInfo, plain_wiring: bool) -> np.ndarray:
    """(2, P): the training bodies' mean features, and the gains that standardise them."""
    known = task.features(training_bodies(task, plain_wiring))
    spread = known.std(axis=0)
    return np.stack((known.mean(axis=0), (spread > 1e-6) / np.maximum(spread, 1e-6)))


class Player:
    """Keeps the model's memory, and each slot's body, from one round to the next."""

    def __init__(self, model: Rma, arena: Arena, task: TaskInfo) -> None:
        self._model, self._arena, self._task = model, arena, task
        self._mean, self._gain = body_scaling(task, model.config.plain_wiring)
        self._memory = model.mean.new_zeros(len(arena.first), model.state_size)
        self._bodies = model.mean.new_zeros(len(arena.first), len(task.parameters))

    @torch.no_grad()
    def play(self, steps: int, choose: Callable[[Tensor], Tensor]) -> Steps:
        """`choose` turns the policy's actions into those that are taken."""
        model, arena, tensor, taken = self._model, self._arena, self._model.mean.new_tensor, []
        for _ in range(steps):
            if fresh := arena.renewed:
                features = self._task.features([arena.bodies[slot] for slot in fresh])
                self._bodies = self._bodies.clone()
                self._bodies[fresh] = tensor((features - self._mean) * self._gain)
                self._memory[np.flatnonzero(arena.first).tolist()] = 0
            states = model.standardised(tensor(arena.observations))
            inputs, evidence = model.perceive(states, self._memory)
            inputs = torch.cat((inputs, self._bodies), dim=1) if model.config.told else inputs
            actions = choose(model(inputs))
            received = commands = actions.clamp(-1, 1)
            self._memory = model.remember(states, commands, evidence)
            if model.wiring:
                received = tensor(arena.wired(model.sent(commands, evidence).numpy(force=True)))
            reached, *outcome = map(tensor, arena.step(received.numpy(force=True)))
            reached = model.standardised(reached)
            taken.append((inputs, actions, received, reached, self._bodies, *outcome))
        return Steps(*map(torch.stack, zip(*taken, strict=True)))


def transitions(model: Rma, steps: Steps) -> list[Tensor]:
    """What the estimator learns from: the arguments of `Rma.guess_loss`."""
    rows = torch.cat((steps.inputs[..., : model.sizes[0]], steps.actions.clamp(-1, 1)), dim=2)
    return [column.flatten(0, 1) for column in (rows, steps.reached, steps.bodies, steps.received)]


class Teacher:
    """What a control would do in each slot. It has met no tuning or test body."""

    def __init__(self, name: str, arena: Arena, task: TaskInfo) -> None:
        self._agent = training_expert(task) if name == "expert" else make_agent(name, task)
        self._arena = arena
        self._agent.reset(len(arena.first), 0)

    def __call__(self) -> np.ndarray:
        agent, arena = self._agent, self._arena
        if isinstance(agent, PrivilegedAgent):
            for slot in arena.renewed:
                agent.reveal_body(slot, arena.bodies[slot])
        return agent.act(arena.observations, np.zeros(len(arena.first)), arena.first)
