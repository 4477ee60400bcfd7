"""A page for each task, in docs/tasks/."""

import inspect
from statistics import fmean

from dadp_bench import MujocoTask, get_task
from dadp_bench.core.parameter import summarised
from dadp_bench.core.registry import env_id
from dadp_bench.core.suite import OURS, Suite
from dadp_bench.core.task import Task
from pages.tables import table
from pages.template import render


def about(task: Task) -> str:
    """Its module's docstring, without the name."""
    sentence = (inspect.getdoc(inspect.getmodule(type(task))) or "").partition(": ")[2]
    return sentence[0].upper() + sentence[1:]


def parameters(task: Task) -> str:
    rows = []
    for label, parameter in summarised(task.known.values()).items():
        trained = "fixed"
        if ends := task.ranges.get(parameter.name):
            trained = f"{ends[0]:g} {'or' if parameter.levels else 'to'} {ends[1]:g}"
        sound = "{:g} to {:g}".format(*parameter.sound or (parameter.low, parameter.high))
        meaning = ", in ".join(filter(None, [parameter.meaning, parameter.unit]))
        if parameter.name in task.shifts and not ends:
            meaning = "a shift"
        rows.append([f"`{label}`", meaning, f"{parameter.nominal:g}", trained, sound])
    return table(rows, ["Parameter", "Meaning", "Nominal", "In training", "Sound"], 2)


def splits(task: Task) -> str:
    rows, digits = [], int(task.horizon < 100)  # The returns of short episodes are small.
    for name, split in task.splits.items():
        references = [task.reference(body) for body in split.domains]
        figures = ["drawn", "-", "-", "-"]
        if references:
            experts = [reference.expert for reference in references]
            returns = fmean(reference.random for reference in references), fmean(experts)
            figures = [
                str(len(experts)),
                *(f"{value:z,.{digits}f}" for value in (*returns, min(experts))),
            ]
        rows.append([f"`{env_id(task.name, name)}`", *figures])
    return table(rows, ["Gymnasium id", "Bodies", "Random", "Expert", "Lowest expert"])


def page(suite: Suite, task: Task) -> str:
    held = f", held for {task.frame_skip} physics steps" if isinstance(task, MujocoTask) else ""
    return render("task", about, parameters, splits, env_id, suite=suite, task=task, held=held)


def pages() -> dict[str, str]:
    own = {name.lower(): page(suite, get_task(name)) for suite in OURS for name in suite.tasks}
    return own | {"index": render("tasks", suites=OURS)}
