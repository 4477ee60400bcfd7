"""A switch of body in mid-episode: when it comes, how it is scored, and how that is checked."""

import json

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dadp_bench
from dadp_bench import VerificationError, get_task
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.scoring import compute_scores
from dadp_bench.protocol.starts import Start, scoring_stream
from dadp_bench.protocol.switch import PACE_STEPS, steps_to_recover, switch_step
from support import Constant, evaluate, make

TASK = "Walker2dRewired"
BODY = get_task(TASK).splits["Switch"].domains[0]


@pytest.fixture(scope="module")
def result():
    return evaluate("expert", task=TASK, splits="Switch")


def test_the_step_depends_on_the_seed_and_is_not_announced():
    env, steps = make("HalfCheetahRewired", "Switch", domain=0), []
    envs = gym.make_vec("DADP-HalfCheetahRewired-Switch-v0", 3, domain=0)
    envs.reset(seed=0)
    for _ in range(501):
        last = envs.step(np.full((3, 6), 0.3))[0]
    for seed in range(3):
        first_info, bodies = env.reset(seed=seed)[1], []
        for _ in range(501):
            bodies.append(env.unwrapped.domain)
            observation, *_, info = env.step(np.full(6, 0.3))
            assert info == first_info
        steps.append(bodies.index(bodies[-1]))
        np.testing.assert_array_equal(observation, last[seed])
    assert len(set(steps)) == 3 and all(300 <= step <= 500 for step in steps)


@pytest.mark.slow
def test_only_the_steps_after_the_switch_count(result):
    start, row = Start(BODY, 1, scoring_stream(0)), result.episodes[0]
    (episode,) = run_episodes(dadp_bench.make_agent("expert", TASK), [start])
    assert row.switch_steps[1] == switch_step(start)
    assert row.returns[1] == episode.rewards[switch_step(start) :].sum() < episode.rewards.sum()


def test_the_expert_scores_100_wherever_the_switch_falls(result):
    (score,), frame = result.scores, result.to_frame()
    assert frame["normalized"].between(98, 102).all() and np.ptp(frame["switch_step"]) > 100
    assert score.switch.survival == 100 and score.switch.steps_to_recover == 0
    assert score.switch.unchanged == score.normalized and "steps to recover" in str(result)


def test_a_fall_before_the_switch_earns_nothing():
    (score,) = evaluate(Constant(), task="Walker2d", splits="Switch").scores
    assert score.mean_return == score.normalized == score.switch.survival == 0
    assert score.switch.steps_to_recover is None


def test_an_agent_that_cannot_adapt_loses_only_by_the_switch():
    (score,) = evaluate(FirstBodysExpert(), task=TASK, splits="Switch").scores
    assert score.switch.unchanged > 98 and score.normalized < 30 and score.switch.survival < 30


class FirstBodysExpert(dadp_bench.PrivilegedAgent):
    def reset(self, batch_size, seed):
        self.told, self.signs = np.ones((2, batch_size, 6))
        self.expert = dadp_bench.make_agent("expert", TASK)

    def reveal_body(self, slot, parameters):
        self.told[slot] = list(parameters.values())

    def act(self, obs, reward, first):
        self.signs[first] = self.told[first]
        return self.signs * self.expert.actions_for(dict(BODY.task.complete({})), obs)


@given(dip=st.integers(20, 300), delay=st.integers(0, 90))
def test_recovery_counts_to_the_end_of_a_dip_that_may_come_late(dip, delay):
    rewards = np.full(600, BODY.task.reference(BODY).expert / 600)
    rewards[delay : delay + dip] = 0
    assert abs(steps_to_recover(rewards, BODY) - (delay + dip - 0.2 * PACE_STEPS)) <= 1
    assert steps_to_recover(rewards[: delay + dip + 50], BODY) is None


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("switch_steps", [500, 500], "protocol's steps"),
        ("recoveries", [3, 3], "changed after the evaluation"),
        ("unchanged_returns", [9000.0, 9000.0], "no change.*changed after the evaluation"),
        ("lengths", [200, 200], "cannot have earned"),
    ],
)
def test_an_edited_switch_is_refused(result, column, value, cause):
    rows = [result.episodes[0].model_copy(update={column: value}), *result.episodes[1:]]
    edited = result.model_copy(update={"episodes": rows, "scores": compute_scores(rows)})
    with pytest.raises(VerificationError, match=cause):
        dadp_bench.verify_result(edited)


def test_a_switch_verifies_from_its_file_but_not_without_its_figures(result):
    content = result.to_dict()
    dadp_bench.verify_result(Result.model_validate_json(json.dumps(content)))
    content["scores"][0]["switch"]["survival"] = 99.0
    with pytest.raises(VerificationError, match=r"survival of 99"):
        dadp_bench.verify_result(Result.model_validate_json(json.dumps(content)))
    del content["episodes"][2]["recoveries"]
    with pytest.raises(VerificationError, match="lacks the figures"):
        dadp_bench.verify_result(Result.model_validate_json(json.dumps(content)))


def test_a_false_recovery_fails_its_replay(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("dadp_bench.protocol.evidence.steps_to_recover", lambda *given: 7)
        forged = evaluate(Constant(), task=TASK, splits="Switch")
    with pytest.raises(VerificationError, match="claims 7 steps to recover"):
        dadp_bench.verify_result(forged)
