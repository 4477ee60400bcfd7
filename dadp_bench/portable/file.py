"""A policy file as an agent. The file is only ever opened by a process of its own."""

import hashlib
import json
import os
import subprocess
import sys
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, ValidationError

from dadp_bench.plumbing import telemetry
from dadp_bench.plumbing.errors import AgentError, InputError
from dadp_bench.plumbing.threads import usable_cores
from dadp_bench.plumbing.user_files import first_problem, read_bounded
from dadp_bench.portable import worker
from dadp_bench.portable.graph import GraphStep
from dadp_bench.protocol.agent import TaskInfo
from dadp_bench.protocol.policy import Policy, PolicyAgent, policy_agent
from dadp_bench.protocol.records import FILE_CHECKSUM, AgentSettings, Index, Label, Record

MAX_POLICY_BYTES = 256 * 2**20
MAX_THREADS = 8
REMEDY = "Write it again with `dadp-bench export`."


class Metadata(Record):
    """What `export` writes under the key `dadp_bench`. A file from elsewhere may have none."""

    format: Literal[1] = 1
    agent: Label | None = None
    task: Label | None = None
    context_size: Index = 0
    few_shot: bool = False
    demonstration_size: Annotated[Index, Field(exclude_if=lambda size: not size)] = 0
    settings: AgentSettings = {}


def policy_name(task: str, train_seed: int) -> str:
    """Of a file in a folder of policies."""
    return f"{task.lower()}-seed-{train_seed}.onnx"


def is_policy_file(typed: str | Path) -> bool:
    return str(typed).lower().endswith(".onnx")


def check_given_alone(typed: str, checkpoint: object, device: str | None) -> None:
    if checkpoint or (device or "cpu").lower() != "cpu":
        raise InputError(f"{typed} holds its weights, and runs on the CPU. Give it alone.")


class PolicyFile:
    """Called as a policy's step. Its process starts when needed, and ends with `close`."""

    def __init__(self, path: str | Path, sha256: str | None = None) -> None:
        self.path, self.sha256 = Path(path), sha256
        self._process: Any = None
        self.sizes = self._start()
        self.close()
        try:
            self.metadata = Metadata.model_validate_json(self.sizes.pop("metadata"))
        except ValidationError as error:
            raise self._refusal(f"its metadata's {first_problem(error)}") from None
        if self.metadata.context_size > self.sizes["state"]:
            raise self._refusal("its context is larger than its state")

    def __call__(
        self, obs: np.ndarray, reward: np.ndarray, state: np.ndarray, noise: np.ndarray
    ) -> list[np.ndarray]:
        if self._process is None:
            self._start()
        rows = np.concatenate((obs, reward[:, None], state, noise), axis=1, dtype=np.float32)
        try:
            answer = np.frombuffer(self._ask(rows.tobytes()), np.float32).reshape(len(rows), -1)
        except ValueError as error:
            raise AgentError(f"{self.path} failed in a step: {error}.") from None
        return np.split(answer.copy(), [self.sizes["action"]], axis=1)

    def close(self) -> None:
        if self._process is not None:
            self._process = None
            self._finish()

    def policy(self, task: TaskInfo) -> Policy:
        own, sizes = (
            self.metadata,
            (self.sizes["obs"] - self.metadata.demonstration_size, self.sizes["action"]),
        )
        needed = task.observation_space.shape[0], task.action_space.shape[0]
        if own.task not in (None, task.name):
            raise InputError(
                f"{self.path} was exported for {own.task}, not for {task.name}. Change --task."
            )
        if sizes != needed:
            raise InputError(
                f"{self.path} maps {sizes[0]} observations to {sizes[1]} actions, but {task.name} "
                f"has {needed[0]} and {needed[1]}. Change --task."
            )
        settings = {"sha256": self.sha256} | own.settings | {FILE_CHECKSUM: self.sha256}
        state, noise = self.sizes["state"], self.sizes["noise"]
        return Policy(
            self, state, noise, settings, own.context_size, own.few_shot, own.demonstration_size
        )

    def agent(self, task: TaskInfo) -> PolicyAgent:
        return policy_agent(self.policy(task), self.metadata.agent or self.path.stem)

    def _start(self) -> dict[str, Any]:
        content = read_bounded(self.path, MAX_POLICY_BYTES)
        digest = hashlib.sha256(content).hexdigest()
        if self.sha256 not in (None, digest):
            raise InputError(f"{self.path} does not have the recorded checksum. Restore the file.")
        self.sha256 = digest
        threads = min(usable_cores(None), MAX_THREADS)
        threads = min(threads, int(os.environ.get("OMP_NUM_THREADS", "").split(",")[0] or threads))
        self._process = subprocess.Popen(
            [sys.executable, "-P", worker.__file__, str(threads)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | telemetry.OFF | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        )
        self._finish = weakref.finalize(self, _end, self._process)
        try:
            return json.loads(self._ask(content))
        except ValueError as error:
            raise self._refusal(str(error)) from None

    def _ask(self, content: bytes) -> bytes:
        try:
            worker.send(self._process.stdin, content)
            return worker.receive(self._process.stdout)
        except BaseException as error:
            self.close()  # Even after Ctrl-C, or the next answer would be this one's.
            if not isinstance(error, EOFError | OSError):
                raise
            gigabytes = worker.memory_limit() / 2**30
            raise ValueError(
                f"it crashed, or passed a limit: {worker.LOAD_SECONDS} seconds to load, "
                f"{worker.STEP_SECONDS} for a step, or {gigabytes:.2g} GB of memory"
            ) from None

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self.path} cannot be used as a policy: {cause.rstrip('.')}. {REMEDY}")


def is_file_agent(agent: object) -> bool:
    return isinstance(agent, PolicyAgent) and isinstance(agent.policy.step, PolicyFile)


def release(agent: Any) -> None:
    """End an exported agent's process or session. It starts again if it acts again."""
    if isinstance(agent, PolicyAgent) and isinstance(agent.policy.step, PolicyFile | GraphStep):
        agent.policy.step.close()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:  # Leaving the block closes the pipes, and waits.
        pass
