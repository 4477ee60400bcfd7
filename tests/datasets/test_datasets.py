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
from dadp_bench.datasets.catalog import Plan, catalog, make_plan
from dadp_bench.datasets.store import dataset_folder, file_digest
from dadp_bench.datasets.verify import dataset_problems
from dadp_bench.experts.policy import training_specialist
from dadp_bench.experts.weights import expert_actions
from support import COMMAND, FIXTURES, MINI, python, with_file_limit

OWN = "mine/walker2d/test-v0"
BUILD_RANDOM = [*COMMAND, "datasets", "build", OWN, "--policy", "random", "--episodes"]
RANDOM = Plan(id=OWN, task=get_task("Walker2d"), episodes=2, policy="random")


def test_the_catalogue_has_the_documented_counts(cli, mini):
    counts = {name: plan.episodes for name, plan in catalog().items() if "/walker2d/" in name}
    assert list(counts.values()) == [300, 100, 4, 50]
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


@pytest.mark.slow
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
        Plan(id=OWN, task=get_task("Walker2d"), episodes=60, policy="random"), progress=False
    )
    assert 0 < len(collected) < 6 and minari.load_dataset(OWN).total_episodes == 1500
    assert not list(store.glob(".*/*/*"))


def test_shards_of_another_plan_are_not_resumed_from(store, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(build, "install", lambda *arguments: 1 / 0)
        build.build_dataset(
            Plan(id=OWN, task=get_task("Walker2d"), episodes=1, policy="random"), progress=False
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


def edit_metadata(folder, **changes):
    metadata = json.loads((folder / "metadata.json").read_text())
    metadata["dadp_bench"] |= changes
    (folder / "metadata.json").write_text(json.dumps(metadata))


def zero_actions(folder):
    with h5py.File(folder / "main_data.hdf5", "a") as file:
        file["episode_3/actions"][:] = 0


@pytest.mark.parametrize(
    ("alter", "cause"),
    [
        (zero_actions, "checksum"),
        (lambda folder: edit_metadata(folder, mujoco="3.1.0"), "MuJoCo 3.1.0"),
        (lambda folder: edit_metadata(folder, noise=0.5), "not collected as"),
        (lambda folder: edit_metadata(folder, domains=[{"friction": 1}] * 25), "domain table"),
    ],
)
def test_altered_data_is_refused_at_every_load(cli, copy_of_mini, tmp_path, alter, cause):
    alter(copy_of_mini)
    status, _, errors = train_on(cli, MINI, tmp_path)
    assert status == 2 and cause in errors and f"Delete {copy_of_mini.parent}" in errors


def test_a_cut_copy_is_named_and_not_its_original(copy_of_mini):
    copy = shutil.copytree(copy_of_mini.parent, dataset_folder("mine/copy-v0"))
    os.truncate(copy / "data/main_data.hdf5", 10_000)
    with pytest.raises(InputError, match=r"^mine/copy-v0 is damaged") as caught:
        dadp_bench.load_dataset("mine/copy-v0")
    assert MINI not in str(caught.value)


@pytest.mark.slow
def test_another_tasks_data_is_refused_though_the_sizes_match(store):
    build.build_dataset(RANDOM, progress=False)
    with pytest.raises(InputError, match="recorded on Walker2d"):
        dadp_bench.train("bc", "HalfCheetah", store / "run", dataset=OWN)
    with pytest.raises(InputError, match="recorded on Walker2d, not on HalfCheetah"):
        dadp_bench.train("bc", "HalfCheetah", store / "run", dataset=MINI)


@pytest.mark.parametrize(
    ("remains", "listed"), [(None, "no"), (b"", "no"), (b"\x89HDF", "damaged")]
)
def test_the_remains_of_a_download_are_built_again(cli, store, remains, listed):
    name = "dadp/door/mini-v0"
    folder = shutil.copytree(FIXTURES / "dataset-1", dataset_folder(name))
    (folder / "data/main_data.hdf5").unlink()
    if remains is not None:
        (folder / "data/main_data.hdf5").write_bytes(remains)
    assert [name, listed] in [line.split()[:2] for line in cli("datasets", "list")[1].splitlines()]
    assert "Built" in cli("datasets", "build", name)[1] and cli("datasets", "verify", name)[0] == 0


def test_a_cut_shard_is_collected_again(store, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(build, "install", lambda *arguments: 1 / 0)
        build.build_dataset(RANDOM, progress=False)
    (shard,) = store.glob(".*/*/*/0.safetensors")
    os.truncate(shard, shard.stat().st_size // 2)
    assert (
        build.build_dataset(RANDOM, progress=False) and dataset_problems(OWN, progress=False) == []
    )


@pytest.mark.parametrize("limit", [10_000, 200_000])  # In the shard, and in the HDF5 file.
def test_a_build_without_room_says_so_in_one_line_and_resumes(store, limit):
    ended = with_file_limit(limit, *BUILD_RANDOM, "2")
    assert ended.returncode == 1 and "Traceback" not in ended.stderr
    assert ended.stderr.splitlines()[-1].startswith(f"error: Could not write {store}")
    assert (
        build.build_dataset(RANDOM, progress=False) and dataset_problems(OWN, progress=False) == []
    )


def test_no_test_bodys_specialist_drives_or_labels_data(store):
    task = get_task("Hopper")
    bodies = [domain.parameters for domain in task.splits["OOD"].domains[:3]]
    build.build_dataset(
        make_plan("mine/hopper/ood-v0", domains=bodies, episodes=1, noise=0.1), progress=False
    )
    data = dadp_bench.load_dataset("mine/hopper/ood-v0", progress=False)
    for rows in (slice(first, first + 5) for first in data.boundaries[:-1]):
        answers = (
            expert_actions(training_specialist(task, at), data.observations[rows])
            for at in range(25)
        )
        assert any(np.allclose(one, data.expert_actions[rows], atol=1e-5) for one in answers)


BODIES = [
    {"friction": 0.2, "mass_scale": 2},
    {"friction": [0.5, 2], "action_delay": 1, "changes": {9: {"gravity": 5}}},
]


@pytest.mark.parametrize("domains", [None, BODIES])
def test_the_recovered_environment_replays_each_episode_exactly(store, domains):
    name = "mine/hopper/test-v0"
    build.build_dataset(make_plan(name, domains=domains, episodes=1, noise=0.1), progress=False)
    assert dataset_problems(name, progress=False) == []
    data = minari.load_dataset(name)
    env = data.recover_environment()
    for episode, stored in zip(data, data.storage.get_episode_metadata(range(2)), strict=False):
        first, info = env.reset(seed=stored["seed"], options=stored["options"])
        observations = [first, *(env.step(action)[0] for action in episode.actions)]
        assert (observations == episode.observations).all() and info["domain"] == episode.id
    if domains:
        columns = data.storage.metadata["dadp_bench"]["parameter_columns"]
        assert data[1].infos["parameters"][8:10, columns.index("gravity")].tolist() == [9.81, 5]
        assert dadp_bench.load_dataset(name, progress=False).domain_parameters is None


def test_combined_data_keeps_its_table_or_is_refused(store):
    for name in ("one", "two"):
        build.build_dataset(
            make_plan(f"mine/walker2d/{name}-v0", policy="random", episodes=1), progress=False
        )
    shutil.copytree(FIXTURES / "dataset-1", dataset_folder("sample/walker2d/format1-v0"))
    one, two, other = map(
        minari.load_dataset,
        ("mine/walker2d/one-v0", "mine/walker2d/two-v0", "sample/walker2d/format1-v0"),
    )
    minari.combine_datasets([one, two], "same-v0")
    assert len(dadp_bench.load_dataset("same-v0", progress=False).domain_parameters) == 25
    minari.combine_datasets([one, other], "mixed-v0")
    with pytest.raises(InputError, match="different bodies"):
        dadp_bench.load_dataset("mixed-v0", progress=False)
