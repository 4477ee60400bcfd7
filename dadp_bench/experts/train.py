"""Training every specialist of a task: a family, then branches, then one run a body."""

import bisect
import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

from dadp_bench.cores import usable_cores
from dadp_bench.envs.domains import get_suite
from dadp_bench.envs.references import Reference, references_name
from dadp_bench.errors import choose
from dadp_bench.experts.measure import measure_references, outcomes, references_yaml
from dadp_bench.experts.policy import ExpertAgent, stack, weights_name
from dadp_bench.experts.recipe import Recipe, ScriptRecipe, Stage
from dadp_bench.experts.run import Run, load_sac
from dadp_bench.experts.scripted import ScriptPipeline
from dadp_bench.files import exclusive, write_arrays, write_text
from dadp_bench.progress import progress_bar
from dadp_bench.protocol.agent import task_info

REPORT_EVERY = 2000
"""Vector steps between two lines of a run's learning curve."""


@dataclass(frozen=True)
class Pipeline:
    """Each method is one job for one core, and does only what its files show to be undone."""

    task: str
    recipe: Recipe
    folder: Path

    def levels(self) -> list[tuple[str, Callable[[int], None], Sequence[int]]]:
        return [
            ("family", self.train_family, range(1)),
            ("branches", self.train_branch, range(len(self.branches()))),
            ("specialists", self.train_specialist, range(len(get_suite(self.task).scored))),
        ]

    def branches(self) -> list[list[int]]:
        suite = get_suite(self.task)
        name = choose("branch_by parameter", self.recipe.branch_by, suite.scored[0].parameters)
        members: dict[int, list[int]] = {}
        for body, domain in enumerate(suite.scored):
            branch = bisect.bisect(sorted(self.recipe.branch_edges), domain.parameters[name])
            members.setdefault(branch, []).append(body)
        return [members[branch] for branch in sorted(members)]

    def train_family(self, _: int) -> None:
        bodies = list(range(len(get_suite(self.task).scored)))
        self._train_stages("family", bodies, self.recipe.family, None)

    def train_branch(self, branch: int) -> None:
        parent = f"family-{len(self.recipe.family) - 1}"
        self._train_stages(f"branch-{branch}", self.branches()[branch], self.recipe.branch, parent)

    def train_specialist(self, body: int) -> None:
        recipe, name = self.recipe, get_suite(self.task).scored[body].name
        record = self.folder / f"{name}.json"
        rounds = json.loads(record.read_text(encoding="utf-8")) if record.exists() else []
        branch = next(index for index, bodies in enumerate(self.branches()) if body in bodies)
        while len(rounds) < recipe.max_rounds and not any(map(self._passes, rounds)):
            run = f"{name}-round-{len(rounds)}"
            parent = rounds[-1]["run"] if rounds else f"branch-{branch}-{len(recipe.branch) - 1}"
            self._train(run, [body], recipe.specialist, parent)
            mean, survival = self._try(run, body)
            rounds.append({"run": run, "return": mean, "survival": survival})
            write_text(record, json.dumps(rounds, indent=1))
        best = max(rounds, key=lambda one: (self._passes(one), one["return"]))
        write_arrays(
            self._path(name), load_sac(self.task, self._path(best["run"])).specialist(body)
        )

    def specialists(self) -> dict[str, np.ndarray]:
        return stack([load_file(self._path(domain.name)) for domain in get_suite(self.task).scored])

    def _passes(self, tried: dict[str, Any]) -> bool:
        return tried["survival"] == 1 and tried["return"] >= self.recipe.floor

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def _try(self, run: str, body: int) -> tuple[float, float]:
        weights = load_sac(self.task, self._path(run)).specialist(body)
        agent, domain = (
            ExpertAgent(task_info(self.task), weights),
            get_suite(self.task).scored[body],
        )
        episodes = self.recipe.selection_episodes
        returns, survived = outcomes(agent, [domain], episodes, "selection", threads=1)
        return float(returns.mean()), float(survived.mean())

    def _train_stages(
        self, name: str, bodies: list[int], stages: list[Stage], parent: str | None
    ) -> None:
        for index, stage in enumerate(stages):
            self._train(f"{name}-{index}", bodies, stage, parent)
            parent = f"{name}-{index}"

    def _train(self, name: str, bodies: list[int], stage: Stage, parent: str | None) -> None:
        parent_path = self._path(parent) if parent else None
        run = Run(get_suite(self.task), bodies, stage, self._path(name), parent_path)
        for step in run.steps():
            if step % REPORT_EVERY == 0 and run.recent:
                mean, falls = np.mean(run.recent, axis=0)
                line = f"step {step}/{stage.steps}: return {mean:.0f}, {falls:.0%} of episodes fall"
                print(f"{self.task} {name} {line}", flush=True)
                run.recent.clear()


def train_experts(
    task: str, recipe: Recipe | ScriptRecipe, out: Path, workers: int | None = None
) -> dict[str, list[Reference]]:
    """Train or resume, then write the weights and their measured references into `out`."""
    task = get_suite(task).task.name
    folder = out / task.lower()
    pipeline = (
        Pipeline(task, recipe, folder)
        if isinstance(recipe, Recipe)
        else ScriptPipeline(recipe, folder)
    )
    with exclusive(pipeline.folder):
        context = multiprocessing.get_context("spawn")
        with context.Pool(usable_cores(workers), _start_worker) as pool:
            for label, job, indices in pipeline.levels():
                with progress_bar(len(indices), label, "run") as bar:
                    for _ in pool.imap_unordered(partial(_on_one_thread, job), indices):
                        bar.update()
        weights = pipeline.specialists()
        references = measure_references(task, weights, recipe.reference_episodes, workers)
        write_arrays(out / weights_name(task), weights, metadata={"format": "1"})
        text = references_yaml(references, recipe.reference_episodes)
        write_text(out / references_name(task), text)
    return references


def _start_worker() -> None:
    """Ctrl-C reaches the parent alone. A worker ends with it, even if it is killed outright."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def _on_one_thread(job: Callable[[int], None], index: int) -> None:
    with threadpool_limits(1):
        job(index)
