"""Print docs/reference.md from the suite: python scripts/make_reference.py > docs/reference.md"""

from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from dadp_bench import SCORED_TASKS, SPLITS, TASKS
from dadp_bench.envs.domains import Suite, get_suite
from dadp_bench.envs.references import get_references
from dadp_bench.envs.registry import env_id

INTRODUCTION = """\
# Task reference

Generated from the suite by `python scripts/make_reference.py`. [Environments](environments.md)
explains the splits, and [Experts](experts.md) how the references were measured. In rewards, v is
the forward speed and a the action."""


def table(rows: Iterable[Sequence[object]], headers: Sequence[str]) -> str:
    return tabulate(rows, headers, "github", disable_numparse=True)


def domain_rows(suite: Suite) -> Iterator[list[object]]:
    scored = suite.task.name in SCORED_TASKS
    for domain in suite.scored:
        row = [domain.split, domain.index, *(f"{domain.parameters[key]:g}" for key in suite.ranges)]
        if scored:
            random, expert, std, survival = get_references(domain.task)[domain.split][domain.index]
            row += [f"{random:z.0f}", f"{expert:.0f} ± {std:.0f}", f"{survival:.0f}"]
        yield row


def sections(suite: Suite) -> Iterator[str]:
    task = suite.task
    yield f"## {task.name}"
    yield ", ".join(f"`{env_id(task.name, split)}`" for split in SPLITS)
    facts = {
        "Observation": f"{task.observation_size} float32 values: {task.observation_text}",
        "Action": f"{task.action_size} values in [-1, 1], held for {task.frame_skip} physics steps",
        "Reward": task.reward_text,
        "End": f"{suite.horizon} steps{task.fall_text and f', or when {task.fall_text}'}",
    }
    yield "\n".join(f"- **{name}:** {text}" for name, text in facts.items())
    ranges = {name: f"{low:g} to {high:g}" for name, (low, high) in suite.ranges.items()}
    yield table(
        (
            [
                f"`{one.name}`",
                one.meaning,
                one.unit,
                f"{one.nominal:g}",
                ranges.get(one.name, "fixed"),
                f"({one.above:g}, {one.up_to:g}]",
            ]
            for one in task.parameters
        ),
        ["parameter", "meaning", "unit", "nominal", "training range", "allowed"],
    )
    references = ["random", "expert", "full length %"] if task.name in SCORED_TASKS else []
    yield table(domain_rows(suite), ["split", "index", *suite.ranges, *references])


if __name__ == "__main__":
    print(INTRODUCTION, *(part for task in TASKS for part in sections(get_suite(task))), sep="\n\n")
