"""The workflow's steps, against a local repository. Each job gets a new checkout, as on GitHub."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

import dadp_bench
from dadp_bench.cli.main import app
from support import ROOT, inflated, pack

pytestmark = [
    pytest.mark.skipif(not shutil.which("git"), reason="needs git"),
    pytest.mark.usefixtures("one_task"),
]


class Hub:
    """A repository whose main branch takes no push but a maintainer's merge."""

    def __init__(self, folder, cli, monkeypatch):
        self.folder, self.cli, self.monkeypatch = folder, cli, monkeypatch
        self.origin, self.work, self.checkouts = folder / "origin", folder / "work", 0
        self.git("init", "--bare", "-b", "main", self.origin, at=folder)
        self.git("clone", self.origin, self.work, at=folder)
        self.git("switch", "-C", "main")
        self.propose("main", {"README.md": "", "leaderboard/reruns/.keep": ""})
        hook = self.origin / "hooks/update"
        hook.write_text('#!/bin/sh\ntest "$1" != refs/heads/main\n')
        hook.chmod(0o755)

    def git(self, *arguments, at=None):
        identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
        command = ["git", *identity, *arguments]
        ended = subprocess.run(command, cwd=at or self.work, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout.strip()

    def propose(self, branch, files=None):
        for name, text in (files or {}).items():
            (self.work / name).parent.mkdir(parents=True, exist_ok=True)
            (self.work / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "-m", "change")
        self.git("push", "origin", f"HEAD:refs/heads/{branch}")
        return self.git("rev-parse", "HEAD")

    def merge(self, commit):
        self.git("update-ref", "refs/heads/main", commit, at=self.origin)

    def job(self, *arguments):
        self.checkouts += 1
        checkout = self.folder / f"job-{self.checkouts}"
        self.git("clone", "--single-branch", self.origin.as_uri(), checkout)
        self.monkeypatch.chdir(checkout)
        return self.cli("leaderboard", "workflow", *arguments, "--plan", self.folder / "plan.json")

    def run(self, proposed=None, lost=()):
        """The jobs' numbers, and the last job's status and text."""
        flags = ["--proposed", proposed] if proposed else []
        status, output, errors = self.job("plan", *flags)
        if status:
            return None, status, errors
        parts = "--parts", self.folder / f"parts-{self.checkouts}"
        for number in set(json.loads(output)) - set(lost):
            assert self.job("play", number, *parts, *flags)[0] == 0
        status, *text = self.job("judge" if proposed else "publish", *parts, *flags)
        return json.loads(output), status, "".join(text)

    def published(self):
        assert self.cli("leaderboard", "build", "--out", "site")[0] == 0
        rows = json.loads(Path("site/tables/leaderboard.json").read_text())
        return {
            row["name"]: row["rank"] or row["unranked"] for row in rows if row["table"] == "OOD"
        }


@pytest.fixture
def hub(tmp_path, cli, monkeypatch):
    return Hub(tmp_path, cli, monkeypatch)


def submitted(hub, runs, agent, seeds="?"):
    files = sorted(runs.glob(f"{agent}{seeds}.json"))
    return dadp_bench.submit(files, hub.work / "leaderboard", policies=runs / agent, overwrite=True)


def test_a_submission_a_refusal_a_second_push_and_a_publication(hub, runs):
    forged = submitted(hub, runs, "kick", "0")
    inflated(dadp_bench.load_result(forged), 10).save(forged)
    jobs, status, text = hub.run(first := hub.propose("forger"))
    assert (jobs, status) == ([0], 1) and "not the claimed" in text
    assert not hub.git("ls-remote", "origin", "records")

    hub.merge(first)  # By mistake.
    assert hub.run()[:2] == ([0], 0)
    assert "refused" in hub.git("show", "records:reruns/kick.json", at=hub.origin)
    assert hub.git("ls-tree", "--name-only", "records", at=hub.origin) == "reruns"

    # The refusal stands, and is no concern of the next submitter's.
    submitted(hub, runs, "steady")
    second = hub.propose("honest")
    assert hub.run(second)[:2] == ([0, 1, 2], 0)
    hub.merge(second)
    _, status, text = hub.run(lost=[1])
    assert status == 0 and "did not finish" in text
    assert hub.published()["steady"] == "self-reported"
    assert hub.run()[:2] == ([0, 1, 2], 0)
    assert hub.published()["steady"] == 1

    forged.write_text(forged.read_text().replace('"description": null', '"description": "New"'))
    assert "has not changed since" in hub.run(hub.propose("forger"))[2]
    submitted(hub, runs, "kick", "0")
    mended = hub.propose("forger")
    assert hub.run(mended)[:2] == ([0], 0)
    hub.merge(mended)
    assert hub.run()[0] == [0] and hub.run()[0] == []
    assert hub.published() == {"steady": 1, "kick": "fewer than 3 seeds"}

    (hub.work / "leaderboard/policies/steady/walker2d-seed-1.onnx").unlink()
    assert "is missing" in hub.run(hub.propose("careless"))[2]


def test_a_change_to_the_policies_of_a_gzipped_entry_is_checked(hub, runs):
    pack(submitted(hub, runs, "steady"))
    hub.merge(hub.propose("packed"))
    (hub.work / "leaderboard/policies/steady/walker2d-seed-1.onnx").unlink()
    assert "is missing" in hub.run(hub.propose("careless"))[2]


@pytest.mark.parametrize(
    "other",
    [
        "leaderboard/reruns/mine.json",
        "leaderboard/reruns/é.json",
        "leaderboard/fixed-meta.json",
        "Leaderboard/mine.json",
        ".github/workflows/leaderboard.yml",
    ],
)
def test_a_submission_changes_only_entries_and_policies(hub, other):
    _, status, errors = hub.run(hub.propose("mine", {"leaderboard/mine.json": "{}", other: "{}"}))
    assert status == 1 and ascii(other) in errors and not Path("leaderboard/mine.json").exists()


def test_a_link_is_refused_and_a_change_of_code_has_nothing_to_play(hub):
    assert hub.run(hub.propose("code", {"README.md": "More"}))[:2] == ([], 0)
    hub.merge(hub.git("rev-parse", "HEAD"))
    (hub.work / "leaderboard/mine.json").symlink_to("../README.md")
    assert "may change only entries" in hub.run(hub.propose("link"))[2]


def test_the_workflow_runs_commands_that_exist_and_plays_where_no_token_can_write():
    workflow = yaml.safe_load((ROOT / ".github/workflows/leaderboard.yml").read_text())
    assert "pull_request_target" not in workflow[True]  # YAML reads the key `on` so.
    assert workflow["permissions"] == {"contents": "read"}
    for name, job in workflow["jobs"].items():
        script = " ".join(step.get("run", "") for step in job["steps"])
        assert (
            f"dadp-bench leaderboard workflow {name}" in script
            and name in app["leaderboard"]["workflow"]
        )
        assert ("permissions" in job) == (name == "publish")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_actionlint_finds_nothing():
    files = (ROOT / ".github/workflows").glob("*.yml")
    ended = subprocess.run(["actionlint", *files], cwd=ROOT, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout
