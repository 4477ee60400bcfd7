"""Time the README's command beside an earlier commit's: python scripts/time_against.py 109c5a2"""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from dadp_bench.speed.timing import Comparison, comparison_table, interleave

COMMAND = sys.executable, "-m", "dadp_bench", "eval", "--agent", "dadp"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source = f"git+{Path(__file__).resolve().parents[1].as_uri()}@{given.commit}"
        install = sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"
        subprocess.run([*install, f"{folder}/earlier", source], check=True)
        run = partial(subprocess.run, COMMAND, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        earlier = partial(run, env=os.environ | {"PYTHONPATH": f"{folder}/earlier"})
        ours, theirs = interleave([run, earlier], given.rounds)
    measure = "seconds for eval --agent dadp"
    print(comparison_table([Comparison(measure, ours, given.commit, theirs, at_most=0.65)]))


if __name__ == "__main__":
    main()
