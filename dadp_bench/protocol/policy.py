"""A policy as one pure step, whose state the benchmark keeps and clears."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from dadp_bench.plumbing.errors import AgentError, InputError
from dadp_bench.plumbing.signatures import signature_of
from dadp_bench.protocol.agent import (
    Agent,
    ContextAgent,
    Demonstration,
    DemonstrationAgent,
    TaskInfo,
)
from dadp_bench.protocol.predictor import Predictor

INPUTS = "obs", "reward", "state", "noise"
SIZED = "state", "noise", "context"
MAX_STATE = 2**20


@dataclass(frozen=True)
class Policy:
    """`step(obs, reward, state, noise)` returns the actions and the next state.

    All are float32 and batched: (B, S), (B,), (B, state_size) and (B, noise_size). The state is
    zeros at each episode's start, and the noise is standard normal. A function gets NumPy arrays,
    and a `torch.nn.Module` gets tensors.
    """

    step: Callable[..., Any]
    state_size: int = 0
    noise_size: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    """For the result file, as an agent's `describe()` gives them."""
    context_size: int = 0
    """How many of the state's last entries outlast an episode, until the body changes. With any,
    the policy is labelled `context`."""
    few_shot: bool = False
    """Whether it first plays 4 unscored episodes on each body. It needs a `context_size`."""
    demonstration_size: int = 0
    """With any, the policy is labelled `demonstration`, and `obs` has so many more columns. Use the
    task's actions + 2. `step` is first led along the demonstration, where those hold the action
    that was taken, the return from there on, and 1. Its actions are dropped. Each scored episode
    then starts with the context that this left, and with zeros in those columns."""

    def __post_init__(self) -> None:
        for size in (self.state_size, self.noise_size):
            if not (isinstance(size, int | np.integer) and 0 <= size <= MAX_STATE):
                raise AgentError(
                    f"state_size and noise_size are whole numbers from 0 to {MAX_STATE}."
                )
        if self.context_size not in range(self.state_size + 1):
            raise AgentError("context_size is a whole number from 0 to state_size.")
        if self.few_shot and not self.context_size:
            raise AgentError("A few_shot policy needs a context_size, or it forgets its practice.")
        if self.demonstration_size and (self.few_shot or not self.context_size):
            raise AgentError(
                "A policy with a demonstration needs a context_size to keep it in, and cannot be "
                "few_shot."
            )


class PolicyAgent:
    """A policy behind the two-method interface. It cannot remember another episode."""

    def __init__(self, policy: Policy, name: str | None = None) -> None:
        self.policy, self.name = policy, name or _name_of(policy.step)
        self._call = _with_tensors(policy.step) if is_module(policy.step) else policy.step

    def describe(self) -> dict[str, Any]:
        return self.policy.settings

    def reset(self, batch_size: int = 1, seed: int = 0) -> None:
        self.state = np.zeros((batch_size, self.policy.state_size), np.float32)
        self._rng = np.random.default_rng(seed)

    def keep_slots(self, kept: np.ndarray) -> None:
        self.state = self.state[kept]

    def act(self, obs: np.ndarray, reward: Any, first: Any) -> np.ndarray:
        """For a single environment, it also takes one observation, a number and a boolean."""
        if np.ndim(obs) == 1 and np.ndim(reward) == np.ndim(first) == 0:
            if not hasattr(self, "state"):
                self.reset()
            batch = (np.asarray(one)[None] for one in (obs, reward, first))
            return np.asarray(PolicyAgent.act(self, *batch))[0]
        self._check_batch(obs, reward, first)
        self._forget(np.asarray(first, bool))
        noise = self._rng.standard_normal((len(obs), self.policy.noise_size), np.float32)
        reward = np.where(first, 0, reward).astype(np.float32)
        action, self.state = self.step(np.asarray(obs, np.float32), reward, self.state, noise)
        return action

    def step(
        self, obs: np.ndarray, reward: np.ndarray, state: np.ndarray, noise: np.ndarray
    ) -> tuple[Any, np.ndarray]:
        try:
            answer = self._call(obs, reward, state, noise)
        except AttributeError as error:
            if error.obj is obs and error.name in TaskInfo.__dataclass_fields__.keys() | {
                "features"
            }:
                raise self._mistaken_factory() from error
            raise
        if (
            isinstance(answer, tuple)
            and answer
            and (callable(answer[0]) or is_agent(answer[0]) or isinstance(answer[0], Policy))
        ):
            raise self._mistaken_factory()
        if (
            not (isinstance(answer, tuple | list) and len(answer) == 2)
            or np.shape(answer[1]) != state.shape
        ):
            raise AgentError(
                "A policy's step must return (action, next state), with a state of shape "
                f"{state.shape}. Its `state_size` sets the second number."
            )
        return answer[0], np.array(answer[1], np.float32)

    def _forget(self, first: np.ndarray) -> None:
        self.state[first] = 0

    def _check_batch(self, obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> None:
        if not hasattr(self, "state"):
            raise InputError("Call reset(batch_size, seed) before act().")
        size, shapes = len(self.state), (np.shape(obs), np.shape(reward), np.shape(first))
        if len(shapes[0]) != 2 or (shapes[0][:1], *shapes[1:]) != ((size,),) * 3:
            raise InputError(
                f"After reset({size}, ...), act() takes a batch of {size}: obs ({size}, S), reward "
                f"({size},) and first ({size},), not {', '.join(map(str, shapes))}. For a single "
                "environment, call reset() and pass one observation, a number and a boolean."
            )

    def _mistaken_factory(self) -> AgentError:
        return AgentError(
            f"{self.name} was called with observations, but it looks like a factory. Name its "
            "first argument `task`, or call it yourself with dadp_bench.task_info(name)."
        )


class ContextPolicyAgent(PolicyAgent, ContextAgent):
    def __init__(self, policy: Policy, name: str | None = None) -> None:
        super().__init__(policy, name)
        self.few_shot = policy.few_shot

    def change_body(self, slot: int) -> None:
        self.state[slot] = 0

    def episode_ended(self, slot: int, obs: np.ndarray, reward: float, terminated: bool) -> None:
        """One more step, whose action is dropped."""
        noise = self._rng.standard_normal((1, self.policy.noise_size), np.float32)
        last = obs[None], np.array([reward], np.float32), self.state[[slot]], noise
        self.state[[slot]] = self.step(*last)[1]

    def _forget(self, first: np.ndarray) -> None:
        self.state[first, : -self.policy.context_size] = 0


class DemonstrationPolicyAgent(PolicyAgent, DemonstrationAgent):
    def reset(self, batch_size: int = 1, seed: int = 0) -> None:
        super().reset(batch_size, seed)
        self._waiting: dict[int, Demonstration] = {}  # By slot.
        self._contexts: dict[int, tuple[Demonstration, np.ndarray]] = {}  # By the former's id.

    def demonstrate(self, slot: int, demonstration: Demonstration) -> None:
        if (needed := demonstration.actions.shape[1] + 2) != self.policy.demonstration_size:
            raise AgentError(f"On this task, a policy's demonstration_size must be {needed}.")
        self._waiting[slot] = demonstration

    def keep_slots(self, kept: np.ndarray) -> None:
        super().keep_slots(kept)
        rows = np.cumsum(kept) - 1
        self._waiting = {int(rows[slot]): own for slot, own in self._waiting.items() if kept[slot]}

    def act(self, obs: np.ndarray, reward: Any, first: Any) -> np.ndarray:
        blank = np.zeros((*np.shape(obs)[:-1], self.policy.demonstration_size), np.float32)
        return super().act(np.concatenate((obs, blank), axis=-1), reward, first)

    def _forget(self, first: np.ndarray) -> None:
        if not set(np.flatnonzero(first).tolist()) <= self._waiting.keys():
            raise InputError(
                "Call demonstrate(slot, demonstration) before each episode's first act()."
            )
        new = {id(own): own for own in self._waiting.values() if id(own) not in self._contexts}
        contexts = self._watch([*new.values()]) if new else ()
        for own, context in zip(new.values(), contexts, strict=True):
            self._contexts[id(own)] = own, context
        self.state[first] = 0
        for slot, own in self._waiting.items():
            self.state[slot, -self.policy.context_size :] = self._contexts[id(own)][1]
        self._waiting = {}

    def _watch(self, demonstrations: list[Demonstration]) -> np.ndarray:
        """The context (N, context_size) that each leaves."""
        policy, shown = self.policy, list(map(shown_rows, demonstrations))
        state = np.zeros((len(shown), policy.state_size), np.float32)
        for step in range(max(map(len, shown))):
            going = [at for at, rows in enumerate(shown) if step < len(rows)]
            rows = np.array([shown[at][step] for at in going])
            noise = self._rng.standard_normal((len(going), policy.noise_size), np.float32)
            state[going] = self.step(rows[:, 1:].copy(), rows[:, 0].copy(), state[going], noise)[1]
        return state[:, -policy.context_size :]


def shown_rows(demonstration: Demonstration) -> np.ndarray:
    """(T + 1, ...): the reward that came with each observation, and then the step's `obs`."""
    observations, actions, rewards = demonstration
    to_go = np.append(rewards[::-1].cumsum()[::-1], 0)
    columns = np.append(0, rewards), observations, np.pad(actions, ((0, 1), (0, 0))), to_go
    return np.column_stack((*columns, np.ones(len(to_go)))).astype(np.float32)


def policy_agent(policy: Policy, name: str | None = None) -> PolicyAgent:
    if policy.demonstration_size:
        return DemonstrationPolicyAgent(policy, name)
    return (ContextPolicyAgent if policy.context_size else PolicyAgent)(policy, name)


def is_agent(given: Any) -> bool:
    has_methods = all(callable(getattr(given, method, None)) for method in ("reset", "act"))
    return has_methods and not isinstance(given, type)


def as_agent(given: Any) -> Agent:
    """From an agent, a `Policy`, a step, a function of `obs`, or a model with `predict`."""
    if is_agent(given):
        return given
    if isinstance(given, Policy):
        return policy_agent(given)
    predict = getattr(given, "predict", None)
    if callable(predict) and _takes(predict, 1, "state", "episode_start", "deterministic"):
        return Predictor(given)
    if callable(predict) and _takes(predict, 1) and not callable(given):
        return PolicyAgent(Policy(_stateless(predict)), _name_of(given))
    if callable(given) and not isinstance(given, type):
        settings = given.describe() if hasattr(given, "describe") else {}
        if _takes(given, len(INPUTS)) and not _takes(given, 1):
            state, noise, context = (getattr(given, f"{part}_size", 0) for part in SIZED)
            few_shot = getattr(given, "few_shot", False)
            shown = getattr(given, "demonstration_size", 0)
            return policy_agent(Policy(given, state, noise, settings, context, few_shot, shown))
        if _takes(given, 1):
            return PolicyAgent(Policy(_stateless(given), settings=settings), _name_of(given))
    raise AgentError(
        f"{_name_of(given)} is not an agent. Give an object with reset(batch_size, seed) "
        "and act(obs, reward, first), a step(obs, reward, state, noise), or a function of obs."
    )


def agent_label(agent: Agent) -> str:
    return agent.name if isinstance(agent, PolicyAgent | Predictor) else type(agent).__name__


def is_module(value: object) -> bool:
    """Whoever has a module has imported torch, so this never has to."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.nn.Module)


def _name_of(value: Any) -> str:
    return getattr(value, "__name__", type(value).__name__)


def _takes(function: Any, count: int, *keywords: str) -> bool:
    try:
        signature = signature_of(function.forward if is_module(function) else function)
        signature.bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    except ValueError:  # A compiled function does not say.
        return count == 1 and not keywords
    return True


def _stateless(function: Any) -> Any:
    def step(obs: Any, reward: Any, state: Any, noise: Any) -> tuple[Any, Any]:
        return function(obs), state

    if not is_module(function):
        return step
    import torch

    class Stateless(torch.nn.Sequential):
        def forward(self, obs: Any, reward: Any, state: Any, noise: Any) -> Any:  # type: ignore[override]
            return self[0](obs), state

    return Stateless(function)


def _with_tensors(module: Any) -> Callable[..., Any]:
    """Calls it as for evaluation, and leaves it in the mode that it was in: training may go on."""
    import torch

    parts = list(module.modules())
    device = next((one.device for one in (*module.parameters(), *module.buffers())), "cpu")

    # Inference mode is faster, but a tensor that a module keeps from it could never be trained on.
    frozen = not any(one.requires_grad for one in module.parameters())
    without_gradients = torch.inference_mode if frozen else torch.no_grad

    def call(*arrays: np.ndarray) -> Any:
        training = [part for part in parts if part.training]
        try:
            for part in training:
                part.training = False
            with without_gradients():
                answer = module(*(torch.from_numpy(array).to(device) for array in arrays))
        finally:
            for part in training:
                part.training = True
        if not isinstance(answer, tuple | list):
            return answer
        return [one.float().numpy(force=True) if torch.is_tensor(one) else one for one in answer]

    return call
