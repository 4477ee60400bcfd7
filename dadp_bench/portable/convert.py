"""From a policy's step to an ONNX model."""

import contextlib
import io
import logging
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxscript.optimizer
import torch
from onnx import TensorProto, helper, numpy_helper

from dadp_bench.plumbing.errors import AgentError
from dadp_bench.portable.tracing import TracedFunction, copy_for_export, unchecked_distributions
from dadp_bench.portable.worker import INPUTS, OUTPUTS
from dadp_bench.protocol.policy import is_module

LARGE = 1024
EXAMPLE_BATCH = 13
"""Unlike the usual sizes of layers, so that tracing does not take the two for one."""


def onnx_model(step: Any, inputs: Sequence[np.ndarray], name: str) -> Any:
    """`inputs` are those of one call. Each weight keeps its name and its values."""
    example = tuple(torch.tensor(array[:1].repeat(EXAMPLE_BATCH, axis=0)) for array in inputs)
    logging.disable(logging.ERROR)  # The exporter talks of its own insides.
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            contextlib.redirect_stderr(io.StringIO()),
            unchecked_distributions(),
        ):
            model = _converted(step, example)
    except Exception as error:  # The user's code and the exporter may raise anything.
        cause = str(error.__cause__ or error).strip().partition("\n")[0][:300]
        raise AgentError(
            f"{name} cannot be exported: {cause.rstrip('.')}. Write the step in torch or NumPy "
            "alone, with whole-array operations: `where` in place of `if`, and `shape[0]` in "
            "place of `len`."
        ) from error
    finally:
        logging.disable(logging.NOTSET)
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]  # They hold stack traces, with the paths of this machine.
    return model


def store_compactly(model: Any) -> None:
    """Weights that float16 holds exactly, as a checkpoint's are, take half the room."""
    for tensor in model.graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.dtype != np.float32 or values.size < LARGE:
            continue
        with np.errstate(over="ignore"):
            halved = values.astype(np.float16)
        if (halved == values).all():
            name, stored = tensor.name, f"{tensor.name}.float16"
            tensor.CopyFrom(numpy_helper.from_array(halved, stored))
            cast = helper.make_node("Cast", [stored], [name], to=TensorProto.FLOAT)
            model.graph.node.insert(0, cast)


def _share_batch_size(module: Any, inputs: tuple[torch.Tensor, ...]) -> None:
    """Tracing gives each input a size of its own, so that one could not reshape another."""
    for tensor in inputs[1:]:
        torch._check(tensor.shape[0] == inputs[0].shape[0])


def _converted(step: Any, example: tuple[torch.Tensor, ...]) -> Any:
    module = copy_for_export(step) if is_module(step) else TracedFunction(step, example).eval()
    module.register_forward_pre_hook(_share_batch_size)
    program = torch.onnx.export(
        module,
        example,
        input_names=INPUTS,
        output_names=OUTPUTS,
        dynamic_shapes=[{0: torch.export.Dim.AUTO}] * len(example),
        dynamo=True,
        optimize=False,
        verbose=False,
    )
    assert program is not None
    # While they pass for inputs, weights are not folded into other constants.
    graph, names = program.model.graph, module.state_dict().keys()
    weights = [value for name, value in graph.initializers.items() if name in names]
    graph.inputs.extend(weights)
    onnxscript.optimizer.optimize(program.model)
    for value in weights:
        graph.inputs.remove(value)
    for value, name in zip(graph.inputs, INPUTS, strict=True):
        value.name = name  # One that is passed straight on has taken its output's name.
    return program.model_proto
