"""`new`, and the tasks that it writes."""

import pickle
import shutil
from pathlib import Path

import gymnasium as gym
import mujoco
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import dadp_bench
from dadp_bench.core.task_folder import task_class_in
from support import python, trajectory

TETRAHEDRON = "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
SCENE = """<mujoco><compiler meshdir="../meshes"/><include file="parts/robot.xml"/>
<worldbody><geom type="plane" size="5 5 1"/></worldbody></mujoco>"""
ROBOT = """<mujoco><asset><mesh file="tip one.obj"/></asset><worldbody>
<body name="Main Body" pos="0 0 .3"><freejoint/><geom size=".1"/>
<body pos=".2 0 0"><joint name="hip" damping="1"/><geom type="mesh" mesh="tip one"/></body></body>
</worldbody><actuator><position joint="hip" kp="5" ctrlrange="0 1"/></actuator></mujoco>"""


@pytest.fixture
def scene():
    for name, text in {
        "source/xml/scene.xml": SCENE,
        "source/xml/parts/robot.xml": ROBOT,
        "source/meshes/tip one.obj": TETRAHEDRON,
        "source/meshes/unused.obj": TETRAHEDRON,
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return Path("source/xml/scene.xml")


def edited(folder, old, new, name="task.yaml"):
    text = (folder / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new))


def test_the_folder_holds_the_includes_and_meshes_and_stands_alone(cli, scene):
    scene = scene.rename(scene.with_suffix(".XML"))
    assert cli("new", "Mine", "--mjcf", scene, "--out", "my robot")[0] == 0
    shutil.rmtree("source")
    assert [path.name for path in Path("my robot").rglob("*.obj")] == ["tip one.obj"]
    status, output, _ = cli("eval", "--agent", "random", "--task", "my robot", "--split", "Val")
    assert status == 0 and "Val mean return over Mine" in output
    assert list(dadp_bench.get_task("Mine").ranges) == [
        *("main_body_mass", "link2_mass", "friction", "damping", "motor1", "sensor_noise")
    ]


def test_each_factor_changes_its_own_numbers(scene):
    dadp_bench.register_task(dadp_bench.new("Mine", "mine", mjcf=scene))
    usual, other = (
        gym.make("DADP-Mine-IID-v0", domain=body).unwrapped.model
        for body in ({}, {"link2_mass": 2, "friction": 0.5, "damping": 3})
    )
    assert other.body_mass == pytest.approx(usual.body_mass * [1, 1, 2])
    assert other.body_inertia[2] == pytest.approx(2 * usual.body_inertia[2])
    assert other.body_subtreemass[0] == pytest.approx(other.body_mass.sum())
    assert other.geom_friction[:, 0] == pytest.approx(usual.geom_friction[:, 0] / 2)
    assert other.dof_damping[-1] == 3


@pytest.mark.parametrize("robot", ["swimmer", "humanoid"])
def test_the_nominal_body_moves_as_its_file_does_and_is_paid_its_speed(assets, robot):
    task = dadp_bench.register_task(dadp_bench.new("Mine", "mine", mjcf=f"{assets}/{robot}.xml"))
    env, model = (
        gym.make("DADP-Mine-IID-v0", domain={}).unwrapped,
        mujoco.MjModel.from_xml_path(f"{assets}/{robot}.xml"),
    )
    env.reset(seed=0)
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_WARMSTART
    data = mujoco.MjData(model)
    data.qpos, data.qvel, data.ctrl = env.data.qpos, env.data.qvel, model.actuator_ctrlrange[:, 1]
    start = data.qpos[0]
    mujoco.mj_step(model, data, task.frame_skip)
    observation, reward, *_ = env.step(np.ones(model.nu))
    np.testing.assert_allclose(observation, np.r_[data.qpos[2:], data.qvel], atol=1e-5)
    mujoco.mj_subtreeVel(model, data)
    trunk, centre = (data.qpos[0] - start) / env.dt, data.subtree_linvel[1, 0]
    assert reward == pytest.approx(trunk + 1.9 if robot == "humanoid" else centre - 0.01, abs=1e-3)
    assert (task.lowest_height is None) == (robot == "swimmer")


def test_a_loose_object_before_the_robot_is_not_taken_for_it(scene):
    ball = '<worldbody><body pos="2 0 1"><freejoint/><geom size=".1"/></body></worldbody><include'
    scene.write_text(SCENE.replace("<include", ball))
    dadp_bench.register_task(dadp_bench.new("Mine", "mine", mjcf=scene))
    env = gym.make("DADP-Mine-IID-v0", domain={}).unwrapped
    env.reset(seed=0)
    env.data.qvel[[0, 6]] = 5, 1
    assert env.step([0.0])[1] == pytest.approx(1 + 2, abs=0.1)  # Its speed, and 2 for staying up.


def test_a_gymnasium_task_is_that_environment_with_the_bodys_keywords():
    dadp_bench.register_task(dadp_bench.new("Swing", "swing", gym="Pendulum-v1"))
    ours, theirs = gym.make("DADP-Swing-IID-v0", domain={"g": 4}), gym.make("Pendulum-v1", g=4)
    cosine, sine, speed = ours.reset(seed=0)[0]
    theirs.reset(seed=0)
    theirs.unwrapped.state = np.array([np.arctan2(sine, cosine), speed])
    for action in (-1.0, 0.25):
        found, expected = ours.step([action]), theirs.step([2 * action])
        np.testing.assert_allclose(np.hstack(found[:2]), np.hstack(expected[:2]), atol=1e-5)
    assert ours.spec.max_episode_steps == 200
    with pytest.raises(dadp_bench.InputError, match="cannot be restored"):
        ours.unwrapped.set_state(ours.unwrapped.get_state())


def test_a_gymnasium_model_takes_the_edits_and_both_environments_agree():
    dadp_bench.register_task(dadp_bench.new("Hop", "hop", gym="Hopper-v5"))
    plain = trajectory(gym.make("DADP-Hop-IID-v0", domain={}), 10)
    for body in ({"foot_mass": 3}, {"motor1": 0}, {"locked2": 1}, {"slope": 5}, {"damping": 9}):
        assert abs(trajectory(gym.make("DADP-Hop-IID-v0", domain=body), 10) - plain).max() > 1e-3
    ours, theirs = (gym.make_vec("DADP-Hop-Random-v0", 2, mode) for mode in (None, "sync"))
    assert (ours.reset(seed=3)[0] == theirs.reset(seed=3)[0]).all()
    for action in np.random.default_rng(0).uniform(-1, 1, (50, 2, 3)):
        assert data_equivalence(ours.step(action)[:4], theirs.step(action)[:4], exact=True)


@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(1, 2**32 - 1))
def test_drawn_splits_are_frozen_by_their_seed_apart_and_in_range(seed):
    first, again, other = (
        dadp_bench.new("Swing", f"{name}{seed}", gym="Pendulum-v1") for name in "abc"
    )
    edited(other, "draw: 15, seed: 0", f"draw: 15, seed: {seed}")
    tasks = [task_class_in(folder).instance() for folder in (first, again, other)]
    bodies = [[body.values for body in task.scored] for task in tasks]
    assert bodies[0] == bodies[1] and bodies[0][:30] == bodies[2][:30] and bodies[0] != bodies[2]
    assert len(set(bodies[2])) == 45
    assert all(tasks[2].has_in_range(dict(values)) for values in bodies[2])


def test_stated_bounds_give_a_scale_and_a_board_and_raw_returns_do_not(cli):
    raw, scaled = (dadp_bench.new(name, name, gym="Pendulum-v1") for name in ("Raw", "Scaled"))
    edited(scaled, "# bounds: [0, 1000]", "bounds: [-2e3, 0]")
    for folder in (raw, scaled):
        flags = "--task", folder, "--split", "OOD", "Fresh", "--protocol", "standard"
        assert cli("eval", "--agent", "random", *flags, "--out", f"{folder}.json")[0] == 0
    for score in dadp_bench.load_result("Scaled.json").scores:
        assert score.normalized == pytest.approx(100 + score.mean_return / 20)
    assert dadp_bench.load_result("Raw.json").scores[0].normalized is None
    assert "OOD raw return on suite raw" in cli("compare", "Raw.json")[1]
    assert "State `bounds`" in cli("submit", "Raw.json")[2]
    assert cli("submit", "Scaled.json")[0] == cli("leaderboard", "rerun")[0] == 0


def test_other_processes_find_the_folder(monkeypatch):
    task = dadp_bench.register_task(dadp_bench.new("Swing", "swing", gym="Pendulum-v1"))
    assert python(f"import pickle; print(pickle.loads({pickle.dumps(task)!r}).name)") == "Swing\n"
    monkeypatch.setenv("DADP_BENCH_TASKS", "swing")
    assert python("import dadp_bench; print(dadp_bench.get_task('swing').horizon)") == "200\n"


def test_a_name_in_a_file_never_runs_a_folders_code():
    folder = dadp_bench.new("Swing", "swing", gym="Pendulum-v1")
    (folder / "__init__.py").write_text("open('ran', 'w')")
    with pytest.raises(dadp_bench.InputError, match="register_task"):
        dadp_bench.get_task("./swing")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Mine", "--mjcf", "idle.xml"], "no actuators"),
        (["Mine", "--mjcf", "source/xml/scene.xml"], "tip one.obj"),
        (["Mine", "--mjcf", "absent.xml"], "is not a file"),
        (["Mine", "--gym", "CartPole-v1"], "action space of CartPole-v1 is a Discrete"),
        (["Mine", "--gym", "Goal-v0"], "is a Dict"),
        (["Mine", "--gym", "Nothing-v0"], "cannot make Nothing-v0"),
        (["Mine"], "either --mjcf"),
        (["hopper", "--gym", "Pendulum-v1"], "already a task"),
        (["my robot", "--gym", "Pendulum-v1"], "letters and digits"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(cli, scene, arguments, cause):
    Path("idle.xml").write_text(
        ROBOT.partition("<actuator>")[0]
        .replace("tip one.obj", "source/meshes/unused.obj")
        .replace('mesh="tip one"', 'mesh="unused"')
        + "</mujoco>"
    )
    Path("source/meshes/tip one.obj").unlink()
    as_dict = gym.spaces.Dict({"a": gym.spaces.Box(0, 1)})
    gym.register(
        "Goal-v0", lambda: gym.wrappers.TransformObservation(gym.make("Pendulum-v1"), dict, as_dict)
    )
    status, _, errors = cli("new", *arguments, "--out", "mine")
    assert status == 2 and cause in errors and not Path("mine").exists()


def test_a_folder_that_exists_is_left_alone(cli):
    Path("mine").mkdir()
    Path("mine/task.yaml").write_text("precious")
    status, _, errors = cli("new", "Mine", "--gym", "Pendulum-v1", "--out", "mine")
    assert status == 2 and "another --out" in errors
    assert [path.read_text() for path in Path("mine").iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("task.yaml", "motor1:", "motor9:", "no motor9"),
        ("task.yaml", "draw: 5,", "draw: 5, bodies: [[]],", "not both"),
        ("task.yaml", "# bounds: [0, 1000]", "bounds: [5, 5]", "a higher one"),
        ("__init__.py", "return speed", "return sped", "NameError"),
        ("__init__.py", "import numpy", "import nothing", "ModuleNotFoundError"),
    ],
)
def test_a_bad_edit_is_named(cli, scene, name, old, new, cause):
    edited(dadp_bench.new("Mine", "mine", mjcf=scene), old, new, name)
    status, _, errors = cli("eval", "--agent", "random", "--task", "mine")
    assert status == 2 and cause in errors
