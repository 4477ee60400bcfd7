"""What a pull request may change, as the workflow decides it."""

import shutil
import subprocess

import pytest

from support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
ENTRY = ["leaderboard/mine.json", "leaderboard/policies/mine/ant-seed-0.onnx"]


@pytest.mark.parametrize(
    ("files", "status", "output"),
    [
        (ENTRY, 0, "changed=true\n"),
        (["README.md"], 0, ""),
        ([*ENTRY, "leaderboard/reruns/mine.json"], 1, ""),
        ([*ENTRY, ".github/workflows/leaderboard.yml"], 1, ""),
        (["leaderboard/reruns/é.json"], 1, ""),
    ],
)
def test_a_submission_changes_only_entries_and_policies(tmp_path, files, status, output):
    def git(line):
        identity = "-c", "user.name=test", "-c", "user.email=test@example.org"
        subprocess.run(["git", *identity, *line.split()], cwd=tmp_path, check=True)

    for line in ("init -b main", "commit --allow-empty -m base", "switch -c proposed"):
        git(line)
    for file in files:
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_bytes(b"\0content")
    for line in ("add .", "commit -m entry", "switch main"):
        git(line)
    command = ["bash", ROOT / ".github/take-entries.sh", "proposed"]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (status, output)
    assert (tmp_path / files[-1]).exists() == bool(output)
