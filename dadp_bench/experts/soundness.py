"""Measuring the range of each parameter in which a task's physics holds up."""

import bisect
import functools
from collections.abc import Iterator, Sequence

import numpy as np

from dadp_bench.core.bodies import custom_domain
from dadp_bench.core.parameter import CABLES, MOTORS, Parameter, Range
from dadp_bench.core.task import Task
from dadp_bench.experts.policy import expert_of
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.agent import Agent, task_info
from dadp_bench.protocol.episodes import run_episodes
from dadp_bench.protocol.policy import as_agent
from dadp_bench.protocol.random_agent import RandomAgent
from dadp_bench.protocol.starts import Start

MANTISSAS = 1, 1.5, 2, 3, 5, 7
SMALLEST = 0.01
"""Of the nominal value. Nothing positive below it is tried."""
LEEWAY, STILL_LEEWAY = 0.8, 0.25
"""The shares of the task's limits that an episode may use here, so that others stay inside them."""


def sound_ranges(
    task: Task, episodes: int, threads: int | None = None, asked: Sequence[str] | None = None
) -> Iterator[tuple[str, Range, list[str]]]:
    """Each parameter's range, and what went wrong beyond its ends.

    One parameter moves at a time, outwards from the scored bodies' values, over round numbers. At
    each, the body stands still, acts at random, and is played by the nearest expert. The episodes
    of a family, such as `motors`, take its members in turn.
    """
    still = as_agent(lambda obs: np.zeros((len(obs), task.action_size)))
    trials: list[tuple[Agent, float]] = [
        (still, STILL_LEEWAY),
        (RandomAgent(task_info(task)), LEEWAY),
    ]
    trials += [(expert_of(task), LEEWAY)] if task.has_experts else []

    @functools.cache
    def faults(name: str, value: float) -> list[str]:
        """Of the first trial that has any, by episode."""
        members = task.family(name)
        bodies = [custom_domain(task, {member: value}) for member in members]
        turns = range(max(episodes, len(bodies)))
        starts = [Start(bodies[turn % len(bodies)], turn, "soundness") for turn in turns]
        for agent, leeway in trials:
            try:
                played = run_episodes(agent, starts, threads=threads, keep_faults=True)
                found = [one.fault or task.fault(one.body, one.states, leeway) for one in played]
            except InputError:
                found = ["it cannot be built"] * episodes
            if any(found):
                return list(filter(None, found))
        return []

    chosen = [task.known[task.family(typed)[0]] for typed in asked or task.known]
    # Crossed cables change no physics.
    by_name = {one.family or one.name: one for one in chosen if one.family != CABLES}
    with progress_bar(len(by_name), task.name, "parameter") as bar:
        for name, parameter in by_name.items():
            used = [parameter.nominal, *task.ranges.get(parameter.name, ())]
            used += [domain.parameters.get(name, parameter.nominal) for domain in task.scored]
            rungs, ends, causes = _rungs(parameter), [], []
            down = [min(used), *(value for value in rungs[::-1] if value < min(used))]
            for ladder in (down, [max(used), *(value for value in rungs if value > max(used))]):
                first_bad = bisect.bisect(ladder, False, 1, key=lambda v: bool(faults(name, v)))
                found = faults(name, ladder[first_bad]) if first_bad < len(ladder) else []
                causes += [f"at {ladder[first_bad]:g} {cause}" for cause in found[:1]]
                # A fault that is rare there may be rarer still nearby, and have been missed.
                margin = 0 < len(found) < episodes / 2
                ends.append(ladder[max(0, first_bad - 1 - margin)])
            if name == MOTORS:  # Its sign only reverses the command.
                ends = [max(ends[0], -ends[1]), min(-ends[0], ends[1])]
            yield name, (ends[0], ends[1]), causes
            bar.update()


def _rungs(parameter: Parameter) -> list[float]:
    sizes = [float(f"{mantissa}e{power}") for power in range(-6, 7) for mantissa in MANTISSAS]
    sizes = [size for size in sizes if size >= SMALLEST * (abs(parameter.nominal) or 1)]
    if parameter.encoding == "linear":
        sizes += [0.0, *(-size for size in sizes)]
    inside = (v for v in sizes if parameter.low <= v <= parameter.high)
    return sorted(v for v in inside if v.is_integer() or not parameter.whole)


def sound_yaml(
    task: Task, episodes: int, threads: int | None = None, asked: Sequence[str] | None = None
) -> str:
    """The block for the task's `task.yaml`."""
    lines = [
        f"# From `dadp-bench experts ranges --task {task.name} --episodes {episodes}`.",
        "sound:",
    ]
    for name, (low, high), causes in sound_ranges(task, episodes, threads, asked):
        lines.append(
            f"  {name}: [{low:g}, {high:g}]" + (f"  # {'; '.join(causes)}" if causes else "")
        )
    return "\n".join(lines)
