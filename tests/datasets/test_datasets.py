"""Building, loading and verifying datasets."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import time
from collections import namedtuple

import gymnasium as gym
import h5py
import minari
import numpy as np
import pytest
from minari.data_collector import EpisodeBuffer

import dadp_bench
from dadp_bench import InputError, get_task
from dadp_bench.datasets import build, collect
from dadp_bench.datasets.catalog import Plan, catalog, dataset_folder, file_digest
from dadp_bench.datasets.verify import dataset_problems
from support import COMMAND, FIXTURES, MINI, python

OWN = "mine/walker2d/test-v0"
BUILD_RANDOM = [*COMMAND, "datasets", "build", OWN, "--policy", "random", "--episodes"]
RANDOM = Plan(id=OWN, task="Walker2d", episodes=2, policy="random")


def test_the_catalogue_has_the_documented_counts(cli, mini):
    counts = {name: plan.episodes for name, plan in catalog().items() if "walker2d" in name}
    assert list(counts.values()) == [300, 100, 4]
    line = next(line for line in cli("datasets", "list")[1].splitlines() if MINI in line)
    assert line.split()[1:4] == ["yes", "100", "100,000"]
    size = (dataset_folder(MINI) / "data/main_data.hdf5").stat().st_size
    assert 0.85 < size / catalog()[MINI].size_bound() <= 1


def test_mini_is_whole_expert_episodes_of_the_training_domains(mini):
    assert mini.observations.shape == (100_000, 17) and mini.observations.dtype == np.float32
    assert mini.domains[mini.boundaries[:-1]].tolist() == np.arange(25).repeat(4).tolist()
    assert mini.domain_parameters == [
        one.parameters for one in get_task("Walker2d").splits["IID"].domains
    ]
    assert not mini.terminations.any()
    assert (np.flatnonzero(mini.truncations) == mini.boundaries[1:] - 1).all()
    assert (mini.observations.std(axis=0) > 0.01).all(), "an observation column is constant"
    for domain, reference in enumerate(get_task("Walker2d").references["IID"]):
        assert 85 < reference.normalized(mini.rewards[mini.domains == domain].sum() / 4) < 120
    assert dataset_problems(MINI, progress=False) == []


def test_flat_arrays_replay_and_no_transition_spans_a_reset(mini):
    some = dadp_bench.load_dataset(MINI, domains=[7, 3], progress=False)
    assert set(some.domains) == {3, 7} and some.boundaries[-1] == 8000
    for step in (0, 500, 999, 1000, 7999):
        env = gym.make("DADP-Walker2d-IID-v0", domain=some.domains[step]).unwrapped
        env.set_state(env.task.state_from(some.observations[step]))
        observation, reward, *_ = env.step(some.actions[step])
        np.testing.assert_allclose(observation, some.next_observations[step], atol=2e-3)
        assert reward == pytest.approx(some.rewards[step], abs=2e-3)
    with pytest.raises(InputError, match=r"domains \[25\]"):
        dadp_bench.load_dataset(MINI, domains=[1, 25], progress=False)


def test_the_stock_minari_tools_work_without_importing_us(mini):
    code = (
        "import minari, numpy as np\n"
        "from minari.cli import app\n"
        f"data = minari.load_dataset('{MINI}')\n"
        "env = data.recover_environment()\n"
        "assert env.observation_space == data.observation_space and 'domain' in env.reset()[1]\n"
        "returns = np.array([episode.rewards.sum() for episode in data.iterate_episodes()])\n"
        "assert 0.95 < minari.get_normalized_score(data, returns).mean() < 1.1\n"
        "app(['list', 'local'], standalone_mode=False)\n"
        f"app(['show', '{MINI}'], standalone_mode=False)"
    )
    output = python(code, env=os.environ | {"COLUMNS": "200"})
    assert MINI in output and "DADP-Walker2d-IID-v0" in output
    metadata = (dataset_folder(MINI) / "data/metadata.json").read_text()
    assert str(dataset_folder(MINI).parents[3]) not in metadata
    assert json.loads(json.loads(metadata)["env_spec"])["additional_wrappers"] == []


def test_noisy_data_keeps_falls_and_the_clean_action(cli, store):
    assert cli("datasets", "build", OWN, "--noise", "0.5", "--episodes", "1")[0] == 0
    data = dadp_bench.load_dataset(OWN, progress=False)
    assert data.terminations.any()
    assert ((data.terminations | data.truncations).nonzero()[0] == data.boundaries[1:] - 1).all()
    unclipped = abs(data.expert_actions) < 0.1
    assert (data.actions - data.expert_actions)[unclipped].std() == pytest.approx(0.48, abs=0.04)
    assert cli("datasets", "verify", OWN)[0] == 0


def test_own_bodies_are_numbered_and_can_be_trained_on(cli, store, tmp_path):
    (tmp_path / "bodies.yaml").write_text("- friction: 0.5\n- mass_scale: 2\n")
    flags = "--domains", tmp_path / "bodies.yaml", "--episodes", "2", "--policy", "random"
    assert cli("datasets", "build", OWN, *flags)[0] == 0
    data = dadp_bench.load_dataset(OWN, progress=False)
    assert set(data.domains) == {0, 1} and data.domain_parameters[1]["mass_scale"] == 2
    assert cli("datasets", "verify", OWN)[0] == 0
    assert train_on(cli, OWN, tmp_path)[0] == 0


def test_train_prints_a_command_that_scores_the_checkpoint(cli, store, tmp_path):
    assert cli("datasets", "build", OWN, "--episodes", "1", "--policy", "random")[0] == 0
    output = train_on(cli, OWN, tmp_path / "Jo's runs")[1]
    program, *arguments = shlex.split(output.splitlines()[-1])
    status, scores, _ = cli(*arguments)
    assert (program, status) == ("dadp-bench", 0) and "OOD" in scores


def train_on(cli, name, folder):
    brief = "--set", "encoder.training.updates=2", "policy.training.updates=2"
    return cli(
        "train",
        "--agent",
        "dadp",
        "--task",
        "Walker2d",
        "--dataset",
        name,
        "--out",
        folder / "run",
        *brief,
    )


@pytest.mark.filterwarnings("ignore:.*None")
@pytest.mark.parametrize(
    ("size", "infos", "cause"),
    [
        (17, {"domain": np.full(31, 70)}, None),
        (17, {"body": np.zeros(31)}, 'no infos["domain"]'),
        (17, {"domain": np.arange(31)}, "one whole number"),
        (11, {"domain": np.zeros(31)}, "has 11 observations"),
    ],
)
def test_a_strangers_dataset_trains_or_is_told_what_it_lacks(
    cli, store, tmp_path, size, infos, cause
):
    rng, flags = np.random.default_rng(0), np.zeros(30, bool)
    episode = EpisodeBuffer(
        observations=rng.normal(size=(31, size)),
        actions=rng.uniform(-1, 1, (30, 6)),
        rewards=np.ones(30),
        terminations=flags,
        truncations=flags,
        infos=infos,
    )
    spaces = {
        "observation_space": gym.spaces.Box(-9, 9, (size,)),
        "action_space": gym.spaces.Box(-1, 1, (6,)),
    }
    minari.create_dataset_from_buffers("theirs-v0", [episode], **spaces)
    status, _, errors = train_on(cli, "theirs-v0", tmp_path)
    assert status == 0 if cause is None else cause in errors


def shift_actions(file):
    actions = file["episode_5/actions"]
    actions[:] = np.roll(actions[:], 1, axis=0)


def shift_action_columns(file):
    actions = file["episode_5/actions"]
    actions[:] = np.roll(actions[:], 1, axis=1)


def swap_labels(file):
    file["episode_16/infos/domain"][:], file["episode_20/infos/domain"][:] = (
        5,
        4,
    )  # Only friction differs.


def flag_early(file):
    file["episode_0/terminations"][10] = True


def repeat_episode(file):
    del file["episode_1"]
    file.copy("episode_0", "episode_1")


def inflate_rewards(file):
    for episode in range(4):
        file[f"episode_{episode}/rewards"][:] *= 1.5


@pytest.fixture
def copy_of_mini(mini, tmp_path, monkeypatch):
    source = dataset_folder(MINI)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    return shutil.copytree(source, dataset_folder(MINI)) / "data"


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (shift_actions, "(first: 5), the stored actions do not replay"),
        (shift_action_columns, "(first: 5), the stored actions do not replay"),
        (swap_labels, "(first: 16"),
        (flag_early, "flags are wrong"),
        (repeat_episode, "repeated"),
        (inflate_rewards, "Domain 0 has a mean return"),
    ],
)
def test_verify_catches_wrong_content_even_under_a_matching_checksum(
    cli, copy_of_mini, forge, cause
):
    with h5py.File(copy_of_mini / "main_data.hdf5", "a") as file:
        forge(file)
    metadata = json.loads((copy_of_mini / "metadata.json").read_text())
    metadata["dadp_bench"]["sha256"] = file_digest(copy_of_mini / "main_data.hdf5")
    (copy_of_mini / "metadata.json").write_text(json.dumps(metadata))
    status, _, errors = cli("datasets", "verify", MINI)
    assert status == 1 and cause in errors and "checksum" not in errors


@pytest.mark.parametrize("name", ["main_data.hdf5", "metadata.json"])
def test_a_cut_file_is_named_by_verify_and_by_loading(cli, copy_of_mini, name):
    os.truncate(copy_of_mini / name, (copy_of_mini / name).stat().st_size // 2)
    status, _, errors = cli("datasets", "verify", MINI)
    assert status != 0 and "damaged" in errors
    with pytest.raises(InputError, match="damaged"):
        dadp_bench.load_dataset(MINI, progress=False)


def test_a_killed_build_leaves_no_dataset_and_resumes(store, monkeypatch):
    with subprocess.Popen([*BUILD_RANDOM, "60"], stderr=subprocess.DEVNULL) as process:
        while not list(store.glob(".*/*/*/0.safetensors")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGKILL)
    assert minari.list_local_datasets() == {} and not dataset_folder(OWN).exists()

    collected = []
    monkeypatch.setattr(
        build, "collect_shard", lambda *a: collected.append(a) or collect.collect_shard(*a)
    )
    assert build.build_dataset(
        Plan(id=OWN, task="Walker2d", episodes=60, policy="random"), progress=False
    )
    assert 0 < len(collected) < 6 and minari.load_dataset(OWN).total_episodes == 1500
    assert not list(store.glob(".*/*/*"))


def test_shards_of_another_plan_are_not_resumed_from(store, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(build, "install", lambda *arguments: 1 / 0)
        build.build_dataset(
            Plan(id=OWN, task="Walker2d", episodes=1, policy="random"), progress=False
        )
    assert minari.list_local_datasets() == {}
    build.build_dataset(RANDOM, progress=False)
    assert dataset_problems(OWN, progress=False) == []


def test_two_builds_at_once_give_one_sound_dataset(store):
    builds = [
        subprocess.Popen([*BUILD_RANDOM, "8"], stdout=subprocess.PIPE, text=True) for _ in range(2)
    ]
    outputs = [process.communicate()[0] for process in builds]
    assert sorted("already built" in output for output in outputs) == [False, True]
    assert dataset_problems(OWN, progress=False) == []


def test_a_full_disk_is_noticed_first(store, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: namedtuple("Usage", "free")(1000))
    with pytest.raises(InputError, match="MINARI_DATASETS_PATH"):
        build.build_dataset(RANDOM, progress=False)


def test_a_stored_format_1_dataset_still_opens_and_verifies(store):
    name = "sample/walker2d/format1-v0"
    shutil.copytree(FIXTURES / "dataset-1", dataset_folder(name))
    assert dataset_problems(name, progress=False) == []
    data = dadp_bench.load_dataset(name, progress=False)
    assert len(data.boundaries) == 3 and data.expert_actions.shape == data.actions.shape
