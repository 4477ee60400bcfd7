"""Whatever a user's MuJoCo model holds, it is simulated as it says or refused by name."""

import itertools
import pickle
import sys
import types

import gymnasium as gym
import mujoco
import numpy as np
import pytest

import dadp_bench
from dadp_bench import InputError
from dadp_bench.core import registry
from dadp_bench.envs.single import DomainEnv
from dadp_bench.envs.vector import DomainVectorEnv

CARD = """horizon: 20
groups: [{load: [1, 2]}]
columns: [load]
splits: {IID: {role: train, bodies: [[1], [2]]}}"""
MOTOR = '<actuator><motor joint="rail" gear="5" {}/></actuator>'
CORD = '<tendon><fixed name="cord" {}><joint joint="rail" coef="1"/></fixed></tendon>'
PID = (
    '<extension><plugin plugin="mujoco.pid"/></extension><actuator><plugin plugin="mujoco.pid" '
    'joint="rail" actdim="2"><config key="kp" value="{}"/><config key="ki" value="1"/>'
    '<config key="slewmax" value="3"/></plugin></actuator>'
)
NUMBERS = itertools.count()


class Slider(dadp_bench.MujocoTask):
    """One mass on a rail. The observation is its position, its speed and `extra`."""

    parameters = (dadp_bench.Parameter("load", "", "kg", nominal=1.0, low=0.1, high=10),)
    observation_size, action_size = 3, 1
    frame_skip, step_seconds = 2, 0.02
    axis, joint, options, flags, world, top = "1 0 0", "", "", "", "", ""
    rest = MOTOR.format("")

    def design(self, body):
        text = f"""<mujoco>{self.top}
          <option timestep="0.01" {self.options}><flag {self.flags}/></option>
          <worldbody>{self.world}<body>
            <joint name="rail" type="slide" axis="{self.axis}" {self.joint}/>
            <geom size="0.1" mass="LOAD"/><site name="imu"/>
          </body></worldbody>{self.rest}</mujoco>"""
        return mujoco.MjSpec.from_string(text.replace("LOAD", str(body["load"])))

    def start(self, model, rng):
        return np.zeros(2)

    def extra(self, sim):
        return 0 * sim.qpos

    def observe(self, sim):
        return np.concatenate((sim.qpos, sim.qvel, self.extra(sim)), axis=-1, dtype=np.float32)

    def outcome(self, sim, before, action, body):
        return sim.qpos[..., 0], np.zeros(sim.qpos.shape[:-1], bool)


@pytest.fixture
def slider(tmp_path, monkeypatch):
    """Makes a task from `Slider` with other members."""
    (tmp_path / "task.yaml").write_text(CARD)
    module = types.ModuleType("sliders")
    module.__file__ = str(tmp_path / "sliders.py")
    monkeypatch.setitem(sys.modules, "sliders", module)
    monkeypatch.setattr(registry, "_tasks", dict(registry._tasks))
    monkeypatch.setattr(gym.envs.registration, "registry", dict(gym.registry))

    def make(**members):
        name = f"Slider{next(NUMBERS)}"
        kind = type(name, (Slider,), {"name": name, "__module__": "sliders"} | members)
        setattr(module, name, kind)
        return dadp_bench.register_task(kind)

    return make


def reading(field, *index):
    def extra(self, sim):
        return np.asarray(getattr(sim, field))[..., *index][..., None]

    return {"derived_fields": (field,), "extra": extra}


def sensor(text):
    return {"rest": f"{Slider.rest}<sensor>{text}</sensor>"} | reading("sensordata", 0)


def actuator(text):
    return {"rest": f"<actuator>{text}</actuator>"}


FLOOR = {"axis": "0 0 1", "world": '<geom type="plane" size="1 1 1" pos="0 0 -0.0999"/>'}
MARKER = {"world": '<body mocap="true" pos="LOAD 1 0"/>'} | reading("xpos", 1, 0)
MODELS = {
    "accelerometer": sensor('<accelerometer site="imu"/>'),
    "clock": sensor("<clock/>"),
    "late sensor": sensor('<jointpos joint="rail" delay="0.03" nsample="6"/>'),
    "slow sensor": sensor('<jointpos joint="rail" interval="0.05" nsample="2"/>'),
    "time": reading("time"),
    "last control": reading("ctrl", 0),
    "late motor": {"rest": MOTOR.format('delay="0.05" nsample="8"')},
    "filter": actuator('<general joint="rail" dyntype="filter" dynprm="0.1"/>'),
    "plug-in": {"rest": PID.format(5)},
    "plastic spring": {"joint": 'stiffness="100" springyield="0.001"'},
    "marker": MARKER,
    "contact force": FLOOR | reading("cfrc_ext", 1, 5),
    "range of each body": {"rest": MOTOR.format('ctrlrange="-LOAD LOAD"')},
}


def played(env, steps):
    pushes = np.cos(np.arange(steps))
    seen = [env.step(np.full(env.action_space.shape, push))[0] for push in pushes]
    return np.reshape(seen, (steps, -1))


@pytest.mark.parametrize("members", MODELS.values(), ids=MODELS)
def test_a_used_slot_plays_as_a_new_single_environment(slider, members):
    task, changes = slider(**members), {4: {"load": 3}}
    slot, single = DomainVectorEnv(1, task, changes=changes), DomainEnv(task, changes=changes)
    slot.reset(options={"domain": 0})
    played(slot, 7)
    firsts = [env.reset(options={"domain": 1})[0].ravel() for env in (slot, single)]
    np.testing.assert_array_equal(*firsts)
    np.testing.assert_array_equal(played(slot, 8), played(single, 8))


@pytest.mark.parametrize("members", MODELS.values(), ids=MODELS)
def test_a_saved_state_continues_the_episode(slider, members):
    task, body = slider(**members), {"load": 2, "changes": {3: {"load": 3}}}
    env, other, slot = DomainEnv(task, domain=body), DomainEnv(task), DomainVectorEnv(1, task)
    for each in (env, other, slot):
        each.reset(options={"domain": body})
    played(env, 5)
    other.set_state(env.get_state())
    slot.set_state(env.get_state()[None])
    copied, expected = pickle.loads(pickle.dumps(env)), played(env, 6)
    for each in (other, slot, copied):
        np.testing.assert_array_equal(played(each, 6), expected)


def test_a_marker_is_where_the_body_now_has_it(slider):
    env = DomainEnv(slider(**MARKER), domain=1, changes={2: {"load": 3}})
    env.reset()
    assert played(env, 4)[:, 2].tolist() == [2, 2, 3, 3]


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        (FLOOR | reading("cfrc_ext", 1, 5), 9.81),
        (FLOOR | reading("cfrc_ext", 1, 5) | {"flags": 'sensor="disable"'}, 9.81),
        ({"axis": "0 0 1"} | reading("subtree_linvel", 1, 2), -9.81 * 0.39),
        ({"axis": "0 0 1"} | reading("energy", 1), (9.81 * 0.39) ** 2 / 2),
    ],
)
def test_a_field_that_mujoco_computes_on_demand_is_computed(slider, members, expected):
    env = DomainEnv(slider(**members), domain=0)
    env.reset()
    last = [env.step(np.zeros(1))[0] for _ in range(20)][-1]
    assert last[2] == pytest.approx(expected, rel=0.01)


def speed_after_a_step(task, **shifts):
    env = DomainEnv(task, domain={"load": 10, **shifts})
    env.reset()
    return env.step(np.ones(1))[0][1]


MUSCLE = CORD.format("") + '<actuator><muscle tendon="cord" lengthrange="-1 1" {}/></actuator>'
DC_MOTOR = '<dcmotor joint="rail" motorconst="0.5" resistance="1" {}/>'
MOTORS = {
    "motor": {},
    "force limit": actuator('<position joint="rail" kp="100" forcerange="-5 5"/>'),
    "joint limit": {"joint": 'actuatorfrcrange="-2 2"'},
    "tendon limit": {
        "rest": CORD.format('actuatorfrclimited="true" actuatorfrcrange="-5 5"')
        + '<actuator><position tendon="cord" kp="100"/></actuator>'
    },
    "muscle": {"rest": MUSCLE.format('force="5"')},
    "automatic muscle": {"rest": MUSCLE.format('scale="5"')},
    "pid": actuator('<pid joint="rail" kp="5" kv="1" ki="3" input="pos"/>'),
    "dc motor": actuator(DC_MOTOR.format("")),
    "dc servo": actuator(DC_MOTOR.format('input="pos" controller="3 2 1"')),
    "detailed dc motor": actuator(
        DC_MOTOR.format(
            'inductance="0.03" saturation="7 0 13" cogging="0.1 6 0.3" '
            'lugre="10 0.3 0.04 0.06 0.01" thermal="17 19 0 0.004 21 23"'
        )
    ),
}


@pytest.mark.parametrize("members", MOTORS.values(), ids=MOTORS)
def test_motor_strength_scales_the_push(slider, members):
    task = slider(**members)
    speeds = [speed_after_a_step(task, motor_strength=factor) for factor in (0, 0.5, 2)]
    assert np.divide(speeds, speed_after_a_step(task)) == pytest.approx([0, 0.5, 2], abs=0.02)


@pytest.mark.parametrize(
    "members", [{"rest": PID.format(5)}, actuator('<pid joint="rail" kp="0" input="ff"/>')]
)
def test_a_force_that_cannot_be_scaled_is_refused(slider, members):
    with pytest.raises(InputError, match="motor_strength cannot scale the actuator number 0"):
        speed_after_a_step(slider(**members), motor_strength=0.5)


def test_actions_span_the_control_range_unless_the_task_says_otherwise(slider):
    servo = actuator('<position joint="rail" ctrlrange="0.5 3"/>') | reading("ctrl", 0)
    for members, ends in ((servo, [0.5, 3]), (servo | {"controls": lambda self, a: a}, [-1, 1])):
        env = DomainEnv(slider(**members))
        env.reset()
        assert [env.step(np.array([action]))[0][2] for action in (-1, 1)] == ends


@pytest.mark.parametrize(
    ("members", "usual"),
    [
        ({"axis": "0 1 0", "options": 'gravity="0 -1.62 0"'}, 1.62),
        ({"axis": "0 0 1", "flags": 'gravity="disable"'}, 0),
        ({"axis": "0 0 1", "options": 'gravity="0 0 0"'}, 0),
    ],
)
def test_gravity_is_the_models_own_until_it_is_changed(slider, members, usual):
    env = DomainEnv(slider(**members), domain=0, changes={1: {"gravity": 5}})
    env.reset()
    speeds = [0, *(env.step(np.zeros(1))[0][1] for _ in range(2))]
    assert np.diff(speeds) / 0.02 == pytest.approx([-usual, -5])


def start_further_each_time(self, model, rng):
    return np.array([next(NUMBERS) % 2, 0.0])


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"flags": 'sleep="enable"'}, "flag `sleep`"),
        (reading("qfrc_inverse", 0), "does not compute qfrc_inverse"),
        (sensor("<clock/>") | {"flags": 'sensor="disable"'}, "flag `sensor`"),
        (MARKER | {"derived_fields": ()}, "sim.xpos, list it in"),
        ({"rest": PID.format("LOAD")}, "same plug-in settings"),
        ({"state_fields": ("qpos", "qvel", "xpos")}, "MuJoCo computes xpos"),
        ({"start": lambda self, model, rng: np.zeros(3)}, "a state has 2 numbers"),
        ({"start": start_further_each_time}, "cannot be used"),
        (FLOOR | {"top": '<size memory="1K"/>'}, "ran out of memory"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(slider, members, cause):
    with pytest.raises(InputError, match=cause):
        DomainEnv(slider(**members), domain=1).reset()
