"""How agents are run and scored."""

import json
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest

import dadp_bench
from dadp_bench import (
    AgentError,
    ContextAgent,
    DivergenceError,
    InputError,
    PrivilegedAgent,
    get_task,
)
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.merge import merge_results
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.scoring import compute_scores
from dadp_bench.protocol.starts import starts_for
from support import FIXTURES, Constant, evaluate

VAL = get_task("Walker2d").splits["Val"].domains


class Spy(Constant):
    """Keeps all that it is given, and then spoils it."""

    def reset(self, *arguments, **keywords):
        self.resets, self.calls = (arguments, keywords), []

    def act(self, *arguments):
        assert all(argument.base is None for argument in arguments)
        self.calls.append([argument.copy() for argument in arguments])
        for argument in arguments:
            argument[:] = 7
        return super().act(*arguments)

    def starts(self):
        return sorted(row.tobytes() for obs, _, first in self.calls for row in obs[first])


def test_an_agent_sees_copies_of_observations_rewards_and_starts_only():
    spy = Spy(1.0)
    result = evaluate(spy, splits="Val", slots=3)
    assert [type(value) for value in spy.resets[0]] == [int, int] and not spy.resets[1]
    for obs, reward, first in spy.calls:
        assert (obs.shape, reward.shape, first.shape) == ((3, 17), (3,), (3,))
        assert not reward[first].any(), "a reward of another episode leaked"
        assert (abs(obs[first, 1:]) <= 0.0051).all()
    assert len(spy.starts()) == 10
    assert result.episodes == evaluate(Constant(1.0), splits="Val").episodes
    assert result.information == "zero-shot"


def test_start_states_depend_on_the_seed_but_not_on_the_agent_or_protocol():
    falls, stands, reseeded, longer = Spy(1.0), Spy(0.0), Spy(1.0), Spy(1.0)
    evaluate(falls, splits="Val", slots=3)
    evaluate(stands, splits="Val")
    evaluate(reseeded, splits="Val", seed=1)
    evaluate(longer, splits=["Val", "Extrap"], protocol="standard")
    assert falls.starts() == stands.starts()
    assert set(falls.starts()) < set(longer.starts())
    assert not set(falls.starts()) & set(reseeded.starts())


def test_threads_and_slots_do_not_alter_a_deterministic_agents_episodes():
    one = evaluate("expert", splits="Val", threads=1, slots=3)
    assert one.episodes == evaluate("expert", splits="Val", threads=4).episodes
    assert one.information == "privileged"


@pytest.mark.parametrize("agent", ["random", "dadp"])
def test_a_stochastic_agent_repeats_with_its_seed(agent):
    first, again, other = (evaluate(agent, domains=[{}], train_seed=seed) for seed in (0, 0, 1))
    assert first == again
    assert first.episodes[0].returns != other.episodes[0].returns


def test_recorded_episodes_are_the_single_environments():
    agent = dadp_bench.make_agent("random", "Walker2d")
    for episode in run_episodes(agent, starts_for(VAL, 2, "test"), slots=3):
        env = gym.make("DADP-Walker2d-Val-v0", domain=episode.start.domain.index)
        assert (env.reset(seed=episode.start.seed)[0] == episode.observations[0]).all()
        observations, rewards, falls, _, _ = zip(*map(env.step, episode.actions), strict=True)
        assert (np.array(observations) == episode.observations[1:]).all()
        assert rewards == tuple(episode.rewards)
        assert falls == (False,) * (len(falls) - 1) + (episode.terminated,)


def test_context_and_privileged_agents_have_their_own_interfaces():
    class Remembers(Spy, ContextAgent):
        changes = []

        def change_body(self, slot):
            self.changes.append(slot)

    class Knows(Constant, PrivilegedAgent):
        bodies = []

        def reveal_body(self, slot, parameters):
            self.bodies.append(parameters)

    remembers, knows = Remembers(1.0), Knows(1.0)
    assert evaluate(remembers, splits="Val").information == "context"
    assert remembers.changes == [0, 1, 2, 3, 4]
    assert sum(first for _, _, first in remembers.calls).tolist() == [2] * 5
    assert evaluate(knows, splits="Val").information == "privileged"
    assert sorted(map(str, knows.bodies)) == sorted(str(one.parameters) for one in VAL * 2)


def test_a_few_shot_agent_practises_first_and_is_scored_on_the_usual_starts():
    class Practises(Spy, ContextAgent):
        few_shot = True

        def change_body(self, slot):
            pass

    agent, plain = Practises(1.0), Spy(1.0)
    result, usual = evaluate(agent, splits="Val", slots=1), evaluate(plain, splits="Val")
    assert (result.information, result.episodes) == ("few-shot", usual.episodes)
    starts = [obs[0].tobytes() for obs, _, first in agent.calls if first[0]]
    assert [one in plain.starts() for one in starts] == ([False] * 4 + [True] * 2) * 5
    with pytest.raises(AgentError, match="needs a context_size"):
        dadp_bench.Policy(abs, few_shot=True)


def test_scores_match_hand_computed_ones():
    def row(domain, seed, *percents):
        reference = get_task("Walker2d").references["Val"][domain]
        span = reference.expert - reference.random
        returns = [reference.random + span * percent / 100 for percent in percents]
        return DomainEpisodes(
            task="Walker2d",
            split="Val",
            domain=domain,
            train_seed=seed,
            returns=returns,
            lengths=[1, 1],
        )

    rows = [row(0, 0, 100, 30), row(1, 0, 59, 59), row(0, 1, -20, 0), row(1, 1, 110, 110)]
    (score,) = compute_scores(rows)
    assert score.normalized == pytest.approx((65 + 59 - 10 + 110) / 4)
    assert score.mastery == 50
    assert score.mean_return == pytest.approx(np.mean([one.returns for one in rows]))


def test_standing_still_masters_nothing():
    result = evaluate(Constant(), splits=("IID", "Val", "OOD", "Extrap"))
    assert [score.mastery for score in result.scores] == [0] * 4


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (np.zeros(6), r"step 2, act\(\) returned shape \(6,\).*\(10, 6\)"),
        (None, "step 2, act.. returned NoneType"),
        ("left", "returned str"),
        (np.full((10, 6), np.nan), "step 2 .* NaN"),
    ],
)
def test_a_wrong_answer_is_named_with_its_step(answer, cause):
    class Breaks(Spy):
        def act(self, *arguments):
            return answer if len(self.calls) == 2 else super().act(*arguments)

    with pytest.raises(AgentError, match=cause):
        evaluate(Breaks(), splits="Val")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"task": "Walker"}, "Did you mean 'Walker2d'"),
        ({"splits": ["Random"]}, "Choose from: IID, Val, OOD, Extrap"),
        ({"splits": []}, "at least one split"),
        ({"protocol": "standart"}, "Did you mean 'standard'"),
        ({"seed": -1}, "seed"),
        ({"slots": 0}, "slots"),
        ({"domains": [{"friction": 1}, {"knee_height": 0}]}, "body 2"),
    ],
)
def test_bad_arguments_are_refused(keywords, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(Constant(), **keywords)


def test_a_diverged_simulation_is_not_scored(monkeypatch):
    monkeypatch.setattr(get_task("Walker2d"), "start", lambda model, rng: np.full(18, 1e9))
    with pytest.raises(DivergenceError):
        evaluate(Constant(1.0), splits="Val")


def test_the_result_file_has_the_contracts_fields(tmp_path):
    result = evaluate("random", splits="ood", domains=[{"friction": 0.3}])
    result.save(tmp_path / "result.json")
    content = json.loads((tmp_path / "result.json").read_text())
    assert (content["format"], content["agent"], content["protocol"]) == (2, "random", "quick")
    assert content["suite"] == "bodies"
    assert set(content["versions"]) == {"package", "suite", "mujoco"}
    ood, custom = content["scores"]
    assert ood["return"] == pytest.approx(
        np.mean([row["returns"] for row in content["episodes"][:15]])
    )
    assert (custom["split"], custom["normalized"], custom["mastery"]) == ("Custom", None, None)
    assert dadp_bench.load_result(tmp_path / "result.json") == result
    assert "the paper's five" in str(result)


def test_merging_refuses_what_is_not_one_policy_on_the_same_splits():
    class Described(Constant):
        def describe(self):
            return {"value": self.action[0]}

    val = evaluate(Described(1.0), splits="Val")
    assert len(merge_results([val, evaluate(Described(1.0), splits="Extrap")]).scores) == 2
    for other, cause in (
        (val, "scored twice"),
        (evaluate(Described(0.9), splits="Extrap"), "two different policies"),
        (evaluate(Described(1.0), splits="Extrap", train_seed=1), "lacks training seed"),
        (evaluate(Described(1.0), splits="Extrap", seed=1), "evaluation seeds"),
    ):
        with pytest.raises(InputError, match=cause):
            merge_results([val, other])


def test_a_stored_format_1_result_still_opens_and_verifies():
    result = dadp_bench.load_result(FIXTURES / "result-1.json")
    dadp_bench.verify_result(result)
    assert (result.agent, len(result.episodes), result.suite) == ("expert", 1, "bodies")
    assert result.to_dict() == json.loads((FIXTURES / "result-1.json").read_text())


def test_the_seed_that_an_agent_gets_does_not_decide_which_slot_has_which_body():
    class Knows(Constant, PrivilegedAgent):
        def reset(self, batch_size, seed):
            self.bodies = []

        def reveal_body(self, slot, parameters):
            self.bodies.append(parameters)

    orders = []
    for stream in ("score-0", "score-1"):
        starts, agent = starts_for(get_task("Walker2d").training.domains, 2, stream), Knows(1.0)
        list(run_episodes(agent, starts, seed=7))
        orders += [agent.bodies]
    assert sum(one == other for one, other in zip(*orders, strict=True)) < 10


def test_an_agent_that_forwards_its_methods_is_accepted():
    class Forwards:
        def __getattr__(self, name):
            return getattr(Constant(1.0), name)

    assert evaluate(Forwards(), splits="Val").scores == evaluate(Constant(1.0), splits="Val").scores


def test_a_task_may_be_given_as_its_info():
    info = dadp_bench.task_info("Hopper")
    assert (
        evaluate(dadp_bench.make_agent("random", info), task=info, splits="Val").scores[0].task
        == "Hopper"
    )
    with pytest.raises(InputError, match="not a list"):
        dadp_bench.make_agent("random", ["Hopper"])


def test_another_suite_versions_result_prints_its_stored_scores():
    result = evaluate("random", splits="Val")
    stored = {"scores": [result.scores[0].model_copy(update={"normalized": 77.7})]}
    other = result.model_copy(
        update=stored | {"versions": result.versions.model_copy(update={"suite": "v9"})}
    )
    assert "77.7" in str(other) and "stored scores, on suite bodies v9" in str(other)


def test_an_episode_that_goes_wrong_is_reported_and_its_body_is_never_scored(monkeypatch):
    task = get_task("HalfCheetah")
    monkeypatch.setitem(task.known, "friction", replace(task.known["friction"], sound=None))
    result = evaluate(Constant(), task="HalfCheetah", domains=[{"friction": 10}, {}])
    assert [row.domain for row in result.episodes] == [1]
    assert [one.domain for one in result.unsound] == [0] and "it sank" in str(result)
    dadp_bench.verify_result(result)


def test_ranges_delays_and_changes_are_scored_revealed_and_verified(tmp_path):
    class Knows(Constant, PrivilegedAgent):
        seen = []

        def reveal_body(self, slot, parameters):
            self.seen.append((parameters["friction"], parameters["gravity"]))

    body = {"friction": [0.5, 2], "action_delay": 2, "changes": {30: {"gravity": 5}}}
    evaluate(Knows(0.3), task="HalfCheetah", domains=[body]).save(tmp_path / "result.json")
    result = dadp_bench.load_result(tmp_path / "result.json")
    assert len(set(Knows.seen)) == 4 and [gravity for _, gravity in Knows.seen] == [
        9.81,
        9.81,
        5,
        5,
    ]
    dadp_bench.verify_result(result)
    result.custom_domains["HalfCheetah"][0]["changes"] = {"35": {"gravity": 5}}
    with pytest.raises(dadp_bench.VerificationError, match="from step 20"):
        dadp_bench.verify_result(result)
