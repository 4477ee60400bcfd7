"""The gate that a switch of body must pass, and its references."""

from dadp_bench import get_task
from dadp_bench.experts.switch import HANDED_OVER, KEPT, Gate, measure_gate, widest_switches


def test_walker2ds_switch_passes_the_gate():
    gate = measure_gate(get_task("Walker2d"), episodes=1)
    assert gate.switches == 14 and gate.handed_over >= HANDED_OVER and gate.kept <= KEPT
    assert gate.passed and not Gate(1, 84, 10).passed and not Gate(1, 100, 61).passed


def test_walker2d_switches_between_training_bodies_of_one_size():
    task = get_task("Walker2d")
    known = [one.parameters for one in task.training.domains]
    for domain in task.switching:
        before, after = domain.parameters, dict(domain.settings)
        assert before in known and after in known
        assert {before["left_leg_mass"], after["left_leg_mass"]} == {2.991, 6.687}


def test_candidates_keep_their_shape(cli):
    for domain in (switches := widest_switches(get_task("HalfCheetah"))):
        changed = {name for name, _ in set(domain.switch.values) - set(domain.values)}
        assert changed == {"back_leg_mass"}
    assert len(widest_switches(get_task("Hopper"))) == 25 > len(switches)
    assert "cannot switch" in cli("experts", "switch", "--task", "Ant")[1]
    assert "none is missing" in cli("experts", "switch", "--task", "Walker2d", "--install")[1]
