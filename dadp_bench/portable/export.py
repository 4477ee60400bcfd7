"""Writing a policy as one ONNX file, and proving that the file acts as the policy does."""

import contextlib
import io
import logging
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import ValidationError

from dadp_bench.core.registry import get_task, task_names
from dadp_bench.plumbing.errors import AgentError, InputError
from dadp_bench.plumbing.files import atomic_path, check_suffix
from dadp_bench.plumbing.user_files import first_problem
from dadp_bench.portable.file import Metadata, PolicyFile
from dadp_bench.portable.tracing import (
    StableBaselines,
    TracedFunction,
    copy_for_export,
    unchecked_distributions,
)
from dadp_bench.portable.worker import INPUTS, OUTPUTS
from dadp_bench.protocol.agent import Agent, PrivilegedAgent, TaskInfo
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.policy import Policy, PolicyAgent, Predictor, is_module
from dadp_bench.protocol.starts import starts_for

TOLERANCE = 1e-4
EXAMPLE_BATCH = 13
"""Unlike the usual sizes of layers, so that tracing does not take the two for one."""


def export_policy(
    agent: Agent, task: TaskInfo, path: Path, name: str, train_seed: int | None = None
) -> float:
    """Returns the largest difference of the file's actions from the agent's, over an episode."""
    check_suffix(path, ".onnx")
    policy = _policy_of(agent, name)
    settings = policy.settings | ({} if train_seed is None else {"train_seed": train_seed})
    try:
        metadata = Metadata(
            agent=name,
            task=task.name,
            context_size=policy.context_size,
            few_shot=bool(policy.few_shot),
            settings=settings,
        )
    except ValidationError as error:
        raise InputError(f"Cannot record this policy: {first_problem(error)}.") from None
    if is_module(policy.step):
        policy = replace(policy, step=copy_for_export(policy.step))
    calls = _recorded_calls(policy, task)
    with unchecked_distributions():
        model = _onnx_model(policy, calls[0][0], name)
    model.metadata_props.add(key="dadp_bench", value=metadata.model_dump_json())
    with atomic_path(path) as temporary:
        temporary.write_bytes(model.SerializeToString())
        gap = _largest_gap(PolicyFile(temporary), calls)
        if not gap <= TOLERANCE:
            raise AgentError(
                f"Exported, {name} differs from itself by {gap:.2g}, so nothing was written. Its "
                "step must depend on its four inputs alone, with no `if` on their values."
            )
    return gap


def _policy_of(agent: Any, name: str) -> Policy:
    if isinstance(agent, PrivilegedAgent):
        raise InputError(f"{name} is told the body, and a portable policy has no input for that.")
    if isinstance(agent, Predictor) and hasattr(agent.model, "policy"):
        return Policy(StableBaselines(agent.model))
    policy = getattr(agent, "policy", None)
    own_step = isinstance(agent, PolicyAgent) and type(agent).step is not PolicyAgent.step
    if not isinstance(policy, Policy) or own_step:
        raise InputError(
            f"{name} keeps its own memory, so it cannot be exported. Write it as one pure "
            "step(obs, reward, state, noise): see dadp_bench.Policy."
        )
    if isinstance(policy.step, PolicyFile):
        raise InputError(f"{policy.step.path} is a policy file already.")
    return policy


Call = tuple[tuple[np.ndarray, ...], tuple[np.ndarray, np.ndarray]]


class _Recorder(PolicyAgent):
    def __init__(self, policy: Policy) -> None:
        super().__init__(policy)
        self.calls: list[Call] = []

    def step(self, *inputs: np.ndarray) -> tuple[Any, np.ndarray]:
        given = tuple(one.copy() for one in inputs)
        action, state = super().step(*inputs)
        self.calls.append((given, (np.array(action), state.copy())))
        return action, state


def _recorded_calls(policy: Policy, task: TaskInfo) -> list[Call]:
    """Over episodes on two training bodies. Without a simulator, over random observations."""
    recorder = _Recorder(policy)
    if task.name in task_names():
        bodies = get_task(task.name).training.domains
        list(run_episodes(recorder, starts_for((bodies[0], bodies[-1]), 1, "export"), threads=1))
        return recorder.calls
    recorder.reset(2, 0)
    observations = np.random.default_rng(0).normal(size=(50, 2, *task.observation_space.shape))
    for step, observation in enumerate(observations):
        recorder.act(observation, np.zeros(2), np.full(2, step == 0))
    return recorder.calls


def _onnx_model(policy: Policy, inputs: tuple[np.ndarray, ...], name: str) -> Any:
    example = tuple(torch.tensor(one[:1].repeat(EXAMPLE_BATCH, axis=0)) for one in inputs)
    logging.disable(logging.ERROR)  # The exporter talks of its own insides.
    try:
        with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
            step: Any = policy.step
            module = step if is_module(step) else TracedFunction(step, example).eval()
            program = torch.onnx.export(
                module,
                example,
                input_names=INPUTS,
                output_names=OUTPUTS,
                dynamic_shapes=[{0: torch.export.Dim.AUTO}] * len(example),
                dynamo=True,
                verbose=False,
            )
    except Exception as error:  # The user's code and the exporter may raise anything.
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:300]
        raise AgentError(
            f"{name} cannot be exported: {cause.rstrip('.')}. Use whole-array operations, with "
            "`where` in place of `if`, and `shape[0]` in place of `len`."
        ) from error
    finally:
        logging.disable(logging.NOTSET)
    assert program is not None
    model: Any = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # They hold stack traces, with the paths of this machine.
    return model


def _largest_gap(file: PolicyFile, calls: list[Call]) -> float:
    """Each step starts from the original's state, so rounding errors do not pile up."""
    gaps = [0.0]
    for inputs, (action, state) in calls:
        found_action, found_state = file(*inputs)
        scale = 10 * abs(state).max(initial=1)  # A state may hold sums, or the action again.
        gaps += [abs(found_action - action).max(), abs(found_state - state).max(initial=0) / scale]
    file.close()
    return float(np.max(gaps))
