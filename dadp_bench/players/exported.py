"""A user's checkpoint acts through its exported step too, which is kept in the user's cache."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from dadp_bench.plumbing.errors import BenchError
from dadp_bench.plumbing.extras import require
from dadp_bench.portable.checkpoints import load_checkpoint, read_manifest
from dadp_bench.portable.graph import is_current, read_graph, write_graph
from dadp_bench.protocol.agent import Agent, TaskInfo, information_of
from dadp_bench.protocol.policy import Policy, PolicyAgent, is_module, policy_agent


def current_graph(agent: Any, task: TaskInfo, checkpoint: Path, path: Path) -> Policy | None:
    """The graph at `path`, if it acts as the agent that was made from `checkpoint` does."""
    manifest, weights = load_checkpoint(checkpoint, read_manifest(checkpoint).agent, task.name)
    graph, size = (
        read_graph(path, manifest, weights, lambda: agent),
        task.observation_space.shape[0],
    )
    usual = weights["mean"][:size], weights["scale"][:size]
    return graph if graph and is_current(graph, agent.policy, *usual) else None


def update_graph(agent: Any, task: TaskInfo, checkpoint: Path, path: Path) -> Policy | None:
    """As `current_graph`, after exporting the agent if that is needed."""
    if graph := current_graph(agent, task, checkpoint, path):
        return graph
    require("onnxscript")
    stored = load_checkpoint(checkpoint, read_manifest(checkpoint).agent, task.name)
    write_graph(path, agent.policy, task.observation_space.shape[0], *stored)
    return current_graph(agent, task, checkpoint, path)


def through_graph(agent: Agent, task: TaskInfo, checkpoint: Path) -> Agent:
    """Or else the agent itself, if it is more than a `kit.Model`'s step or will not export."""
    if not isinstance(agent, PolicyAgent) or not is_module(agent.policy.step):
        return agent
    kind, has_model = type(agent), hasattr(agent.policy.step, "model")
    if has_model and kind.act is PolicyAgent.act and kind.step is PolicyAgent.step:
        with suppress(BenchError, OSError, KeyError):
            key = f"{read_manifest(checkpoint).sha256} {information_of(agent)}"
            name = hashlib.sha256(key.encode()).hexdigest()[:32]
            path = platformdirs.user_cache_path("dadp-bench") / f"{name}.graph"
            if graph := update_graph(agent, task, checkpoint, path):
                return policy_agent(graph, agent.name)
    return agent
