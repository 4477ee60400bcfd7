import os

import gymnasium
import pytest

from dadp_bench.core import registry


@pytest.fixture(autouse=True)
def private_tasks(monkeypatch, tmp_path):
    """The tasks that a test opens are forgotten after it."""
    monkeypatch.setattr(registry, "_tasks", dict(registry._tasks))
    monkeypatch.setattr(registry, "_named_folders", set())
    monkeypatch.chdir(tmp_path)
    known = set(gymnasium.registry)
    yield
    for name in set(gymnasium.registry) - known:
        del gymnasium.registry[name]


@pytest.fixture
def assets():
    return os.path.join(gymnasium.__path__[0], "envs", "mujoco", "assets")  # noqa: PTH118
