"""docs/reference.md, from the tasks."""

from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from dadp_bench import MujocoTask, get_task
from dadp_bench.core.parameter import summarised
from dadp_bench.core.registry import env_id
from dadp_bench.core.suite import OURS
from dadp_bench.core.task import Task

INTRODUCTION = """\
# Task reference

This page lists each task's spaces, reward, parameters, bodies and reference returns.
[Environments](environments.md) explains the splits and the sound ranges, and [Experts](experts.md)
how the references were measured. In rewards, v is the forward speed and a is the action. An arrow
marks a switch, whose references are returns over the 600 steps after it."""
MAX_COLUMNS = 8
"""Of parameters, in a table of bodies."""


def table(rows: Iterable[Sequence[object]], headers: Sequence[str]) -> str:
    return tabulate(rows, headers, "github", disable_numparse=True)


def domain_rows(task: Task, columns: Sequence[str]) -> Iterator[list[object]]:
    for domain in task.scored + task.switching:
        random, expert, std, survival = task.reference(domain)
        before, after = domain.parameters, dict(domain.settings)
        values = (
            " → ".join(f"{one:g}" for one in dict.fromkeys((before[key], after[key])))
            for key in columns
        )
        short = f"z.{int(task.horizon < 100)}f"  # The returns of short episodes are small.
        references = f"{random:{short}}", f"{expert:{short}} ± {std:{short}}", f"{survival:.0f}"
        yield [domain.split, domain.index, *values, *references]


def sections(name: str) -> Iterator[str]:
    task = get_task(name)
    held = f", held for {task.frame_skip} physics steps" if isinstance(task, MujocoTask) else ""
    yield f"## {task.name}"
    yield ", ".join(f"`{env_id(task.name, split)}`" for split in task.splits)
    facts = {
        "Observation": f"{task.observation_size} float32 values: {task.observation_text}",
        "Action": f"{task.action_size} values in [-1, 1]{held}",
        "Reward": task.reward_text,
        "End": f"{task.horizon} steps{task.fall_text and f', or when {task.fall_text}'}",
    }
    yield "\n".join(f"- **{name}:** {text}" for name, text in facts.items())
    ranges = {
        name: f"{low:g} {'or' if task.known[name].levels else 'to'} {high:g}"
        for name, (low, high) in task.ranges.items()
    }
    yield table(
        (
            [
                f"`{label}`",
                one.meaning,
                one.unit,
                f"{one.nominal:g}",
                ranges.get(one.name, "fixed"),
                "{:g} to {:g}".format(*one.sound or (one.low, one.high)),
            ]
            for label, one in summarised(task.known.values()).items()
        ),
        ["parameter", "meaning", "unit", "nominal", "training range", "sound range"],
    )
    if any(split.draw for split in task.card.splits.values()):
        yield f'Its bodies are drawn. `dadp_bench.references("{task.name}")` lists them.'
        return
    columns = list(task.ranges) if len(task.ranges) <= MAX_COLUMNS else []
    if not columns:
        yield f"Its bodies are in [`task.yaml`](../dadp_bench/tasks/{task.folder.name}/task.yaml)."
    references = ["random", "expert", "full length %"]
    yield table(domain_rows(task, columns), ["split", "index", *columns, *references])


def page() -> str:
    names = (name for suite in OURS for name in suite.tasks)
    return "\n\n".join([INTRODUCTION, *(part for task in names for part in sections(task))])
