"""The gate that a switch of body must pass, and its references."""

import pytest

from dadp_bench import get_task
from dadp_bench.experts.switch import HANDED_OVER, KEPT, Gate, measure_gate, widest_switches


def test_the_gate_needs_both_survival_and_a_loss():
    assert Gate(1, HANDED_OVER, KEPT).passed
    assert not Gate(1, 84, 10).passed and not Gate(1, 100, 61).passed


@pytest.mark.parametrize("task", ["Walker2d", "Hopper"])
@pytest.mark.slow
def test_being_told_of_a_switch_pays(task):
    # With one episode for each switch, either figure has a standard error of about 10 points.
    gate = measure_gate(get_task(task), episodes=1)
    assert gate.switches == len(get_task(task).switching)
    assert gate.handed_over >= HANDED_OVER and gate.kept < gate.handed_over - 15


def test_walker2d_switches_between_training_bodies_of_one_size():
    task = get_task("Walker2d")
    known = [one.parameters for one in task.training.domains]
    for domain in task.switching:
        before, after = domain.parameters, dict(domain.settings)
        assert before in known and after in known
        assert {before["left_leg_mass"], after["left_leg_mass"]} == {2.991, 6.687}


def test_candidates_keep_their_shape(cli):
    walker = get_task("Walker2d")
    lengths = {one.name for one in walker.parameters if one.length}
    changes = [set(one.switch.values) - set(one.values) for one in widest_switches(walker)]
    assert len(changes) == 25 and all(own and not lengths & dict(own).keys() for own in changes)
    hopper = get_task("Hopper")
    assert {one.ends for one in hopper.switching} < {one.ends for one in widest_switches(hopper)}
    assert "cannot switch" in cli("experts", "switch", "--task", "Ant")[1]
    assert "none is missing" in cli("experts", "switch", "--task", "Walker2d", "--install")[1]
