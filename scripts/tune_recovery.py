"""Try a recipe for `recovery` data: build it, train DADP briefly, and score IID and Val."""

import argparse
from pathlib import Path

import dadp_bench
from dadp_bench.core.card import Mistakes
from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.catalog import Plan

RECIPES = {
    "rare": Mistakes(opening=(1, 39), rate=0.01, length=(1, 39)),
    "brief": Mistakes(opening=(1, 4), rate=0.02, length=(1, 4)),
    "often": Mistakes(opening=(1, 10), rate=0.2, length=(1, 6)),
    "always": Mistakes(opening=(1, 4), rate=1, length=(1, 4)),
}
AGENT = "dadp"
SHORT_RUN = {"encoder.training.updates": 1000, "policy.training.updates": 3500}
STEPS = 300_000
"""In a trial's data, if no episode ends early."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("recipe", choices=RECIPES)
    parser.add_argument("--noise", type=float, default=0.1)
    parser.add_argument("--out", type=Path, default=Path("runs/recipes"))
    given = parser.parse_args()
    task = dadp_bench.get_task(given.task)
    plan = Plan(
        id=f"trials/{task.name.lower()}/{given.recipe}-{round(100 * given.noise)}-v0",
        task=task,
        episodes=STEPS // (task.horizon * len(task.training.domains)),
        noise=given.noise,
        mistakes=RECIPES[given.recipe],
    )
    build_dataset(plan)
    out = given.out / plan.id / AGENT
    dadp_bench.train(AGENT, task.name, out, dataset=plan.id, settings=SHORT_RUN)
    agent = dadp_bench.make_agent(AGENT, task.name, out)
    scores = (
        dadp_bench.evaluate(agent, task.name, split, protocol).scores[0]
        for split, protocol in (("IID", "quick"), ("Val", "standard"))
    )
    print(plan.id, AGENT, *(f"{one.split} {one.normalized:.1f}" for one in scores))


if __name__ == "__main__":
    main()
