"""What a re-run lets onto the board, and what it keeps off."""

import gzip
import json
import shutil
import subprocess
import threading

import pytest
from onnx import helper

import dadp_bench
from dadp_bench.leaderboard.claims import MEAN_LIMIT
from mock_hub import MockHub
from support import COMMAND, FIXTURES, ROOT, evaluate, inflated, onnx_policy, pack

pytestmark = [pytest.mark.usefixtures("one_task"), pytest.mark.slow]


def steady(runs):
    return sorted(runs.glob("steady?.json"))


def row(cli, board, name):
    rows = json.loads(cli("leaderboard", "show", "--dir", board, "--format", "json")[1])
    return next(one for one in rows if one["name"] == name)


def test_an_entry_is_ranked_by_its_re_run_alone(cli, runs, tmp_path):
    entry = dadp_bench.submit(steady(runs), tmp_path, policies=runs / "steady")
    assert row(cli, tmp_path, "steady")["unranked"] == "self-reported"
    seeds = []
    for _ in range(2):
        assert cli("leaderboard", "rerun", "steady", "--dir", tmp_path)[0] == 0
        seeds.append(json.loads((tmp_path / "reruns/steady.json").read_text())["seed"])
    found = row(cli, tmp_path, "steady")
    assert (found["rank"], found["rerun_seeds"]) == (1, 3) and seeds[0] != seeds[1]
    assert abs(found["rerun_mean"] - found["rerun_claimed"]) < MEAN_LIMIT[1]
    assert cli("leaderboard", "rerun", "--new", "--dir", tmp_path)[1] == "0 held, 0 did not.\n"

    inflated(dadp_bench.load_result(entry), 4).save(entry)  # The record is now of other claims.
    assert row(cli, tmp_path, "steady")["unranked"] == "self-reported"
    status, output, _ = cli("leaderboard", "rerun", "--dir", tmp_path)
    assert status == 1 and "not the claimed" in output
    assert row(cli, tmp_path, "steady")["unranked"] == "refused by its re-run"


def test_our_entry_with_forged_returns_is_unranked_and_refused(cli, tmp_path, monkeypatch):
    monkeypatch.undo()
    shutil.copytree(ROOT / "leaderboard/reruns", tmp_path / "reruns")
    inflated(dadp_bench.load_result(ROOT / "leaderboard/bc.json"), 100).save(tmp_path / "bc.json")
    found = row(cli, tmp_path, "BC")
    assert found["mean"] > 80 and found["rank"] is None
    status, _, errors = cli("leaderboard", "rerun", "bc", "--dir", tmp_path)
    assert status == 1 and "Every seed is re-run" in errors


def test_an_entry_cannot_say_that_it_was_re_run(cli, runs, tmp_path):
    entry = dadp_bench.submit(steady(runs), tmp_path)
    assert "carries no policies" in cli("leaderboard", "rerun", "--dir", tmp_path)[2]
    content = json.loads(entry.read_text())
    content["submission"]["rerun"] = True
    entry.write_text(json.dumps(content))
    status, _, errors = cli("leaderboard", "show", "--dir", tmp_path)
    assert status != 0 and "rerun" in errors


def test_a_copied_policy_is_refused_even_with_another_checksum(cli, board, tmp_path):
    copy = shutil.copytree(board, tmp_path / "board")
    for seed in range(3):
        onnx_policy(tmp_path / f"mine/walker2d-seed-{seed}.onnx", -0.600001 + seed / 40)
    result = dadp_bench.score(tmp_path / "mine", protocol="standard")
    dadp_bench.submit(result, copy, policies=tmp_path / "mine")
    status, output, _ = cli("leaderboard", "rerun", "mine", "--dir", copy)
    assert status == 1 and "a copy of a policy of steady.json" in output


@pytest.mark.parametrize(
    ("policies", "cause"), [("shipped", "is privileged"), ("steady", "not the claimed")]
)
def test_a_privileged_agent_cannot_pass_as_zero_shot(
    cli, runs, tmp_path, monkeypatch, policies, cause
):
    # A forger writes the entry without the checks of `submit`.
    monkeypatch.setattr("dadp_bench.leaderboard.policies.acts_as_recorded", lambda *_: True)
    result = evaluate("oracle", splits="OOD", protocol="standard")
    anonymous = [run.model_copy(update={"settings": {}}) for run in result.runs]
    result = result.model_copy(update={"information": "zero-shot", "runs": anonymous})
    dadp_bench.submit(
        result, tmp_path, policies=runs / policies if policies == "steady" else policies
    )
    status, output, errors = cli("leaderboard", "rerun", "--dir", tmp_path)
    assert status == 1 and cause in output + errors


def test_memory_of_other_episodes_needs_the_context_track(runs, tmp_path):
    onnx_policy(tmp_path / "mine/walker2d-seed-0.onnx", 0.7, context_size=1)
    with pytest.raises(dadp_bench.VerificationError, match="uses earlier episodes"):
        dadp_bench.submit(runs / "steady0.json", tmp_path, policies=tmp_path / "mine")


def test_few_shot_is_a_track_of_its_own_for_the_same_network(cli, tmp_path):
    results = {}
    for name, action in (("shots", -1), ("plain", -0.999)):
        file = tmp_path / name / "walker2d-seed-0.onnx"
        onnx_policy(file, action, context_size=1, few_shot=name == "shots")
        results[name] = dadp_bench.score(file.parent, splits="OOD", protocol="standard")
        dadp_bench.submit(results[name], tmp_path / "board", policies=file.parent)
    assert cli("leaderboard", "rerun", "--dir", tmp_path / "board")[0] == 0
    assert [row(cli, tmp_path / "board", name)["information"] for name in results] == [
        "few-shot",
        "context",
    ]
    with pytest.raises(dadp_bench.VerificationError, match="as few-shot, but the entry is context"):
        dadp_bench.submit(results["plain"], tmp_path, policies=tmp_path / "shots")


def test_a_policy_that_reads_other_slots_is_refused(cli, tmp_path):
    nodes = [
        helper.make_node("ReduceMax", ["obs"], ["largest"]),
        helper.make_node("Sin", ["largest"], ["shared"]),
        helper.make_node("Add", ["constant", "shared"], ["action"]),
    ]
    onnx_policy(tmp_path / "mine/walker2d-seed-0.onnx", -2, nodes)
    result = dadp_bench.score(tmp_path / "mine", splits="OOD", protocol="standard")
    dadp_bench.submit(result, tmp_path, policies=tmp_path / "mine")
    status, output, _ = cli("leaderboard", "rerun", "--dir", tmp_path)
    assert status == 1 and "depends on the other slots" in output


def test_a_policy_that_changed_or_takes_too_long_is_refused(cli, runs, tmp_path):
    from dadp_bench.leaderboard.rerun import rerun_entry

    entry = dadp_bench.submit(runs / "steady0.json", tmp_path, policies=runs / "steady")
    assert "passed the limit" in rerun_entry(entry, minutes=1e-9).refused
    onnx_policy(tmp_path / "policies/steady/walker2d-seed-0.onnx", 0.1)
    status, _, errors = cli("leaderboard", "rerun", "--dir", tmp_path)
    assert status == 1 and "recorded checksum" in errors


def test_policies_come_from_a_pinned_repository_without_a_token(cli, runs, tmp_path, monkeypatch):
    name = "walker2d-seed-0.onnx"
    with MockHub() as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        hub.files[name] = (runs / "steady" / name).read_bytes()
        pinned = hub.commit
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_TOKEN", "secret")

        def run(*arguments):
            command = [*COMMAND, *arguments, "--dir", tmp_path]
            return subprocess.run(command, capture_output=True, text=True)

        submit = "submit", runs / "steady0.json", "--policies"
        assert "40 digits" in cli(*submit, "hf://lab/policies@main", "--dir", tmp_path)[2]
        assert run(*submit, f"hf://lab/policies@{pinned}").returncode == 0
        hub.refusals = [429, 200, 503]
        assert run("leaderboard", "rerun").returncode == 0 and not hub.refusals
        hub.refusals = [401] * 9
        assert "must be public" in run("leaderboard", "rerun").stderr
        hub.refusals = []
        hub.files[name] = (runs / "kick" / name).read_bytes()
        assert "recorded checksum" in run("leaderboard", "rerun").stderr
        hub.shutdown()
    downloads = [(path, token) for _, path, token in hub.requests if name in path]
    assert downloads and all(pinned in path and token is None for path, token in downloads)


def test_a_stored_entry_opens_with_its_record_and_its_policy(cli, tmp_path):
    board = shutil.copytree(FIXTURES / "entry-2", tmp_path / "board")
    before = row(cli, board, "Sample")
    assert (before["rerun_seeds"], before["fresh"]) == (1, None)
    assert cli("leaderboard", "verify", "--dir", board)[0] == 0
    assert cli("leaderboard", "rerun", "--new", "--dir", board)[1].endswith("1 held, 0 did not.\n")
    assert row(cli, board, "Sample")["fresh"] == pytest.approx(before["mean"], abs=1)


def test_a_stored_record_with_episodes_opens(cli, tmp_path):
    board = shutil.copytree(FIXTURES / "entry-2", tmp_path / "board")
    shutil.copy(FIXTURES / "rerun-2.json", board / "reruns/sample.json")
    found = row(cli, board, "Sample")
    assert found["mean"] == pytest.approx(found["rerun_mean"], abs=1e-3) and found["fresh"]


def test_a_gzipped_record_counts_unless_there_is_a_plain_one(cli, board, tmp_path, monkeypatch):
    copy = shutil.copytree(board, tmp_path / "board")
    before, plain = row(cli, copy, "Steady"), copy / "reruns/steady.json"
    content, packed = plain.read_bytes(), copy / "reruns/steady.json.gz"
    packed.write_bytes(gzip.compress(content)[:-20])
    assert row(cli, copy, "Steady") == before
    plain.unlink()
    assert "not a whole gzip file" in cli("leaderboard", "verify", "--dir", copy)[2]
    packed.write_bytes(gzip.compress(content))
    assert row(cli, copy, "Steady") == before and before["rank"]
    monkeypatch.setattr("dadp_bench.protocol.result.MAX_FILE_BYTES", len(content) - 1)
    with pytest.raises(dadp_bench.InputError, match="unpacks to more than the limit"):
        dadp_bench.load_result(packed)


def test_a_gzipped_entry_answers_to_its_plain_name(cli, board, runs, tmp_path):
    copy = shutil.copytree(board, tmp_path / "board")
    before, entry = row(cli, copy, "Steady"), copy / "steady.json"
    content = entry.read_bytes()
    pack(entry)
    assert row(cli, copy, "Steady") == before
    assert cli("compare", entry, "Two seeds", "--dir", copy)[0] == 0
    assert cli("leaderboard", "build", "--dir", copy, "--out", tmp_path / "site")[0] == 0
    assert next((tmp_path / "site").glob("*/steady.json")).read_bytes() == content
    with pytest.raises(dadp_bench.InputError, match="exists"):
        dadp_bench.submit(steady(runs), copy, name="Steady")
    dadp_bench.submit(entry, copy, name="Steady", description="Later", overwrite=True)
    assert row(cli, copy, "Steady")["description"] == "Later"
    assert cli("leaderboard", "verify", "--dir", copy)[1].count("steady.json") == 1


def test_a_small_lie_that_passes_gains_nothing(cli, runs, tmp_path):
    entry = dadp_bench.submit(steady(runs), tmp_path, policies=runs / "steady")
    honest = row(cli, tmp_path, "steady")
    inflated(dadp_bench.load_result(entry), 0.8).save(entry)
    assert row(cli, tmp_path, "steady")["mean"] == pytest.approx(honest["mean"] + 0.8)
    assert cli("leaderboard", "rerun", "--dir", tmp_path)[0] == 0
    found = row(cli, tmp_path, "steady")
    for figure in ("mean", "mean_high", "worst_tenth"):
        assert found[figure] == pytest.approx(honest[figure], abs=0.1)
    compared = dadp_bench.compare(entry, tasks="Walker2d").lines[0].summary.mean.value
    assert found["rank"] == 1 and compared == pytest.approx(found["mean"])


def test_honest_seeds_pass_however_close_they_are(cli, tmp_path):
    for seed in range(3):
        onnx_policy(tmp_path / f"mine/walker2d-seed-{seed}.onnx", -0.7 + seed / 1000)
    result = dadp_bench.score(tmp_path / "mine", splits="OOD", protocol="standard")
    dadp_bench.submit(result, tmp_path, policies=tmp_path / "mine")
    assert cli("leaderboard", "rerun", "--dir", tmp_path)[0] == 0


def test_a_changed_record_or_a_missing_policy_does_not_verify(cli, board, tmp_path):
    copy = shutil.copytree(board, tmp_path / "board")
    record = json.loads((copy / "reruns/steady.json").read_text())
    for key in ("claimed", "found"):
        scores = [record["scores"][0] | {key: 50.0}, *record["scores"][1:]]
        (copy / "reruns/steady.json").write_text(json.dumps(record | {"scores": scores}))
        assert "has other scores" in cli("leaderboard", "verify", "--dir", copy)[2]
    (copy / "policies/two-seeds/walker2d-seed-1.onnx").unlink()
    status, output, errors = cli("leaderboard", "verify", "--dir", copy)
    assert status == 1 and "2 verified, 2 refused" in output and "is missing" in errors


def test_declarations_must_agree_with_the_runs_and_the_record_covers_them(
    cli, tmp_path, monkeypatch
):
    monkeypatch.undo()
    shutil.copytree(ROOT / "leaderboard/reruns", tmp_path / "reruns")
    content = json.loads((ROOT / "leaderboard/dr.json").read_text())
    content["submission"] |= {"dataset": "expert", "simulator_steps": None}
    (tmp_path / "dr.json").write_text(json.dumps(content))
    assert "simulator steps. Declare" in cli("leaderboard", "verify", "--dir", tmp_path)[2]
    for run in content["runs"]:
        run["settings"] = {}
    (tmp_path / "dr.json").write_text(json.dumps(content))
    assert row(cli, tmp_path, "DR")["unranked"] == "self-reported"
    assert cli("leaderboard", "rerun", "--dir", tmp_path)[0] == 1


def test_declarations_must_agree_with_the_policies(cli, tmp_path):
    file = onnx_policy(tmp_path / "mine/walker2d-seed-0.onnx", -1, settings={"simulator_steps": 9})
    result = dadp_bench.score(file.parent, splits="OOD", protocol="standard")
    silent = [run.model_copy(update={"settings": {}}) for run in result.runs]
    dadp_bench.submit(result.model_copy(update={"runs": silent}), tmp_path, policies=file.parent)
    status, output, _ = cli("leaderboard", "rerun", "--dir", tmp_path)
    assert status == 1 and "policy contradicts the entry" in output
    assert cli("leaderboard", "rerun", "--new", "--dir", tmp_path)[:2] == (
        0,
        "0 held, 0 did not.\n",
    )


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("MAX_COMMITTED_BYTES", "hf://OWNER"), ("MINUTES", "would take"), ("MAX_POLICIES", "fewer")],
)
def test_submit_refuses_what_the_workflow_could_not_take(runs, tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(f"dadp_bench.leaderboard.policies.{limit}", 0)
    with pytest.raises(dadp_bench.InputError, match=cause):
        dadp_bench.submit(runs / "steady0.json", tmp_path, policies=runs / "steady")
    assert not list(tmp_path.iterdir())
