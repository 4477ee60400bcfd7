import os

import pytest
from hypothesis import settings

import dadp_bench
from dadp_bench.cli.main import main
from support import MINI, TINY

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_machine(tmp_path_factory):
    """No test reads or writes the user's own datasets, tokens or current folder."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MINARI_DATASETS_PATH", str(home / "datasets"))
        patch.setenv("HF_HOME", str(home / "hub"))
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("NO_PROXY", "127.0.0.1")
        inherited = "HF_TOKEN", "HF_HUB_ETAG_TIMEOUT", "MINARI_REMOTE"
        for name in [name for name in os.environ if name.startswith(inherited)]:
            patch.delenv(name)
        patch.chdir(home)
        yield


@pytest.fixture
def cli(capsys):
    """Run a command in this process. Returns its exit status, output and errors."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def mini(private_machine):
    return dadp_bench.load_dataset(MINI, progress=False)


@pytest.fixture
def store(tmp_path, monkeypatch):
    """An empty Minari store."""
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture(scope="session")
def checkpoint(mini, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkpoint")
    assert main([*TINY, "--out", str(folder)]) == 0
    return folder
