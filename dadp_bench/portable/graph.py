"""A checkpoint's exported step, without the weights: those stay in the checkpoint alone.

A graph runs in this process, so only those that dadp-bench itself wrote are ever opened.
"""

import json
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dadp_bench.plumbing.files import read_arrays, write_arrays
from dadp_bench.plumbing.threads import usable_cores
from dadp_bench.portable.checkpoints import Manifest
from dadp_bench.portable.worker import Runner
from dadp_bench.protocol.policy import Policy, PolicyAgent

PREFIX = "model."
"""Of a weight's name in the graph."""
TRIAL_STEPS, TRIAL_SLOTS, TOLERANCE = 24, 3, 1e-3


class Header(NamedTuple):
    checkpoint: str
    """The SHA-256 of the weights that it was exported with."""
    weights: list[str]
    state_size: int
    noise_size: int
    context_size: int
    few_shot: bool
    settings: dict[str, Any]
    """What the agent describes besides its checkpoint's manifest."""
    demonstration_size: int = 0


class GraphStep:
    """A policy's step. It opens its session when it is first called, as does a copy of it."""

    def __init__(
        self, graph: bytes, weights: Mapping[str, np.ndarray], original: Callable[[], Any]
    ) -> None:
        """`original` makes the agent in torch."""
        self._graph, self._weights, self.original = graph, weights, original
        self._runner: Runner | None = None

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        self._runner = self._runner or Runner(self._graph, self._weights)
        return self._runner.run(inputs, usable_cores())

    def close(self) -> None:
        self._runner = None

    def __reduce__(self) -> tuple[Any, ...]:
        return GraphStep, (self._graph, self._weights, self.original)


def read_graph(
    path: Path, manifest: Manifest, weights: Mapping[str, np.ndarray], original: Callable[[], Any]
) -> Policy | None:
    """None if the file is missing, damaged or for other weights."""
    if (saved := read_arrays(path)) is None:
        return None
    header = Header(**json.loads(saved[1]["header"]))
    if header.checkpoint != manifest.sha256:
        return None
    used = {PREFIX + name: weights[name] for name in header.weights}
    step = GraphStep(zlib.decompress(saved[0]["graph"].tobytes()), used, original)
    settings = manifest.describe() | header.settings
    sizes = header.state_size, header.noise_size
    return Policy(
        step, *sizes, settings, header.context_size, header.few_shot, header.demonstration_size
    )


def write_graph(
    path: Path,
    policy: Policy,
    observation_size: int,
    manifest: Manifest,
    weights: Mapping[str, Any],
) -> None:
    from onnx import TensorProto, numpy_helper

    from dadp_bench.portable.convert import onnx_model

    observation_size += policy.demonstration_size
    shapes = (1, observation_size), (1,), (1, policy.state_size), (1, policy.noise_size)
    inputs = [np.zeros(shape, np.float32) for shape in shapes]
    model, names = onnx_model(policy.step, inputs, manifest.agent), []
    for tensor in model.graph.initializer:
        name, values = tensor.name.removeprefix(PREFIX), numpy_helper.to_array(tensor)
        stored = weights.get(name) if tensor.name.startswith(PREFIX) else None
        if stored is not None and stored.dtype == values.dtype and np.array_equal(stored, values):
            tensor.ClearField("raw_data")
            tensor.data_location = TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="checkpoint")
            names.append(name)
    described = manifest.describe()
    header = Header(
        manifest.sha256,
        names,
        policy.state_size,
        policy.noise_size,
        policy.context_size,
        policy.few_shot,
        {key: value for key, value in policy.settings.items() if key not in described},
        policy.demonstration_size,
    )
    graph = np.frombuffer(zlib.compress(model.SerializeToString(), 9), np.uint8)
    write_arrays(path, {"graph": graph}, {"header": json.dumps(header._asdict())})


def is_current(graph: Policy, original: Policy, typical: np.ndarray, spread: np.ndarray) -> bool:
    """Whether the graph does what the model's code does today, on observations near `typical`."""
    facts = "state_size", "noise_size", "context_size", "few_shot", "demonstration_size", "settings"
    if any(getattr(graph, fact) != getattr(original, fact) for fact in facts):
        return False
    rng, agent = np.random.default_rng(0), PolicyAgent(original)
    state = np.zeros((TRIAL_SLOTS, original.state_size), np.float32)
    for step in range(TRIAL_STEPS):
        obs = typical + spread * rng.normal(0, 0.3, (TRIAL_SLOTS, len(typical)))
        if size := original.demonstration_size:  # It is shown the first half.
            shown = np.column_stack((rng.random((TRIAL_SLOTS, size - 1)), np.ones(TRIAL_SLOTS)))
            obs = np.hstack((obs, shown * (step < TRIAL_STEPS // 2)))
        reward, noise = (
            rng.normal(size=TRIAL_SLOTS),
            rng.normal(size=(TRIAL_SLOTS, graph.noise_size)),
        )
        inputs = [part.astype(np.float32) for part in (obs, reward, state, noise)]
        found, (action, state) = graph.step(*inputs), agent.step(*inputs)
        for ours, theirs in zip(found, (action, state), strict=True):
            if not np.allclose(ours, theirs, rtol=0, atol=TOLERANCE * abs(theirs).max(initial=1)):
                return False
    return True
