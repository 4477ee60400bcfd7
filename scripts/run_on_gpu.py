"""Run the CUDA tests, train DADP's `paper` preset on one task, and score it.

Training uses bfloat16 and torch.compile, unless --set turns them off.
If it has not finished after --minutes, it stops. The same command then resumes it.
"""

import argparse
import subprocess
import sys
from pathlib import Path

CUDA_TESTS = Path(__file__).parent.parent / "tests/agents/test_cuda.py"
FASTER = [
    f"{stage}.training.{option}"
    for stage in ("encoder", "policy")
    for option in ("bfloat16", "compile")
]


def run(*command: object, timeout: float | None = None) -> None:
    status = subprocess.run([sys.executable, "-m", *map(str, command)], timeout=timeout).returncode
    if status:
        sys.exit(status)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="HalfCheetah", help="(HalfCheetah)")
    parser.add_argument("--out", type=Path, help="(runs/paper/TASK)")
    parser.add_argument("--minutes", type=float, help="the most to train for (default: no limit)")
    parser.add_argument("--skip-tests", action="store_true", help="if they have passed already")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="as for `train`")
    arguments = parser.parse_args()
    out = arguments.out or Path("runs/paper", arguments.task.lower())
    agent = "--agent", "dadp", "--task", arguments.task, "--device", "cuda"

    if not arguments.skip_tests:
        run("pytest", CUDA_TESTS)
    given = {change.partition("=")[0].strip().lower() for change in arguments.set}
    changes = [f"{key}=true" for key in FASTER if key not in given] + arguments.set
    training = "--preset", "paper", "--out", out, "--set", *changes
    try:
        limit = arguments.minutes and 60 * arguments.minutes
        run("dadp_bench", "train", *agent, *training, timeout=limit)
    except subprocess.TimeoutExpired:
        sys.exit("\nTraining has not finished. Run this again to resume it.")
    scoring = "--protocol", "standard", "--split", "IID", "Val", "OOD", "Extrap"
    run("dadp_bench", "eval", *agent, "--checkpoint", out, *scoring, "--out", out / "result.json")


if __name__ == "__main__":
    main()
