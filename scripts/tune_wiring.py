"""Score ways of acting for `dadp-plus` on a rewired task, on IID and Val wirings alone."""

import argparse
from dataclasses import replace
from itertools import permutations, product
from pathlib import Path

from dadp_agents.dadp_plus.agent import load
from dadp_bench import get_task, task_info
from dadp_bench.core.domain import Domain, Switch
from dadp_bench.core.task import Task
from dadp_bench.experts.measure import outcomes

SWITCHES = 10


def tuning_switches(task: Task) -> list[Domain]:
    """Between wirings of IID and Val that differ in one motor."""
    known = [*task.splits["Val"].domains, *task.training.domains]
    pairs = [
        pair
        for pair in permutations(known, 2)
        if (pair[0].parameter_vector != pair[1].parameter_vector).sum() == 1
    ]
    spread = pairs[:: max(1, len(pairs) // SWITCHES)][:SWITCHES]
    return [replace(first, switch=Switch(300, 500, then.values)) for first, then in spread]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--checkpoint", type=Path)
    parser.add_argument("--trust", type=float, nargs="+", default=[0.1, 0.3, 1])
    parser.add_argument("--flips", type=float, nargs="+", default=[1e-4, 2e-3, 0.03])
    parser.add_argument("--episodes", type=int, default=4)
    given = parser.parse_args()
    task = get_task(given.task)
    agent = load(task_info(task), given.checkpoint)
    trials = (
        (task.splits["Val"].domains, task.scored[0]),
        (tuning_switches(task), task.switching[0]),
    )
    print("trust flips Val switch")
    for trust, flips in product(given.trust, given.flips):
        agent.model.config = agent.model.config.model_copy(update={"trust": trust, "flips": flips})
        scores = (
            task.reference(like).normalized(
                outcomes(agent, own, given.episodes, "tune", 1)[0].mean()
            )
            for own, like in trials
        )
        print(trust, flips, *(f"{score:.1f}" for score in scores), flush=True)


if __name__ == "__main__":
    main()
