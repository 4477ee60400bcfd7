"""What several test files share."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np

import dadp_bench
from dadp_bench.protocol.scoring import compute_scores

ROOT = Path(__file__).parent.parent
FIXTURES = Path(__file__).parent / "fixtures"
MINI = "dadp/walker2d/mini-v0"
HOSTILE = "=<img src=x onerror=alert(1)>|[a](b) \\input{x} 5% </script>'\""
COMMAND = [sys.executable, "-m", "dadp_bench"]
TINY = (
    f"train --agent dadp --task Walker2d --dataset {MINI} --set encoder.training.updates=100 "
    "policy.training.updates=300 policy.width=32 policy.depth=1 policy.head_width=16"
).split()


def python(code, **keywords):
    """The output of `code` in a new process."""
    finished = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, **keywords
    )
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def with_file_limit(size, *command, **keywords):
    """Run as under `ulimit -f`, which fails a write as a full disk does."""
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, **keywords)


def make(task, split="IID", **keywords):
    return gym.make(f"DADP-{task}-{split}-v0", **keywords)


def trajectory(env, steps=30, seed=0, **options):
    env.reset(seed=seed, options=options)
    return carry_on(env, steps)


def carry_on(env, steps):
    actions = np.random.default_rng(0).uniform(-0.4, 0.4, (steps, *env.action_space.shape))
    return np.array([np.hstack(env.step(action)[:2]) for action in actions])


def evaluate(agent, **keywords):
    if isinstance(agent, str):
        keywords["name"] = agent
        agent = dadp_bench.make_agent(agent, keywords.get("task", "Walker2d"))
    return dadp_bench.evaluate(agent, progress=False, **keywords)


def interrupt_third_block(monkeypatch):
    """Ctrl-C in training. Returns a list that gets the first update of each block begun."""
    from dadp_bench.kit import loop  # Imports torch, which most tests do not need.

    block, begun = loop.Loop._block, []

    def interrupted(trainer, updates):
        begun.append(updates.start)
        if len(begun) == 3:
            raise KeyboardInterrupt
        return block(trainer, updates)

    monkeypatch.setattr(loop, "SAVE_SECONDS", 0)
    monkeypatch.setattr(loop.Loop, "_block", interrupted)
    return begun


class Constant:
    """Always the same action."""

    def __init__(self, value=0.0, size=6):
        self.action = np.full(size, value)

    def reset(self, batch_size, seed):
        pass

    def act(self, obs, reward, first):
        return np.tile(self.action, (len(obs), 1))


def onnx_policy(path, action, nodes=(), tensors=(), sizes=(17, 6), **metadata):
    """A policy file that repeats `action`. `nodes` may make the action from `constant` instead."""
    from onnx import TensorProto, helper, numpy_helper

    def typed(**shapes):
        return [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, ["B", *shape])
            for name, shape in shapes.items()
        ]

    arrays = {"zeros": np.zeros(sizes), "bias": np.full(sizes[1], action)}
    graph = helper.make_graph(
        [
            helper.make_node("Gemm", ["obs", "zeros", "bias"], ["constant"]),
            *(nodes or [helper.make_node("Identity", ["constant"], ["action"])]),
            helper.make_node("Identity", ["state"], ["next_state"]),
        ],
        "policy",
        typed(obs=[sizes[0]], reward=[], state=[1], noise=[1]),
        typed(action=[sizes[1]], next_state=[1]),
        [
            *(numpy_helper.from_array(np.float32(one), name) for name, one in arrays.items()),
            *tensors,
        ],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10)
    helper.set_model_props(model, {"dadp_bench": json.dumps(metadata)})
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(model.SerializeToString())
    return path


def inflated(result, points):
    """Every OOD return is raised, and the file made consistent again."""
    references = dadp_bench.get_task("Walker2d").references["OOD"]

    def raised(row):
        gain = points / 100 * (references[row.domain].expert - references[row.domain].random)
        return row.model_copy(update={"returns": [one + gain for one in row.returns]})

    rows = [raised(one) if one.split == "OOD" else one for one in result.episodes]
    return result.model_copy(update={"episodes": rows, "scores": compute_scores(rows)})


def pack(path):
    """Replace a file by its gzipped form."""
    path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()
