"""Train on fewer quadrupeds, with as many steps of data, and write the scores to results/."""

import argparse
from dataclasses import replace
from pathlib import Path

from pages.body_count import AGENTS, FEWER, RESULTS, TASK, draw

import dadp_bench
from dadp_bench.datasets.build import build_dataset
from dadp_bench.datasets.catalog import main_dataset, make_plan


def measure(agent: str, count: int, runs: Path) -> None:
    whole = make_plan(main_dataset(dadp_bench.get_task(TASK)))
    plan = replace(
        whole,
        id=f"trials/{TASK.lower()}/bodies-{count}-v0",
        kind=None,
        custom=whole.domains[:count],
        episodes=whole.episodes * len(whole.domains) // count,
    )
    build_dataset(plan)
    checkpoint = runs / f"{agent}-{count}"
    dadp_bench.train(agent, TASK, checkpoint, dataset=plan.id)
    trained = dadp_bench.make_agent(agent, TASK, checkpoint)
    result = dadp_bench.evaluate(trained, TASK, "OOD", "standard")
    dadp_bench.submit(result, RESULTS, name=f"{agent} {count}", overwrite=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", nargs="*", choices=AGENTS, default=AGENTS)
    parser.add_argument("--count", nargs="*", type=int, choices=FEWER, default=FEWER)
    parser.add_argument("--runs", type=Path, default=Path("runs/body-count"))
    given = parser.parse_args()
    for agent in given.agent:
        for count in given.count:
            measure(agent, count, given.runs)
    if len(list(RESULTS.iterdir())) == len(AGENTS) * len(FEWER):
        draw()


if __name__ == "__main__":
    main()
