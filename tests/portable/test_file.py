"""A policy file is untrusted."""

import sys

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from dadp_bench.portable import file, worker
from support import onnx_policy

node = helper.make_node


def whole(name, value):
    return numpy_helper.from_array(np.array(value), name)


def external():
    tensor = TensorProto(name="outside", data_type=TensorProto.FLOAT, dims=[6], data_location=1)
    tensor.external_data.add(key="location", value="secret.bin")
    return [node("Add", ["constant", "outside"], ["action"])], [tensor]


def custom_in_a_branch():
    output = [helper.make_tensor_value_info("inner", TensorProto.FLOAT, None)]
    branch = helper.make_graph(
        [node("Gelu", ["constant"], ["inner"], domain="com.microsoft")], "branch", [], output
    )
    return [node("If", ["yes"], ["action"], then_branch=branch, else_branch=branch)], [
        whole("yes", True)
    ]


def drawing():
    return [node("RandomNormalLike", ["constant"], ["action"])], []


def huge():
    nodes = [
        node("Expand", ["reward", "shape"], ["all"]),
        node("ReduceSum", ["all"], ["sum"]),
        node("Add", ["constant", "sum"], ["action"]),
    ]
    return nodes, [whole("shape", [2**31, 1])]


def endless():
    kinds = {"count": TensorProto.INT64, "go": TensorProto.BOOL, "x": TensorProto.FLOAT}
    given, made = (
        [
            helper.make_tensor_value_info(name + end, kind, None if name == "x" else [])
            for name, kind in kinds.items()
        ]
        for end in ("", "2")
    )
    body = [node("Identity", ["go"], ["go2"]), node("Sin", ["x"], ["x2"])]
    loop = node(
        "Loop",
        ["times", "yes", "constant"],
        ["action"],
        body=helper.make_graph(body, "body", given, made[1:]),
    )
    return [loop], [whole("times", 2**60), whole("yes", True)]


def refusal(cli, path, task="Walker2d"):
    status, _, errors = cli("eval", "--agent", path, "--task", task, "--split", "Val")
    assert status == 2 and errors.count("\n") == 1
    return errors


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (external, "external data"),
        (custom_in_a_branch, "custom operator com.microsoft.Gelu"),
        (drawing, "must come from `noise`"),
        pytest.param(
            huge, "alloc", marks=pytest.mark.skipif(sys.platform != "linux", reason="no limit")
        ),
        (endless, f"{worker.LOAD_SECONDS} seconds to load"),
    ],
)
@pytest.mark.slow
def test_a_file_that_oversteps_is_refused(cli, tmp_path, make, cause):
    assert cause in refusal(cli, onnx_policy(tmp_path / "p.onnx", 0, *make()))


def test_a_wrong_file_is_named(cli, tmp_path, monkeypatch):
    path = onnx_policy(tmp_path / "p.onnx", 0)
    assert "Hopper has 11 and 3" in refusal(cli, path, "Hopper")
    assert "exported for Walker2d" in refusal(
        cli, onnx_policy(path, 0, task="Walker2d"), "HalfCheetah"
    )
    assert "format" in refusal(cli, onnx_policy(path, 0, format=2))
    path.write_bytes(path.read_bytes()[:300])
    assert "cut, or is not an ONNX file" in refusal(cli, path)
    monkeypatch.setattr(file, "MAX_POLICY_BYTES", 100)
    assert "limit" in refusal(cli, path)
