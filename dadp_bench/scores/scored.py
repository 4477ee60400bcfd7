"""What tables and comparisons need of a result, without its bulk."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from dadp_bench.core.domain import CUSTOM
from dadp_bench.core.registry import get_task
from dadp_bench.core.suite import Suite
from dadp_bench.core.task import Task
from dadp_bench.core.variant import CHAINED, NO_DATA, NOT_STATED, SIMULATOR, Variant
from dadp_bench.protocol.fresh import fresh_bodies, is_fresh, scored_names
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.scoring import by_seed, by_split, normalized_array, tally
from dadp_bench.protocol.verify import is_checkable
from dadp_bench.scores.statistics import Summary
from dadp_bench.scores.training import Training

MEASURES = "return", "normalized", "mastery"
FEWEST_SAMPLED = 3
MIN_SEEDS = 3
"""For a rank, and for a verdict on a method and not just on its policies."""

Samples = dict[tuple[str, str, str], np.ndarray]
"""By task, split and measure: a value for each training seed."""
ScoreArrays = dict[tuple[str, str], np.ndarray]
"""By task and split: normalised (training seeds, bodies, episodes)."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Scored:
    path: Path
    name: str
    variant: Variant
    simulator_steps: int | None
    reads_parameters: bool | None
    suite: Suite
    protocol: str
    seeds: int
    """The fewest training seeds of any task."""
    samples: Samples
    scores: ScoreArrays
    installed: bool
    """Whether its suite and simulator are. If not, `scores` holds only the stored means."""
    control: bool = False
    FEW_SEEDS: ClassVar = (
        f"With fewer than {MIN_SEEDS} training seeds, a verdict holds for these policies, and not "
        "for their methods."
    )

    @classmethod
    def of(cls, result: Result, path: Path, **more: Any) -> Self:
        """What the result's submission declares counts before what its runs record."""
        training = Training.of(result)
        variant, declared = training.variant(result), result.submission
        if declared:
            variant = variant._replace(data=declared.dataset, preset=declared.preset)
        installed = is_checkable(result)
        suite, samples, scores = _recomputed(result) if installed else _stored(result)
        return cls(
            path=path,
            name=declared.name if declared else result.agent,
            variant=variant,
            simulator_steps=(declared or training).simulator_steps,
            reads_parameters=(declared or training).reads_parameters,
            suite=suite,
            protocol=result.protocol,
            seeds=min(Counter(run.task for run in result.runs).values()),
            samples=samples,
            scores=scores,
            installed=installed,
            **more,
        )

    @property
    def agent(self) -> str:
        return self.variant.method

    @property
    def learned_from(self) -> str:
        """Any step in the simulator counts, whatever data it had too."""
        return SIMULATOR if self.simulator_steps else self.variant.data

    @property
    def trained_on(self) -> str:
        if self.control:
            told = self.variant.information == "privileged"
            return "control, told the body" if told else "control"
        data = self.variant.data
        words = {NO_DATA: ["no data"], SIMULATOR: [], NOT_STATED: ["data not stated"]}
        parts = words.get(data, [f"{data} data"])
        if self.simulator_steps:
            parts.append(f"{self.simulator_steps:,} simulator steps")
        read = {True: "read", False: "not read", None: "not stated"}[self.reads_parameters]
        return ", ".join([*parts, f"body parameters {read}"])

    @property
    def about(self) -> str:
        seeds = f"{self.seeds} training seed{'s' if self.seeds > 1 else ''}"
        facts = [self.variant.information, self.trained_on, f"{self.protocol} protocol", seeds]
        if " and " in self.variant.preset:
            facts.append(f"presets {self.variant.preset}")
        return ", ".join(facts)

    @property
    def measure(self) -> str:
        """What its scores are, in words."""
        is_raw = self.installed and not all(get_task(task).is_normalised for task, _ in self.scores)
        return "raw return" if is_raw else "normalised score"

    def tasks_with(self, split: str) -> list[str]:
        """Not every task of a suite has every split."""
        tasks = self.suite.tasks
        return [
            task for task in tasks if not self.installed or split in scored_names(get_task(task))
        ]

    def with_given_bodies(self, split: str, tasks: Iterable[str]) -> list[str]:
        """The tasks whose intervals are over start states, and hold for their bodies alone.

        Either no other bodies exist, or there are too few to tell how bodies differ.
        """
        if self.variant.information in CHAINED:
            return []
        return [task for task in tasks if _has_given_bodies(get_task(task), split)]

    def summary(
        self, split: str, measure: str = "normalized", tasks: Sequence[str] | None = None
    ) -> Summary | None:
        """None if a task is missing, or its episodes cannot be normalised here."""
        tasks = tasks or self.tasks_with(split)
        if not (self.installed and tasks and all((task, split) in self.scores for task in tasks)):
            return None
        scores = {task: self.scores[task, split] for task in tasks}
        return Summary.of(scores, self.with_given_bodies(split, tasks), measure == "mastery")


def _has_given_bodies(task: Task, split: str) -> bool:
    if is_fresh(task, split):
        return len({body.values for body in fresh_bodies(task, 0)}) < FEWEST_SAMPLED
    return task.lists_every_body(split) or len(task.splits[split].domains) < FEWEST_SAMPLED


def _recomputed(result: Result) -> tuple[Suite, Samples, ScoreArrays]:
    suite, samples, scores = result.installed_suite(), {}, {}
    assert suite is not None
    scored = (row for row in result.episodes if row.split != CUSTOM)
    for (task, split), rows in by_split(scored).items():
        tallies = np.array([tally(own) for own in by_seed(rows).values()], float)  # (seeds, 3)
        if not get_task(task).is_normalised:
            tallies[:, 1] = tallies[:, 0]
        for measure, values in zip(MEASURES, tallies.T, strict=True):
            samples[task, split, measure] = values
        scores[task, split] = normalized_array(rows)
    return suite, samples, scores


def _stored(result: Result) -> tuple[Suite, Samples, ScoreArrays]:
    tasks = dict.fromkeys(score.task for score in result.scores)
    splits = dict.fromkeys(score.split for score in result.scores)
    samples, scores = {}, {}
    for score in result.scores:
        values = score.mean_return, score.normalized, score.mastery
        for measure, value in zip(MEASURES, values, strict=True):
            samples[score.task, score.split, measure] = np.array([value or 0])
        scores[score.task, score.split] = np.full((1, 1, 1), score.normalized or 0)
    return Suite(result.suite, result.versions.suite, (*tasks,), (*splits,)), samples, scores
