"""`check` names each mistake, and passes agents that make none."""

import numpy as np
import pytest

import dadp_bench


class Sound:
    """It has memory and randomness, and keeps to the rules."""

    def __init__(self, task):
        pass

    def reset(self, batch_size, seed):
        self.memory, self.rng = np.zeros((batch_size, 3)), np.random.default_rng(seed)

    def forget(self, first):
        self.memory[first] = 0

    def noise(self):
        return self.rng.normal(0, 0.1, self.memory.shape)

    def answer(self, action):
        return action

    def act(self, obs, reward, first):
        self.forget(first)
        self.memory = 0.9 * self.memory + 0.1 * obs[:, -3:]
        return self.answer(np.tanh(self.memory + self.noise()))


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"answer": lambda self, action: action[:, :2]}, "shape"),
        ({"answer": lambda self, action: action * np.nan}, "NaN"),
        ({"forget": lambda self, first: None}, "memory across episodes"),
        ({"answer": lambda self, action: action - action.mean(axis=0)}, "cross-talk"),
        (
            {
                "forget": lambda self, first: first.any() and self.memory.fill(0),
                "noise": lambda self: 0,
            },
            "cross-talk",
        ),
        ({"noise": lambda self: np.random.default_rng().normal(0, 0.1, 3)}, "ignores its seed"),
        ({"reset": lambda self, size, seed: Sound.reset(self, size, 7)}, "ignores its seed"),
    ],
)
def test_a_mistake_is_named(methods, cause):
    (problem,) = dadp_bench.check(type("Faulty", (Sound,), methods), "Hopper")
    assert cause in problem


@pytest.mark.parametrize(
    "agent",
    [
        Sound,
        "random",
        "fixed",
        "nearest",
        "dadp",
        "meta-dt",
        "oracle",
        "dadp_agents.dadp.context:warm",
    ],
)
def test_a_sound_agent_passes(agent):
    assert dadp_bench.check(agent, "Hopper") == []


def test_the_command_fails_with_the_cause(cli, tmp_path, monkeypatch):
    (tmp_path / "too_few.py").write_text("def make(task):\n    return lambda obs: obs[:, :1]\n")
    monkeypatch.chdir(tmp_path)
    status, _, errors = cli("check", "--agent", "too_few:make", "--task", "Hopper")
    assert status == 1 and "Hopper" in errors and "shape" in errors
    assert cli("check", "--agent", "bc", "--task", "Hopper")[:2] == (0, "ok: Hopper\n")
