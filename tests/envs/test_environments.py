"""What must hold for the environments of every task."""

import copy
import hashlib
import json
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from dadp_bench import SPLITS, TASKS, InputError, UnsoundBodyError, get_task, make_agent
from dadp_bench.core.bodies import custom_domains
from dadp_bench.core.parameter import summarised
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.starts import starts_for
from support import FIXTURES, carry_on, make, python, trajectory

every_task = pytest.mark.parametrize("task", TASKS)


@every_task
@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.filterwarnings("ignore:.*infinity")
def test_gymnasiums_checker_passes(task, split):
    env = make(task, split)
    check_env(env.unwrapped, skip_render_check=True)
    assert env.spec.max_episode_steps == get_task(task).horizon


@every_task
def test_every_domain_moves_differently_and_sanely(task):
    env, seen = make(task), set()
    for domain in get_task(task).scored:
        env.reset(seed=0, options={"domain": domain.parameters})
        assert (env.unwrapped.data.contact.dist > -1e-3).all(), (
            f"{domain.name} starts inside something"
        )
        assert not env.step(np.zeros(env.action_space.shape))[2]
        steps = carry_on(env, 40)
        assert np.isfinite(steps).all()
        assert (env.unwrapped.data.contact.dist > -0.06).all(), f"{domain.name} sinks"
        seen.add(steps.tobytes())
    assert len(seen) == len(get_task(task).scored)


@every_task
def test_every_parameter_changes_the_physics(task, monkeypatch):
    monkeypatch.setattr("dadp_bench.envs.disturbances.PUSH_SECONDS", 0.1)
    env = make(task)
    nominal = trajectory(env, 100, domain={})
    for parameter in summarised(get_task(task).known.values()).values():
        changed = trajectory(env, 100, domain={parameter.name: 0.7 * parameter.nominal or 1})
        assert abs(changed - nominal).max() > 1e-4, parameter.name


@every_task
@pytest.mark.parametrize("friction", [0.1, 2.0])
def test_friction_reaches_the_contacts(task, friction):
    env = make(task, domain={"friction": friction}).unwrapped
    env.reset(seed=0)
    foot = {"Ant": "ankle", "Door": "C_", "Relocate": "sphere"}.get(task, "foot")
    feet = {geom for geom in range(env.model.ngeom) if foot in env.model.geom(geom).name}
    action = np.zeros(env.action_space.shape)
    action[:2] = (0.3, 0.3) if task == "Door" else 0  # The hand must be sent to touch something.
    touched = set()
    for _ in range(100):
        env.step(action)
        for contact in env.data.contact:
            if contact.dim > 1 and feet & set(contact.geom):
                assert contact.friction[:2] == pytest.approx([friction] * 2)
                touched |= feet & set(contact.geom)
    assert touched and (touched == feet or task == "Door")


@every_task
def test_mass_scale_scales_mass_and_inertia(task):
    nominal, double = (make(task, domain={"mass_scale": x}).unwrapped.model for x in (1, 2))
    np.testing.assert_allclose(double.body_mass, 2 * nominal.body_mass)
    np.testing.assert_allclose(double.body_inertia, 2 * nominal.body_inertia)


@every_task
def test_changes_never_compound_or_leak(task):
    env = make(task)
    first = trajectory(env, domain=0)
    trajectory(env, domain={"mass_scale": 3})
    trajectory(env, domain=1)
    np.testing.assert_array_equal(trajectory(env, domain=0), first)
    env.unwrapped.model.opt.gravity[:] = 0
    np.testing.assert_array_equal(trajectory(make(task), domain=0), first)


@every_task
def test_the_seed_controls_all_randomness(task):
    code = (
        "import gymnasium as gym, numpy as np; np.random.seed(5);"
        f"env = gym.make('dadp_bench:DADP-{task}-Random-v0');"
        "print(env.reset(seed=3)[0].tolist(), env.unwrapped.domain)"
    )
    env = make(task, "Random")
    starts = [f"{env.reset(seed=seed)[0].tolist()} {env.unwrapped.domain}\n" for seed in (3, 4)]
    assert python(code) == starts[0] != starts[1]


@every_task
def test_domains_are_drawn_fixed_or_custom(task):
    suite, env = get_task(task), make(task)
    assert {env.reset(seed=seed)[1]["domain"] for seed in range(300)} == set(
        range(len(suite.splits["IID"].domains))
    )
    fixed = make(task, domain=np.int64(1))
    assert fixed.reset(seed=0, options={"domain": {"Friction": "1.5"}})[1]["domain"] == -1
    assert fixed.unwrapped.domain == dict(suite.complete({})) | {"friction": 1.5}
    assert fixed.reset()[1]["domain"] == 1
    assert fixed.unwrapped.domain == suite.splits["IID"].domains[1].parameters
    for wrong in (-1, 25, 1.0, True, "0"):
        with pytest.raises(InputError, match="an index from 0"):
            make(task, domain=wrong)


@every_task
def test_splits_are_what_they_claim(task):
    suite = get_task(task)

    def inside(parameters):
        return all(low <= parameters[name] <= high for name, (low, high) in suite.ranges.items())

    assert len({domain.values for domain in suite.scored}) == len(suite.scored)
    for domain in suite.scored:
        # Two of the paper's own cheetahs have a front foot longer than any in training.
        beyond = domain.split == "Extrap" or (
            task == "HalfCheetah" and domain.name in ("OOD-0", "OOD-4")
        )
        assert inside(domain.parameters) != beyond, domain.name
    env = make(task, "Random")
    drawn = [(env.reset(seed=seed), env.unwrapped.domain)[1] for seed in range(10)]
    assert all(map(inside, drawn)) and len({str(one) for one in drawn}) == 10


@every_task
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_copies_keep_domain_state_and_generator(task, duplicate):
    env = make(task)
    trajectory(env, 8, domain={"mass_scale": 1.3})
    twin = duplicate(env)
    assert twin.unwrapped.domain == env.unwrapped.domain
    np.testing.assert_array_equal(carry_on(twin, 10), carry_on(env, 10))
    np.testing.assert_array_equal(twin.reset()[0], env.reset()[0])


@every_task
def test_a_restored_state_continues_alike(task):
    env, other = make(task, domain=0), make(task, domain=0)
    trajectory(env, 25)
    other.reset(seed=9)
    other.unwrapped.set_state(env.unwrapped.get_state())
    np.testing.assert_array_equal(carry_on(other, 10), carry_on(env, 10))


@every_task
def test_bad_actions_are_refused(task):
    env = make(task).unwrapped
    env.reset(seed=0)
    with pytest.raises(InputError, match="shape"):
        env.step(np.zeros(1))
    with pytest.raises(InputError, match="finite"):
        env.step(np.full(env.action_space.shape, np.nan))


@every_task
def test_model_files_are_never_rewritten(task):
    suite = get_task(task)
    packages = Path(gym.__file__).parent.parent

    def listing():
        return {
            file: hashlib.sha256(file.read_bytes()).digest()
            for file in packages.glob("gymnasium*/envs/**/*.xml")
        }

    before = listing()
    with ThreadPoolExecutor(4) as pool:
        scales = [1, 2, 3, 4]
        bodies = [dict(suite.complete({"mass_scale": scale})) for scale in scales]
        masses = [model.body_mass[-3:].sum() for model in pool.map(suite.compile, bodies)]
    assert masses == pytest.approx(masses[0] * np.array(scales))
    assert before and listing() == before


@every_task
def test_stored_rollouts_still_match(task):
    """If an upgrade or an edit fails this, the task has changed and needs a new -vN."""
    stored = json.loads((FIXTURES / "rollouts.json").read_text())[task]
    for split, last in stored.items():
        np.testing.assert_allclose(trajectory(make(task, split))[-1], last, atol=1e-4)


def test_importing_and_stepping_need_no_torch_or_display():
    code = (
        "import sys, dadp_bench, gymnasium as gym\n"
        "assert 'mujoco' not in sys.modules\n"
        "dadp_bench.evaluate(dadp_bench.make_agent('expert', 'Walker2d'), domains=[{}])\n"
        "assert 'torch' not in sys.modules\n"
        "env = gym.make('DADP-Walker2d-IID-v0', render_mode='rgb_array').unwrapped\n"
        "try: env.render()\n"
        "except dadp_bench.InputError as error: print(error)"
    )
    headless = {k: v for k, v in os.environ.items() if not k.endswith(("DISPLAY", "MUJOCO_GL"))}
    assert "MUJOCO_GL=egl" in python(code, env=headless) or os.uname().sysname != "Linux"


def test_edits_to_the_model_hold_through_every_reset_and_leave_the_bodies_apart():
    env, plain = make("Walker2d"), make("Walker2d")
    env.unwrapped.model.opt.gravity[2] = -3
    env.unwrapped.model.dof_damping[4] = 0.7
    for seed in range(20):
        env.reset(seed=seed), plain.reset(seed=seed)
        edited, untouched = env.unwrapped.model, plain.unwrapped.model
        assert (edited.opt.gravity[2], edited.dof_damping[4]) == (-3, 0.7)
        assert untouched.opt.gravity[2] == -9.81 and (edited.body_mass == untouched.body_mass).all()
    assert abs(trajectory(env) - trajectory(plain)).max() > 0.1


@pytest.mark.parametrize(
    ("task", "body"),
    [
        ("HalfCheetah", {"friction": 10}),
        ("Relocate", {"friction": 0.01}),
        ("Door", {"friction": (0.001, 1)}),
    ],
)
def test_a_body_outside_its_sound_range_is_refused(task, body):
    with pytest.raises(UnsoundBodyError, match="outside its sound range"):
        make(task, domain=body)
    with pytest.raises(UnsoundBodyError):
        gym.make_vec(f"DADP-{task}-IID-v0", 2, changes={5: body})


@every_task
def test_bodies_at_the_ends_of_their_sound_ranges_are_sound(task):
    task = get_task(task)
    each_kind = summarised(task.known.values()).values()
    bodies = [{one.name: end} for one in each_kind for end in one.sound]
    starts = starts_for(custom_domains(task, bodies), 1, "test")
    assert not any(one.fault for one in run_episodes(make_agent("random", task), starts))


def test_minaris_own_reset_option_is_passed_over_but_a_misspelling_is_not():
    env = make("Hopper")
    assert env.reset(seed=0, options={"minari_autoseed": False, "Domain": 3})[1]["domain"] == 3
    with pytest.raises(InputError, match="Did you mean 'domain'"):
        env.reset(options={"domian": 3})
