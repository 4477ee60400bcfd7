"""Training and acting with `--device cuda`. Skipped where torch finds no GPU."""

import numpy as np
import pytest
import torch

import dadp_bench
from support import MINI, TINY, interrupt_third_block

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

GPU = "cuda"
STAGES = {
    "kalman": ["codes.", "filter.", "policy."],
    "dadp": ["encoder.", "policy."],
    "dadp-plus": ["dynamics.", "policy."],
    "diffusion": ["policy."],
    "corro": ["generator.", "encoder.", "policy."],
    "focal": ["encoder.", "policy."],
    "unicorn": ["encoder.", "policy."],
    "prompt-dt": ["policy."],
    "meta-dt": ["encoder.", "policy."],
    "bc": [""],
    "oracle": [""],
}
PRESETS = [(agent, "compact") for agent in STAGES]
PRESETS += [(agent, "paper") for agent in STAGES if agent not in ("dadp-plus", "kalman")]


def first_actions(agent, data):
    """Its actions (4, 2, A) on the openings of two episodes."""
    agent.reset(2, 0)
    for slot in range(2) if isinstance(agent, dadp_bench.PrivilegedAgent) else ():
        agent.reveal_body(slot, data.domain_parameters[0])
    rows = data.boundaries[:2] + np.arange(4)[:, None]
    return np.array(
        [
            agent.act(data.observations[now], np.zeros(2), np.full(2, step == 0))
            for step, now in enumerate(rows)
        ]
    )


def assert_acts_alike_on_both(name, checkpoint, data):
    agents = [dadp_bench.make_agent(name, "Walker2d", checkpoint, one) for one in (GPU, "cpu")]
    assert agents[0].model.mean.device.type == GPU
    on_gpu, on_cpu = (first_actions(agent, data) for agent in agents)
    assert abs(on_cpu).max() > 0
    np.testing.assert_allclose(on_gpu, on_cpu, atol=5e-3, equal_nan=False)


@pytest.mark.parametrize("agent", [one for one in STAGES if one not in ("focal", "unicorn")])
def test_a_shipped_checkpoint_acts_as_on_the_cpu(agent, mini):
    assert_acts_alike_on_both(agent, None, mini)


@pytest.mark.parametrize(("agent", "preset"), PRESETS)
def test_what_the_gpu_trains_acts_on_either_device(cli, agent, preset, mini, tmp_path):
    flags = "--agent", agent, "--preset", preset, "--dataset", MINI, "--device", GPU
    short = [f"{stage}training.updates=200" for stage in STAGES[agent]]
    assert cli("train", "--task", "Walker2d", *flags, "--set", *short, "--out", tmp_path)[0] == 0
    assert_acts_alike_on_both(agent, tmp_path, mini)


@pytest.mark.parametrize(
    "setting",
    [
        "policy.training.bfloat16=true",
        "policy.training.compile=true",
        "policy.memory=100",
        "encoder.supervised=true",
    ],
)
def test_an_option_of_dadp_learns_and_is_scored(cli, setting, mini, tmp_path):
    assert cli(*TINY, setting, "--device", GPU, "--out", tmp_path)[0] == 0
    losses = np.genfromtxt(tmp_path / "policy.csv", delimiter=",", names=True)["loss"]
    assert losses[-1] < losses[0]
    flags = "--checkpoint", tmp_path, "--split", "Val", "--device", GPU
    assert cli("eval", "--agent", "dadp", *flags)[0] == 0


@pytest.mark.parametrize("optimiser", ["soap", "adamw"])
@pytest.mark.parametrize("devices", [(GPU, GPU), (GPU, "cpu"), ("cpu", GPU)], ids="-".join)
def test_a_run_resumes_on_either_device(cli, devices, optimiser, mini, tmp_path, monkeypatch):
    begun = interrupt_third_block(monkeypatch)
    command = *TINY, f"policy.training.optimiser={optimiser}", "--out"
    assert [cli(*command, tmp_path / "cut", "--device", one)[0] for one in devices] == [130, 0]
    assert begun == [0, 0, 100, 100, 200]
    if devices == (GPU, GPU):
        assert cli(*command, tmp_path / "whole", "--device", GPU)[0] == 0
        cut, whole = (dadp_bench.read_manifest(tmp_path / name) for name in ("cut", "whole"))
        assert cut.sha256 == whole.sha256
