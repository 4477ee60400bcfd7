"""`dadp-bench speed` measures like with like. No test here holds a time to a bound."""

import numpy as np
import pytest

from dadp_bench import get_task
from dadp_bench.speed.limit import played_pieces, retracings
from dadp_bench.speed.timing import Comparison, comparison_table


@pytest.mark.slow
def test_speed_reports_paired_ratios_against_their_bounds(cli):
    slow = Comparison("steps", [2, 9, 4], "peer", [1, 3, 2], at_least=2.5)
    table = comparison_table([slow, Comparison("alone", [5, 7, 6])])
    assert "2.00 [2.00, 3.00]" in table and not slow.met
    assert table.splitlines()[-1].split() == ["alone", "6"]
    assert Comparison("seconds", [3], "physics", [2], at_most=2).met
    status, output, _ = cli(
        "speed", "--task", "Walker2d", "--only", "limit", "single", "--rounds", "1"
    )
    assert status == 0 and "mujoco.rollout" in output and "Walker2d-v5" in output


def test_every_variant_retraces_the_same_motion():
    pieces, _ = played_pieces(get_task("HalfCheetahRewired"), 1)
    played = np.array([episode.states[at + 20] for episode, at in pieces])
    variants = retracings(pieces, 20, 1)
    assert set(variants) == {"plain", "delay", "changes", "original"}
    for retrace in variants.values():
        assert (retrace()[:, : played.shape[1]] == played).all()


@pytest.mark.parametrize(("flag", "cause"), [("--preset", "preset"), ("--device", "device")])
def test_a_wrong_preset_or_device_is_named_in_one_line(cli, flag, cause):
    status, _, errors = cli("speed", "--task", "PointRobot", "--only", "training", flag, "nonsense")
    assert status == 2 and cause in errors.splitlines()[-1]
