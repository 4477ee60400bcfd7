"""Writing a policy as one ONNX file, and proving that the file acts as the policy does."""

import copy
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from dadp_bench.core.registry import get_task, task_names
from dadp_bench.plumbing.errors import AgentError, InputError
from dadp_bench.plumbing.extras import require
from dadp_bench.plumbing.files import atomic_path, check_suffix
from dadp_bench.plumbing.user_files import first_problem
from dadp_bench.portable.file import Metadata, PolicyFile
from dadp_bench.portable.graph import GraphStep
from dadp_bench.protocol.agent import Agent, PrivilegedAgent, TaskInfo
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.policy import (
    DemonstrationPolicyAgent,
    Policy,
    PolicyAgent,
    as_agent,
    is_module,
)
from dadp_bench.protocol.predictor import Predictor
from dadp_bench.protocol.random_agent import RandomAgent
from dadp_bench.protocol.starts import starts_for

TOLERANCE = 1e-4


class Call(NamedTuple):
    """One call of the original's `act`. A state of None is one that the original keeps hidden."""

    obs: np.ndarray
    reward: np.ndarray
    first: np.ndarray
    action: Any
    state: np.ndarray | None = None
    noise: np.ndarray | None = None
    next_state: np.ndarray | None = None


def export_policy(
    agent: Agent, task: TaskInfo, path: Path, name: str, train_seed: int | None = None
) -> float:
    """Returns the largest difference of the file's actions from the agent's, over an episode."""
    check_suffix(path, ".onnx")
    require("torch", "onnxscript")
    from dadp_bench.portable.convert import onnx_model, store_compactly

    if isinstance(agent, RandomAgent):  # Its file has the same distribution, from other numbers.
        agent = PolicyAgent(agent.policy)
    if isinstance(step := getattr(getattr(agent, "policy", None), "step", None), GraphStep):
        agent = as_agent(step.original())
    policy = policy_of(agent, name)
    metadata = _metadata(policy, task, name, train_seed)
    calls = _recorded_calls(agent, task)
    if not is_module(policy.step) and type(calls[0].action).__module__.startswith("jax"):
        raise AgentError(
            f"{name} computes in JAX, which can be scored but not exported from here. Write its "
            "step in NumPy or torch, or convert it yourself to ONNX with the inputs obs, reward, "
            "state and noise, and the outputs action and next_state."
        )
    model = onnx_model(policy.step, _inputs(calls[0], policy, None), name)
    store_compactly(model)
    model.metadata_props.add(key="dadp_bench", value=metadata.model_dump_json())
    with atomic_path(path) as temporary:
        temporary.write_bytes(model.SerializeToString())
        gap = _largest_gap(PolicyFile(temporary), policy, calls)
        if not gap <= TOLERANCE:
            raise AgentError(
                f"Exported, {name} differs from itself by {gap:.2g}, so nothing was written. Its "
                "step must depend on its four inputs alone, with no `if` on their values, and "
                "all that it does must be in that step."
            )
    return gap


def policy_of(agent: Any, name: str) -> Policy:
    """The agent's pure step, or an error that says why it has none."""
    if isinstance(agent, PrivilegedAgent):
        raise InputError(f"{name} is told the body, and a portable policy has no input for that.")
    if isinstance(agent, Predictor):
        from dadp_bench.portable.stable_baselines import StableBaselines

        return Policy(step := StableBaselines(agent), step.state_size)
    if not isinstance(agent, PolicyAgent) or type(agent).step is not PolicyAgent.step:
        raise InputError(
            f"{name} keeps its own memory, so it cannot be exported. Write it as one pure "
            "step(obs, reward, state, noise): see dadp_bench.Policy."
        )
    if isinstance(agent.policy.step, PolicyFile):
        raise InputError(f"{agent.policy.step.path} is a policy file already.")
    return agent.policy


def _metadata(policy: Policy, task: TaskInfo, name: str, train_seed: int | None) -> Metadata:
    try:
        return Metadata(
            agent=name,
            task=task.name,
            context_size=int(policy.context_size),
            few_shot=bool(policy.few_shot),
            demonstration_size=int(policy.demonstration_size),
            settings=policy.settings | ({} if train_seed is None else {"train_seed": train_seed}),
        )
    except ValidationError as error:
        raise InputError(f"Cannot record this policy: {first_problem(error)}.") from None


def _recorded_calls(agent: Any, task: TaskInfo) -> list[Call]:
    """Over episodes on two training bodies. Without a simulator, over random observations."""
    if isinstance(agent, DemonstrationPolicyAgent):
        return _demonstrated_calls(agent, task)
    watched, calls = copy.copy(agent), []
    steps: list[np.ndarray] = []  # The state, noise and next state of the latest.

    def step(obs: Any, reward: Any, state: np.ndarray, noise: np.ndarray) -> Any:
        given = state.copy(), noise.copy()
        action, next_state = type(agent).step(watched, obs, reward, state, noise)
        steps[:] = *given, next_state.copy()
        return action, next_state

    def act(obs: np.ndarray, reward: np.ndarray, first: np.ndarray) -> Any:
        given = obs.astype(np.float32), np.where(first, 0, reward).astype(np.float32), first.copy()
        action = type(agent).act(watched, obs, reward, first)
        calls.append(Call(*given, copy.copy(action), *steps))
        return action

    watched.act, watched.step = act, step
    if task.name in task_names():
        bodies = get_task(task.name).training.domains
        list(run_episodes(watched, starts_for((bodies[0], bodies[-1]), 1, "export"), threads=1))
        return calls
    watched.reset(2, 0)
    observations = np.random.default_rng(0).normal(size=(50, 2, *task.observation_space.shape))
    for number, observation in enumerate(observations):
        watched.act(observation, np.zeros(2), np.full(2, number == 0))
    return calls


def _demonstrated_calls(agent: DemonstrationPolicyAgent, task: TaskInfo) -> list[Call]:
    """Every step while it watches episodes of random actions, and while it then plays."""
    watched: Any = copy.copy(agent)
    calls, bodies = [], get_task(task.name).training.domains

    def step(obs: np.ndarray, reward: np.ndarray, state: np.ndarray, noise: np.ndarray) -> Any:
        given, memory = (obs.copy(), reward.copy(), np.zeros(len(obs), bool)), state.copy()
        action, next_state = agent.step(obs, reward, state, noise)
        calls.append(Call(*given, copy.copy(action), memory, noise, next_state.copy()))
        return action, next_state

    watched.step, starts = step, starts_for((bodies[0], bodies[-1]), 1, "export")
    shown = {
        episode.start.domain: episode.demonstration
        for episode in run_episodes(RandomAgent(task), starts, threads=1)
    }
    list(run_episodes(watched, starts, threads=1, demonstrations=shown))
    return calls


def _inputs(call: Call, policy: Policy, own_state: np.ndarray | None) -> tuple[np.ndarray, ...]:
    """Each step starts from the original's state where that shows, so rounding does not pile up."""
    if call.state is not None and call.noise is not None:
        return call.obs, call.reward, call.state, call.noise
    blank = np.zeros((len(call.obs), policy.state_size), np.float32)
    state = blank if own_state is None else np.where(call.first[:, None], blank, own_state)
    return call.obs, call.reward, state, blank[:, :0]


def _largest_gap(file: PolicyFile, policy: Policy, calls: list[Call]) -> float:
    """Actions far outside [-1, 1], which are in a user's own units, count by their size."""
    gaps, state = [0.0], None
    size = np.max([abs(np.asarray(call.action)).max(axis=0) for call in calls], axis=0).clip(1)
    for call in calls:
        action, state = file(*_inputs(call, policy, state))
        gaps.append((abs(action - np.asarray(call.action)) / size).max())
        if call.next_state is not None:
            scale = 10 * abs(call.next_state).max(initial=1)  # A state may hold sums.
            gaps.append(abs(state - call.next_state).max(initial=0) / scale)
    file.close()
    return float(np.max(gaps))
