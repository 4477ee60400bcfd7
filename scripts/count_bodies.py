"""How many training bodies does adaptation need? python scripts/count_bodies.py --out runs/bodies

Each agent learns from the same number of episodes, spread over more or fewer of `IID`'s bodies.
The same command resumes.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import dadp_bench
from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.catalog import main_dataset, plans_of

TASK = "QuadrupedRewired"
COUNTS = 25, 50, 100, 250
AGENTS = "kalman", "dadp"


def dataset_of(count: int) -> str:
    task = dadp_bench.get_task(TASK)
    whole = plans_of(task)[main_dataset(task)]
    if count == len(whole.domains):
        return whole.id
    plan = replace(
        whole,
        id=f"few/{TASK.lower()}/bodies{count}-v0",
        kind=None,
        custom=whole.domains[:count],
        episodes=whole.episodes * len(whole.domains) // count,
    )
    build_dataset(plan)
    return plan.id


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--bodies", type=int, nargs="+", default=COUNTS, choices=COUNTS)
    parser.add_argument("--agent", nargs="+", default=AGENTS, choices=AGENTS)
    arguments = parser.parse_args()
    for count in arguments.bodies:
        for agent in arguments.agent:
            folder = arguments.out / f"{agent}-{count}"
            dadp_bench.train(agent, TASK, folder, dataset=dataset_of(count))
            policy = dadp_bench.load_agent(folder)
            result = dadp_bench.evaluate(policy, TASK, "OOD", "standard", name=agent)
            assert isinstance(result, dadp_bench.Result)
            result.model_copy(update={"evidence": []}).save(folder.with_suffix(".json"))
            print(f"{agent} with {count} bodies: {result.scores[0].normalized:.1f}", flush=True)


if __name__ == "__main__":
    main()
