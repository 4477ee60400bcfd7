"""Means, intervals and the test of a re-run, on scores whose truth is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dadp_bench import get_task
from dadp_bench.core.suite import OURS
from dadp_bench.leaderboard.claims import refuted
from dadp_bench.scores.distributions import t_quantile
from dadp_bench.scores.statistics import Summary, probability_of_improvement

BODIES = np.linspace(0, 95, 20)[None, :, None]
T_WIDTH = np.ptp(stats.ttest_1samp(BODIES.ravel(), 0).confidence_interval())


@given(st.floats(1, 30) | st.floats(30, 1e6))
def test_the_t_quantile_is_scipys(freedom):
    assert t_quantile(freedom, 0.95) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-5)


def width(estimate):
    return estimate.high - estimate.low


def test_every_task_weighs_the_same_and_is_never_resampled():
    summary = Summary.of({"a": np.full((3, 20, 2), 10.0), "b": np.full((3, 5, 9), 90.0)})
    assert summary.mean == pytest.approx((50, 50, 50))


def test_where_the_bodies_are_all_there_are_the_interval_covers_starts_instead():
    by_start = BODIES.reshape(1, 1, 20)  # Every seed meets the same starts.
    scores = {"a": np.tile([[[500.0], [-500]]], (3, 1, 20)) + by_start}
    assert width(Summary.of(scores).mean) == pytest.approx(2 * stats.t.ppf(0.975, 1) * 500)
    whole = Summary.of(scores, complete=["a"])
    assert width(whole.mean) == pytest.approx(T_WIDTH)
    assert (whole.mean.value, whole.worst_tenth) == pytest.approx((47.5, -452.5))


def test_mastery_is_uncertain_where_other_starts_could_put_a_body_under_the_threshold():
    near, far = (np.tile(BODIES.reshape(1, 1, 20) + more, (3, 2, 1)) for more in (13, 100))
    assert Summary.of({"a": near}, ["a"], mastery=True).mean == pytest.approx(
        (100, 0, 100), abs=1e-6
    )
    assert Summary.of({"a": far}, ["a"], mastery=True).mean == pytest.approx((100, 100, 100))


def test_only_cheetah_dir_lists_every_body():
    tasks = (get_task(name) for suite in OURS for name in suite.tasks)
    found = {
        (task.name, split)
        for task in tasks
        for split in task.splits
        if task.lists_every_body(split)
    }
    assert found == {("CheetahDir", split) for split in ("IID", "Val", "OOD")}


def test_the_interval_covers_both_bodies_and_seeds():
    by_body = Summary.of({"a": np.tile(BODIES, (3, 1, 2))})
    assert width(by_body.mean) == pytest.approx(T_WIDTH)
    assert by_body.worst_tenth == 2.5
    by_seed = Summary.of({"a": np.tile([[[0.0]], [[30]], [[60]], [[1000]]], (1, 20, 2))})
    assert width(by_seed.mean) > 500 and by_seed.iqm.value == 45


def test_differences_are_paired_by_body():
    one, other = (Summary.of({"a": np.tile(BODIES + lead, (3, 1, 2))}) for lead in (1, 0))
    assert one.lead_over(other) == pytest.approx((1, 1, 1)) and width(one.mean) > 20


@pytest.mark.parametrize(("bodies", "seed_spread"), [(15, 10), (15, 3), (15, 0), (2, 5), (1, 5)])
def test_with_three_seeds_intervals_cover_and_equal_methods_are_not_told_apart(bodies, seed_spread):
    rng, covered, false_verdicts = np.random.default_rng(0), 0, 0
    for _ in range(1000):
        shared = rng.normal(0, 10 * (bodies > 1), (1, bodies, 1))
        first, second = (
            Summary.of({"a": shared + rng.normal(0, seed_spread, (3, 1, 1)) + own})
            for own in rng.normal(0, 10, (2, 3, bodies, 10))
        )
        covered += not first.mean.excludes_zero
        false_verdicts += first.lead_over(second).excludes_zero
    assert covered >= 930
    assert false_verdicts <= 60


samples = st.lists(st.integers(0, 5), min_size=1, max_size=5).map(np.array)


@given(st.lists(st.tuples(samples, samples), min_size=1, max_size=3))
def test_the_probability_of_improvement_is_mann_whitneys(tasks):
    expected = np.mean([stats.mannwhitneyu(x, y).statistic / (len(x) * len(y)) for x, y in tasks])
    assert probability_of_improvement(*zip(*tasks, strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize(("inflation", "least", "most"), [(0, 0, 0), (7, 95, 100), (-7, 0, 0)])
def test_honest_claims_hold_and_inflated_ones_do_not(inflation, least, most):
    rng = np.random.default_rng(0)

    def play():
        return {task: BODIES + rng.normal(0, 25, (3, 20, 10)) for task in "abcdef"}

    claims = ({task: one + inflation for task, one in play().items()} for _ in range(100))
    assert least <= sum(refuted(claimed, play()) is not None for claimed in claims) <= most
