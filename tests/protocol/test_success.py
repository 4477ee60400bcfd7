"""Adroit's episode counts and success rates, from the episode to the verified result."""

import json

import numpy as np
import pytest

import dadp_bench
from dadp_bench import VerificationError, get_task
from dadp_bench.protocol.episodes import Episode, run_episodes
from dadp_bench.protocol.evidence import Trace, make_evidence, replay
from dadp_bench.protocol.records import DomainEpisodes
from dadp_bench.protocol.scoring import compute_scores
from dadp_bench.protocol.starts import starts_for
from support import evaluate


@pytest.fixture(scope="module")
def lifted():
    return evaluate("expert", task="Relocate", splits="Val")


def test_success_needs_more_than_25_steps_at_the_goal():
    body = get_task("Door").scored[0]
    assert [Episode(None, body, *[None] * 5, steps).success for steps in (0, 25, 26)] == [
        False,
        False,
        True,
    ]


def test_success_rates_are_the_hand_computed_ones():
    shared = {
        "task": "Relocate",
        "split": "IID",
        "train_seed": 0,
        "returns": [0.0] * 2,
        "lengths": [200] * 2,
    }
    rows = [
        DomainEpisodes(**shared, domain=domain, successes=[True, domain == 0]) for domain in (0, 1)
    ]
    assert compute_scores(rows)[0].success == 75


def test_goal_steps_are_counted_afresh_for_each_episode_of_a_slot():
    starts = starts_for(get_task("Relocate").splits["Val"].domains, 3, "test")
    for episode in run_episodes(dadp_bench.make_agent("expert", "Relocate"), starts, slots=1):
        assert (
            episode.goal_steps
            == (np.linalg.norm(episode.observations[1:, 36:], axis=1) < 0.1).sum()
            > 0
        )


def test_only_adroit_results_have_successes(lifted):
    assert [get_task("Relocate").quota(name) for name in ("quick", "standard", "paper")] == [
        10,
        100,
        200,
    ]
    content = lifted.to_dict()
    assert content["scores"][0]["success"] >= 80 and len(content["episodes"][0]["successes"]) == 10
    assert "success %" in str(lifted) and "the paper's five" not in str(lifted)
    assert evaluate("random", task="Relocate", splits="Val").scores[0].success == 0
    assert "success" not in json.dumps(evaluate("random", splits="Val").to_dict())


def test_changed_or_missing_successes_are_refused(lifted):
    dadp_bench.verify_result(lifted)
    for successes, cause in (([False] * 10, "evidence"), (None, "10 values in `successes`")):
        rows = [lifted.episodes[0].model_copy(update={"successes": successes})]
        forged = lifted.model_copy(update={"episodes": rows, "scores": compute_scores(rows)})
        with pytest.raises(VerificationError, match=cause):
            dadp_bench.verify_result(forged)
    scores = [lifted.scores[0].model_copy(update={"success": 12.0})]
    with pytest.raises(VerificationError, match="claims a success of 12"):
        dadp_bench.verify_result(lifted.model_copy(update={"scores": scores}))


def test_a_claimed_success_must_replay(lifted):
    start = starts_for(get_task("Relocate").splits["Val"].domains, 1, "test")[0]
    episode = next(run_episodes(dadp_bench.make_agent("random", "Relocate"), [start]))
    evidence = make_evidence(lifted.episodes[0], 0, "unused", Trace.of(episode))
    failed, succeeded = (
        lifted.episodes[0].model_copy(update={"returns": [episode.total], "successes": [claim]})
        for claim in (False, True)
    )
    replay(evidence, start, failed)
    with pytest.raises(VerificationError, match="claims success but spends 0 steps"):
        replay(evidence, start, succeeded)
