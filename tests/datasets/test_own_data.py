"""A user's own data is read as it was meant, in any units, or the cause is named."""

import json
import os

import minari
import numpy as np
import pytest
from gymnasium.spaces import Box
from minari.data_collector import EpisodeBuffer

import dadp_bench
from dadp_bench import InputError
from dadp_bench.datasets import load
from dadp_bench.datasets.store import DATA_FILE, METADATA_FILE, dataset_folder

pytestmark = [pytest.mark.filterwarnings("ignore::UserWarning"), pytest.mark.usefixtures("store")]
STEPS = 60


def rule(signals):
    return np.tanh(signals[:, :1] - signals[:, 1:2]).astype(np.float32)


def record(units=np.float32, bound=2.0, infos=None, data_format="hdf5", **columns):
    rng, episodes = np.random.default_rng(0), []
    for number in range(12):
        signals = rng.normal(size=(STEPS + 1, 3))
        usual = {
            "observations": units(signals),
            "actions": rule(signals[:-1]),
            "rewards": np.arange(STEPS, dtype=float),
            "terminations": np.zeros(STEPS, bool),
            "truncations": np.arange(STEPS) == STEPS - 1,
            "infos": infos(number) if infos else {"domain": np.full(STEPS + 1, number % 2)},
        }
        episodes.append(EpisodeBuffer(**usual | columns))
    spaces = {"observation_space": Box(-np.inf, np.inf, (3,)), "action_space": Box(-bound, bound)}
    minari.create_dataset_from_buffers("lab/own-v0", episodes, data_format=data_format, **spaces)
    return "lab/own-v0"


@pytest.mark.parametrize(
    ("factor", "offset", "bound"),
    [
        ((1, 1, 0), (0, 0, 293.15), 2),
        (0.01, 1000.2, 2),
        ((1, 1, 200), (0, 0, 101_325), 2),
        (1e5, 0, 2),
        (1e-7, 0, 2),
        (1, 0, 100),
        (1, 0, float(np.finfo(np.float32).max)),
    ],
)
def test_the_fit_is_the_same_in_any_units_and_under_stand_in_bounds(
    tmp_path, factor, offset, bound
):
    def units(signals):
        return np.float32(signals * factor + offset)

    settings = {"training.updates": 300, "training.batch": 128, "width": 64}
    out = dadp_bench.train(
        "bc", dataset=record(units, bound), out=tmp_path / "run", settings=settings
    )
    agent, signals = dadp_bench.load_agent(out), np.random.default_rng(1).normal(size=(500, 3))
    agent.reset(500, 0)
    actions = agent.act(units(signals), np.zeros(500), np.ones(500, bool))
    assert np.sqrt(np.square(actions - rule(signals)).mean()) < 0.05


def test_rewards_may_be_a_column():
    data = dadp_bench.load_dataset(record(rewards=np.arange(float(STEPS))[:, None]))
    np.testing.assert_array_equal(data.rewards, np.tile(np.arange(STEPS), 12))


def test_arrow_is_read():
    pytest.importorskip("pyarrow")
    data = dadp_bench.load_dataset(record(data_format="arrow"))
    np.testing.assert_allclose(data.actions, rule(data.observations), atol=1e-6)
    assert data.domains[::STEPS].tolist() == [0, 1] * 6


def test_the_version_of_minari_that_wrote_it_does_not_matter():
    path = dataset_folder(name := record()) / METADATA_FILE
    path.write_text(json.dumps(json.loads(path.read_text()) | {"minari_version": "0.9.9"}))
    assert len(dadp_bench.load_dataset(name).actions) == 12 * STEPS


def test_the_key_that_labels_the_body_can_be_named(cli, tmp_path):
    name = record(infos=lambda number: {"task_index": np.full((STEPS, 1), number % 3, np.float32)})
    with pytest.raises(InputError, match=r"keys \(task_index\) labels the body"):
        dadp_bench.load_dataset(name)
    assert set(dadp_bench.load_dataset(name, domain_key="task_index").domains) == {0, 1, 2}
    flags = "--domain-key", "task_index", "--set", "training.updates=2"
    assert (
        cli("train", "--agent", "bc", "--dataset", name, "--out", tmp_path / "run", *flags)[0] == 0
    )
    assert dadp_bench.read_manifest(tmp_path / "run").domain_key == "task_index"


@pytest.mark.parametrize(
    ("options", "cut", "cause"),
    [
        ({"rewards": np.zeros((STEPS, 2))}, False, "the rewards of episode 0 have the shape"),
        ({"units": lambda signals: np.float32(signals[:-1])}, False, "observations of episode 0"),
        ({"units": lambda signals: signals + 1.7e9}, False, "float32 cannot resolve"),
        ({}, True, "cut or unreadable"),
    ],
)
def test_what_does_not_fit_is_named_and_never_to_be_deleted(options, cut, cause):
    name = record(**options)
    if cut:
        os.truncate(dataset_folder(name) / DATA_FILE, 5000)
    with pytest.raises(InputError, match=cause) as caught:
        dadp_bench.load_dataset(name)
    assert "Delete" not in str(caught.value)


def test_a_second_load_reads_no_episode_and_an_altered_dataset_is_still_refused(monkeypatch):
    name = "dadp/pointrobot/mini-v0"
    first = dadp_bench.load_dataset(name, progress=False)
    with monkeypatch.context() as patch:
        patch.setattr(load, "read_columns", None)
        dadp_bench.load_dataset(name).actions[:] = 7  # This stays in memory.
        np.testing.assert_array_equal(dadp_bench.load_dataset(name).actions, first.actions)
        some = dadp_bench.load_dataset(name, [3])
    np.testing.assert_array_equal(some.actions, first.actions[first.domains == 3])
    path = dataset_folder(name) / DATA_FILE
    before, old = path.stat(), first.actions[:20].tobytes()
    path.write_bytes(path.read_bytes().replace(old, bytes(len(old))))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(InputError, match="cut or altered"):
        dadp_bench.load_dataset(name)
