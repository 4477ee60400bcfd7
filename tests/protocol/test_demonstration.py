"""The track `demonstration`: what an agent is handed, and that it never passes for zero-shot."""

import numpy as np
import pytest

import dadp_bench
from dadp_bench import AgentError, ContextAgent, DemonstrationAgent, InputError, Policy, get_task
from dadp_bench.experts.demonstrations import demonstrations
from dadp_bench.leaderboard.entry import read_entry
from dadp_bench.leaderboard.rerun import rerun_entry
from support import evaluate

TASK = "PointRobot"


class ToTheLastPlace(DemonstrationAgent):
    """Walks to where the demonstration ended."""

    def reset(self, batch_size, seed):
        self.goals, self.shown = np.zeros((batch_size, 2)), []

    def demonstrate(self, slot, demonstration):
        self.goals[slot] = demonstration.observations[-1]
        self.shown.append(demonstration)

    def act(self, obs, reward, first):
        return 10 * (self.goals - obs)


def to_the_last_place(obs, reward, state, noise):
    place, is_shown = obs[:, :2], obs[:, -1:]
    goal = is_shown * place + (1 - is_shown) * state
    return 10 * (goal - place), goal


PURE = Policy(to_the_last_place, 2, context_size=2, demonstration_size=4)


def test_each_body_has_one_demonstration_by_the_datas_policy():
    result = evaluate(agent := ToTheLastPlace(), task=TASK, splits="OOD")
    assert result.information == "demonstration"
    assert "(demonstration)" in str(result)
    assert len(agent.shown) == 30
    distinct = {id(shown): shown for shown in agent.shown}.values()
    assert len(distinct) == 15
    # The medium policy's returns lie between those of random actions and of the expert.
    assert -13 < np.mean([shown.episode_return for shown in distinct]) < -7
    assert result.scores[0].normalized > 40


def test_a_demonstration_is_an_episode_of_that_very_body_and_follows_the_seed():
    bodies = get_task(TASK).splits["OOD"].domains
    shown = demonstrations(bodies, 0)
    for body in bodies:
        observations, actions, rewards = shown[body]
        goal = [body.parameters["goal_x"], body.parameters["goal_y"]]
        np.testing.assert_allclose(np.diff(observations, axis=0), 0.1 * actions, atol=1e-6)
        np.testing.assert_allclose(-np.hypot(*(observations[1:] - goal).T), rewards, atol=1e-6)
    with_others = demonstrations([*get_task(TASK).training.domains, *bodies], 0)
    assert np.array_equal(with_others[bodies[3]].actions, shown[bodies[3]].actions)
    assert not np.array_equal(
        demonstrations(bodies, 1)[bodies[3]].actions, shown[bodies[3]].actions
    )


@pytest.mark.parametrize("slots", [256, 4])
def test_a_pure_step_plays_as_the_class_does(slots):
    ours, theirs = (
        evaluate(agent, task=TASK, splits="OOD", slots=slots) for agent in (PURE, ToTheLastPlace())
    )
    assert ours.information == "demonstration"
    assert ours.scores[0].mean_return == pytest.approx(theirs.scores[0].mean_return, abs=1e-4)


def test_a_step_is_shown_each_action_and_the_return_from_there_on():
    seen = []

    def step(obs, reward, state, noise):
        seen.append(np.append(obs[0], reward[0]))
        return np.zeros((len(obs), 2)), state

    body = {"goal_x": 0.5, "goal_y": 0.5}
    evaluate(Policy(step, 1, context_size=1, demonstration_size=4), task=TASK, domains=[body])
    shown, played = np.array(seen[:21]), np.array(seen[21:])
    np.testing.assert_allclose(np.diff(shown[:, :2], axis=0), 0.1 * shown[:-1, 2:4], atol=1e-6)
    np.testing.assert_allclose(-np.diff(shown[:, 4]), shown[1:, 6], atol=1e-5)
    assert shown[-1, 4] == 0
    assert shown[:, 5].all()
    assert not played[:, 2:6].any()


def test_what_an_episode_adds_to_the_context_does_not_reach_the_next():
    def step(obs, reward, state, noise):
        return np.tile(state / 100, 2), state + 1

    policy = Policy(step, 1, context_size=1, demonstration_size=4)
    result = evaluate(policy, task=TASK, splits="Val", slots=1)
    assert all(len(set(row.returns)) == 1 for row in result.episodes)


def test_mistakes_are_named(cli):
    class Both(ToTheLastPlace, ContextAgent):
        def change_body(self, slot):
            pass

    with pytest.raises(AgentError, match="either DemonstrationAgent or ContextAgent"):
        evaluate(Both(), task=TASK)
    with pytest.raises(AgentError, match="needs a context_size"):
        Policy(to_the_last_place, 2, demonstration_size=4)
    with pytest.raises(AgentError, match="demonstration_size must be 4"):
        evaluate(Policy(to_the_last_place, 2, context_size=2, demonstration_size=3), task=TASK)
    with pytest.raises(InputError, match="needs a demonstration"):
        dadp_bench.profile(PURE, TASK, progress=False)
    status, _, errors = cli("eval", "--agent", "bc", "--task", TASK, "--demonstration")
    assert status == 2
    assert "bc cannot use a demonstration" in errors


def test_check_passes_both_forms():
    assert dadp_bench.check(PURE, TASK) == []
    assert dadp_bench.check(lambda task: ToTheLastPlace(), TASK) == []


@pytest.mark.parametrize("agent", ["focal", "prompt-dt", "meta-dt"])
def test_our_agents_find_their_direction_from_a_demonstration(agent):
    # In the two episodes of `quick`, one stumble would decide the mean.
    result = dadp_bench.score(
        agent, "CheetahDir", splits="OOD", protocol="standard", demonstration=True
    )
    assert (result.agent, result.information) == (f"{agent}-demonstration", "demonstration")
    assert min(np.mean(row.returns) for row in result.episodes) > 400


@pytest.mark.slow
def test_an_exported_policy_is_entered_and_re_run_in_a_track_of_its_own(tmp_path):
    dadp_bench.export(PURE, TASK, tmp_path / "policies", train_seed=0)
    result = dadp_bench.score(tmp_path / "policies", protocol="standard")
    direct = evaluate(PURE, task=TASK, protocol="standard")
    assert result.scores[1].normalized == pytest.approx(direct.scores[1].normalized, abs=0.01)
    path = dadp_bench.submit(
        result, tmp_path / "board", name="Mine", dataset="none", policies=tmp_path / "policies"
    )
    record = rerun_entry(path)
    assert record.refused is None
    assert {score.split for score in record.scores} == {"IID", "OOD", "Fresh"}
    assert read_entry(path).track.information == "demonstration"
