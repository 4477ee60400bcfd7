"""Run as a script, this inspects one ONNX file and then steps it, within limits.

Messages in both directions are a signed 8-byte length and that many bytes. A negative length marks
an error's text. It imports nothing of dadp-bench, so that it starts quickly.
"""

import faulthandler
import json
import math
import os
import struct
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO, Any

import numpy as np

INPUTS, OUTPUTS = ("obs", "reward", "state", "noise"), ("action", "next_state")
MEMORY_BYTES = 4 * 2**30
LOAD_SECONDS, STEP_SECONDS = 15, 60
"""Loading includes a first step of one slot."""
MAX_WIDTH = 2**20
SHARED_FROM, LONGEST_PART = 48, 128
"""In slots."""
RANDOM_OPERATORS = "Random", "Bernoulli", "Multinomial"
_LENGTH = struct.Struct("<q")


def send(stream: IO[bytes], content: bytes, error: bool = False) -> None:
    stream.write(_LENGTH.pack(-len(content) if error else len(content)))
    stream.write(content)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """Raises EOFError if the other side has gone, and ValueError with its error."""
    if len(start := stream.read(_LENGTH.size)) < _LENGTH.size:
        raise EOFError
    (length,) = _LENGTH.unpack(start)
    if len(content := stream.read(abs(length))) < abs(length):
        raise EOFError
    if length < 0:
        raise ValueError(content.decode())
    return content


def _parts(message: Any) -> Iterator[Any]:
    """Every protobuf message inside, at any depth: branches and loops hold graphs of their own."""
    yield message
    for field, value in message.ListFields() if message.DESCRIPTOR.name != "TensorProto" else ():
        if field.message_type:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from _parts(part)


def _inspect(content: bytes) -> None:
    import onnx
    from google.protobuf.message import DecodeError

    try:
        model = onnx.load_model_from_string(content)
    except DecodeError:
        model = onnx.ModelProto()
    if not model.graph.output or not model.opset_import:
        raise ValueError("it is cut, or is not an ONNX file")
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and (part.data_location or part.external_data):
            raise ValueError("it keeps external data, but a policy is one file")
        if isinstance(part, onnx.NodeProto):
            if part.domain not in ("", "ai.onnx"):
                raise ValueError(f"it uses the custom operator {part.domain}.{part.op_type}")
            drops = part.op_type == "Dropout" and len(part.input) > 2
            if drops or part.op_type.startswith(RANDOM_OPERATORS):
                raise ValueError(f"its {part.op_type} draws numbers, which must come from `noise`")


class Runner:
    """A session whose batches are cut into parts, which cores compute side by side.

    A step's operations are too small for onnxruntime's own threads to share. The parts depend on
    the batch alone, so any number of cores gives the same actions.
    """

    def __init__(self, content: bytes, weights: Mapping[str, np.ndarray] | None = None) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.add_session_config_entry("session.load_model_format", "ONNX")
        if weights:
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(own) for own in weights.values()]
            options.add_external_initializers(list(weights), values)
        self.session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self._helpers: dict[tuple[int, int], ThreadPoolExecutor] = {}  # A fork has no threads.

    def run(self, inputs: Sequence[np.ndarray], threads: int) -> list[np.ndarray]:
        size = len(inputs[0])
        if size < SHARED_FROM:
            return self._part(inputs, slice(None))
        pairs = math.ceil(size / (2 * LONGEST_PART))
        length = math.ceil(size / (2 * pairs))
        first, *others = (slice(at, at + length) for at in range(0, size, length))
        compute = partial(self._part, inputs)
        if threads > 1 and (key := (os.getpid(), threads)) not in self._helpers:
            self._helpers[key] = ThreadPoolExecutor(threads - 1)
        later = self._helpers[key].map(compute, others) if threads > 1 else map(compute, others)
        answers = [compute(first), *later]
        return [np.concatenate(parts) for parts in zip(*answers, strict=True)]

    def _part(self, inputs: Sequence[np.ndarray], rows: slice) -> list[np.ndarray]:
        given = {name: array[rows] for name, array in zip(INPUTS, inputs, strict=True)}
        return self.session.run(OUTPUTS, given)


class _Session:
    def __init__(self, content: bytes, threads: int) -> None:
        _inspect(content)
        self._runner, self._threads = Runner(content), threads
        self._session = self._runner.session
        inputs = {one.name: one for one in self._session.get_inputs()}
        outputs = [one.name for one in self._session.get_outputs()]
        for kind, found, needed in (("inputs", inputs, INPUTS), ("outputs", outputs, OUTPUTS)):
            if set(found) != set(needed):
                raise ValueError(f"its {kind} are {', '.join(found)}, not {', '.join(needed)}")
        self._widths = [_width(inputs[name]) for name in INPUTS]
        action, _ = self._run(np.zeros((1, sum(self._widths)), np.float32))
        self.header = dict(zip(INPUTS, self._widths, strict=True)) | {
            "action": action.shape[1],
            "metadata": self._session.get_modelmeta().custom_metadata_map.get("dadp_bench", "{}"),
        }

    def step(self, content: bytes) -> bytes:
        action, state = self._run(np.frombuffer(content, np.float32).reshape(-1, sum(self._widths)))
        if action.shape[1] != self.header["action"]:
            raise ValueError("the size of its action changes from step to step")
        return np.concatenate((action, state), axis=1, dtype=np.float32).tobytes()

    def _run(self, rows: np.ndarray) -> list[np.ndarray]:
        obs, reward, before, noise = np.split(rows, np.cumsum(self._widths)[:-1], axis=1)
        action, state = self._runner.run((obs, reward[:, 0], before, noise), self._threads)
        if action.ndim != 2 or len(action) != len(rows) or state.shape != before.shape:
            raise ValueError(
                "it must return an action for each slot, and a state of the same shape"
            )
        return [action, state]


def _width(given: Any) -> int:
    flat = given.name == "reward"
    shape = [*given.shape, 1] if flat else given.shape
    sized = len(shape) == 2 and isinstance(shape[1], int) and 0 <= shape[1] <= MAX_WIDTH
    if given.type != "tensor(float)" or not sized or isinstance(shape[0], int):
        needed = "(batch,)" if flat else f"(batch, a fixed size up to {MAX_WIDTH})"
        raise ValueError(f"its input {given.name} must be float32 {needed}, for any batch")
    return shape[1]


def memory_limit() -> int:
    """Ours or, if it is lower, the one that the process already has, as from `ulimit -d`."""
    if sys.platform != "linux":
        return MEMORY_BYTES
    import resource

    inherited = resource.getrlimit(resource.RLIMIT_DATA)[0]
    return MEMORY_BYTES if inherited == resource.RLIM_INFINITY else min(MEMORY_BYTES, inherited)


def _serve(threads: int) -> None:
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_limit(), memory_limit()))
    import onnx  # noqa: F401  Before the clock starts.
    import onnxruntime  # noqa: F401

    session = None
    while True:
        content = receive(requests)
        # Its watchdog ends the process even inside onnxruntime, on every system.
        faulthandler.dump_traceback_later(STEP_SECONDS if session else LOAD_SECONDS, exit=True)
        try:
            if session:
                send(replies, session.step(content))
            else:
                session = _Session(content, threads)
                send(replies, json.dumps(session.header).encode())
        except Exception as error:  # onnxruntime's errors have no common base.
            cause = " ".join(str(error).split()) or type(error).__name__
            send(replies, ascii(cause[:400])[1:-1].encode(), error=True)
            return
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
