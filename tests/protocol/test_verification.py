"""Forged and malformed result files."""

import base64
import json
from dataclasses import replace

import numpy as np
import pytest

import dadp_bench
from dadp_bench import InputError, VerificationError, get_task
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.evidence import (
    Trace,
    claims_digest,
    make_evidence,
    replay,
    sampled_episodes,
)
from dadp_bench.protocol.result import MAX_FILE_BYTES
from dadp_bench.protocol.scoring import compute_scores
from dadp_bench.protocol.starts import scoring_stream, starts_for
from support import evaluate

VAL = get_task("Walker2d").splits["Val"].domains
STARTS = starts_for(VAL, 2, scoring_stream(0))


@pytest.fixture(scope="module")
def honest():
    return evaluate("expert", splits="Val")


def play(starts, agent="expert"):
    played = run_episodes(dadp_bench.make_agent(agent, "Walker2d"), starts)
    return {(episode.start.domain.index, episode.start.episode): episode for episode in played}


@pytest.fixture(scope="module")
def episodes():
    return play(STARTS)


def forged(honest, episodes, gain=0.0):
    """A careful forgery: summaries, hash and sample all agree with the claims."""
    rows = [
        row.model_copy(
            update={
                "returns": [episodes[row.domain, index].total + gain for index in range(2)],
                "lengths": [len(episodes[row.domain, index].actions) for index in range(2)],
            }
        )
        for row in honest.episodes
    ]
    evidence = [
        make_evidence(row, index, claims_digest(rows), Trace.of(episodes[row.domain, index]))
        for row, index in sampled_episodes(rows)
    ]
    return honest.model_copy(
        update={"episodes": rows, "scores": compute_scores(rows), "evidence": evidence}
    )


def test_the_forgers_tools_give_the_honest_result_when_nothing_is_forged(honest, episodes):
    assert forged(honest, episodes) == honest
    dadp_bench.verify_result(honest)


def test_inflated_returns_fail_the_replay(honest, episodes):
    with pytest.raises(VerificationError, match="but earns"):
        dadp_bench.verify_result(forged(honest, episodes, gain=1.0))


def test_episodes_from_an_easier_body_fail_the_replay(honest):
    def lighter(domain):
        return replace(domain, values=tuple((domain.parameters | {"mass_scale": 0.98}).items()))

    easier = play([replace(start, domain=lighter(start.domain)) for start in STARTS])
    with pytest.raises(VerificationError, match="on this body"):
        dadp_bench.verify_result(forged(honest, easier))


def test_handpicked_start_states_fail_the_replay(honest):
    with pytest.raises(VerificationError, match="start state"):
        dadp_bench.verify_result(forged(honest, play(starts_for(VAL, 2, "lucky"))))


def test_an_episode_that_stops_before_its_fall_fails_the_replay(honest):
    def shortened(one):
        return replace(
            one, states=one.states[:-3], actions=one.actions[:-3], rewards=one.rewards[:-3]
        )

    cut = {key: shortened(episode) for key, episode in play(STARTS, "random").items()}
    with pytest.raises(VerificationError, match="has not fallen"):
        dadp_bench.verify_result(forged(honest, cut))


def test_the_replay_tolerates_another_processors_rounding(honest, episodes):
    rng = np.random.default_rng(0)
    for (domain, index), episode in episodes.items():
        trace = Trace.of(episode)
        states = trace.states * (1 + 1e-13 * rng.standard_normal(trace.states.shape))
        evidence = make_evidence(honest.episodes[domain], index, "-", trace._replace(states=states))
        replay(evidence, episode.start, honest.episodes[domain])


def inflate_one_return(content):
    content["episodes"][0]["returns"][0] += 100
    content["episodes"][0]["returns"][1] -= 100


def drop_an_episode(content):
    for column in ("returns", "lengths"):
        content["episodes"][1][column].pop()


def spoil_states(content):
    size = len(base64.b64decode(content["evidence"][0]["states"])) // 8
    content["evidence"][0]["states"] = base64.b64encode(np.full(size, np.nan).tobytes()).decode()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (inflate_one_return, "changed after the evaluation"),
        (drop_an_episode, "needs 2 episodes"),
        (spoil_states, "not numbers"),
        (lambda content: content["episodes"].pop(3), "domain 3 is missing"),
        (
            lambda content: content["episodes"].append(content["episodes"][2]),
            "domain 2 is repeated",
        ),
        (lambda content: content["episodes"][0].update(task="Pong"), "not a scored split"),
        (lambda content: content["episodes"][0].update(lengths=[1000, 5000]), "steps long"),
        (lambda content: content["scores"][0].update(normalized=150), "claims a normalized of 150"),
        (lambda content: content["scores"][0].update(mastery=None), "claims a mastery"),
        (lambda content: content["scores"][0].update(split="OOD"), "one line for each"),
        (lambda content: content["runs"].append(content["runs"][0]), "one policy for all domains"),
        (lambda content: content["versions"].update(mujoco="3.1.0"), "MuJoCo 3.1.0"),
        (lambda content: content.update(protocol="standard"), "needs 10 episodes"),
        (lambda content: content.update(seed=5), "start state"),
        (lambda content: content.update(evidence=[]), "evidence"),
        (lambda content: content["evidence"][0].update(actions="AAAA"), "claimed length"),
        (lambda content: content["scores"][0].update(normalized=float("nan")), "finite"),
        (lambda content: content["runs"][0].update(settings={"x": float("inf")}), "finite"),
        (lambda content: content.update(agent="a\x1b[2Jb"), "printable"),
        (lambda content: content.update(format=3), "upgrade"),
        (lambda content: content.update(extra=1), "extra"),
    ],
)
def test_an_edited_file_is_refused_with_the_cause(cli, honest, tmp_path, edit, cause):
    content = honest.to_dict()
    edit(content)
    (tmp_path / "result.json").write_text(json.dumps(content))
    status, _, errors = cli("leaderboard", "verify", tmp_path / "result.json")
    assert status == 1 and cause in errors


def test_a_file_saved_again_by_an_editor_still_verifies(cli, honest, tmp_path):
    content = honest.to_dict()
    content["episodes"].reverse()
    text = json.dumps(content, indent=4, sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "result.json").write_text(text, encoding="utf-8-sig", newline="")
    assert cli("leaderboard", "verify", tmp_path / "result.json")[0] == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a result file"),
        (b"[1, 2]", "not a result file"),
        ("{}".encode("utf-16"), "UTF-8"),
        (b'{"runs":' + b"[" * 100_000, "recursion limit"),
        (b"[" + b"[]," * 600_000 + b"[]]", "past the limit"),
    ],
    ids=range(5),
)
def test_malformed_files_are_refused(tmp_path, content, cause):
    (tmp_path / "result.json").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        dadp_bench.load_result(tmp_path / "result.json")


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "result.json").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 64 MB"):
        dadp_bench.load_result(tmp_path / "result.json")
