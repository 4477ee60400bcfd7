"""The state that the benchmark keeps for a policy, and results in a notebook."""

import numpy as np
import pytest

import dadp_bench
from dadp_bench import AgentError, ContextAgent, Policy
from support import HOSTILE, Constant, evaluate


def counting(seen):
    def step(obs, reward, state, noise):
        seen.extend(np.column_stack((state, reward)).tolist())
        return np.ones((len(obs), 6)), state + 1

    return step


def test_the_state_is_cleared_at_every_episode():
    seen = []
    result = evaluate(Policy(counting(seen), state_size=1), splits="Val", slots=2)
    lengths = result.to_frame()["length"]
    assert result.information == "zero-shot" and max(seen)[0] == lengths.max() - 1
    assert [reward for count, reward in seen if count == 0] == [0] * len(lengths)


def test_a_context_lasts_until_the_body_changes():
    seen = []
    result = evaluate(Policy(counting(seen), 2, context_size=1), splits="Val", slots=2)
    assert result.information == "context"
    assert sum(context == 0 for _, context, _ in seen) == 5 < sum(own == 0 for own, _, _ in seen)


def test_a_context_agent_learns_how_each_episode_ended():
    class Learner(Constant, ContextAgent):
        total, falls = 0, 0

        def change_body(self, slot):
            pass

        def act(self, obs, reward, first):
            self.total += reward.sum()
            return super().act(obs, reward, first)

        def keep_slots(self, kept):
            pass

        def episode_ended(self, slot, obs, reward, terminated):
            self.total, self.falls = self.total + reward, self.falls + terminated

    agent = Learner(1)
    result = evaluate(agent, splits="Val")
    frame = result.to_frame()
    assert agent.total == pytest.approx(frame["return"].sum(), rel=1e-5) and agent.falls == len(
        frame
    )
    assert "by episode" in str(result)


def test_a_step_that_loses_its_state_is_told_so():
    with pytest.raises(AgentError, match="state_size"):
        evaluate(lambda obs, reward, state, noise: (obs[:, :6], obs), splits="Val")


def test_a_result_of_several_tasks_suits_a_notebook():
    agents = {"Hopper": lambda obs: -np.ones((len(obs), 3)), "walker2d": Constant(1)}
    result = dadp_bench.evaluate(agents, splits="Val", name=HOSTILE, progress=False)
    assert (
        len(repr(result)) < 2000
        and "<table" in result._repr_html_()
        and "<img" not in result._repr_html_()
    )
    frame = result.to_frame().query("task == 'Walker2d'")
    assert frame["normalized"].mean() == pytest.approx(
        next(one.normalized for one in result.scores if one.task == "Walker2d")
    )
    both = frame.merge(dadp_bench.references("Walker2d"), on=["split", "domain", "friction"])
    scores = 100 * (both["return"] - both["random"]) / (both["expert"] - both["random"])
    assert len(both) == len(frame) and np.allclose(scores, both["normalized"])
