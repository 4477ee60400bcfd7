"""The jobs that train a task's specialists: a family, then branches, then one run per body."""

import bisect
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from dadp_bench.experts.measure import outcomes
from dadp_bench.experts.medium import KEPT_AT, early_path
from dadp_bench.experts.policy import ExpertAgent
from dadp_bench.experts.recipe import Recipe, Stage
from dadp_bench.experts.sac_training import SacTraining, make_sac, saved_arrays
from dadp_bench.experts.weights import Weights, stack, write_stack
from dadp_bench.plumbing.files import read_arrays, write_arrays, write_text

if TYPE_CHECKING:
    from dadp_bench.experts.trainer import ExpertTrainer

REPORT_EVERY = 2000
"""Vector steps between two lines of a run's learning curve."""

Level = tuple[str, Callable[[int], None], Sequence[int]]
"""A label, and a job with the numbers to call it with, side by side."""


class Pipeline(Protocol):
    """Each job takes one core, and does only what its files show to be undone."""

    def levels(self) -> list[Level]: ...

    def specialists(self) -> dict[str, np.ndarray]:
        """Stacked in the order of `task.scored`."""


@dataclass(frozen=True)
class SacPipeline:
    trainer: ExpertTrainer
    recipe: Recipe
    folder: Path

    def levels(self) -> list[Level]:
        return [
            ("family", self.train_family, range(1)),
            ("branches", self.train_branch, range(len(self.branches()))),
            ("specialists", self.train_specialist, range(len(self.trainer.task.scored))),
        ]

    def branches(self) -> list[list[int]]:
        task, recipe = self.trainer.task, self.recipe
        name = task.parameter_name(recipe.branch_by or task.parameters[0].name)
        members: dict[int, list[int]] = {}
        for body, domain in enumerate(task.scored):
            value = domain.parameters.get(name, task.known[name].nominal)
            members.setdefault(bisect.bisect(sorted(recipe.branch_edges), value), []).append(body)
        return [members[branch] for branch in sorted(members)]

    def train_family(self, _: int) -> None:
        recipe, bodies = self.recipe, range(len(self.trainer.task.scored))
        self._train_stages("family", bodies, recipe.family, None, recipe.family_draws)

    def train_branch(self, branch: int) -> None:
        self._train_stages(
            f"branch-{branch}", self.branches()[branch], self.recipe.branch, self._family
        )

    def train_specialist(self, body: int) -> None:
        recipe, name = self.recipe, self.trainer.task.scored[body].name
        rounds = self._rounds(body)
        inherited = [] if recipe.always_specialise else [self._try(self._ancestor(body), body)]
        # A body that is still below the floor gets as many rounds again each time.
        attempts = len(rounds) // recipe.max_rounds + 1 if self._misses(inherited + rounds) else 1
        limit = attempts * recipe.max_rounds
        while len(rounds) < limit and not any(map(self._passes, inherited + rounds)):
            run = f"{name}-round-{len(rounds)}"
            parent = rounds[-1]["run"] if rounds else self._ancestor(body)
            self._train(run, [body], recipe.specialist, parent)
            rounds.append(self._try(run, body))
            write_text(self.folder / f"{name}.json", json.dumps(rounds, indent=1))
        best = max(inherited + rounds, key=lambda tried: (self._passes(tried), tried["return"]))
        facts = {"return": str(best["return"])}
        write_arrays(self._path(name), self._specialist(best["run"], body), facts)

    def below_floor(self) -> list[str]:
        """The bodies whose best specialist misses the recipe's floor, each with its return."""
        missed = []
        for domain in self.trainer.task.scored:
            saved = read_arrays(self._path(domain.name))
            if saved and (best := float(saved[1]["return"])) < self.recipe.floor:
                missed.append(f"{domain.name} ({best:.4g})")
        return missed

    def _rounds(self, body: int) -> list[dict[str, Any]]:
        record = self.folder / f"{self.trainer.task.scored[body].name}.json"
        try:
            return json.loads(record.read_bytes())
        except FileNotFoundError, ValueError:
            return []

    def _misses(self, tried: list[dict[str, Any]]) -> bool:
        return all(attempt["return"] < self.recipe.floor for attempt in tried)

    def specialists(self) -> dict[str, np.ndarray]:
        return stack([saved_arrays(self._path(one.name)) for one in self.trainer.task.scored])

    @property
    def _family(self) -> str:
        return f"family-{len(self.recipe.family) - 1}"

    def _ancestor(self, body: int) -> str:
        branch, bodies = next(pair for pair in enumerate(self.branches()) if body in pair[1])
        trained = self.recipe.branch and self._shared(bodies)
        return f"branch-{branch}-{len(self.recipe.branch) - 1}" if trained else self._family

    def _shared(self, bodies: Sequence[int]) -> list[int]:
        """Those that other bodies' specialists may learn from."""
        task = self.trainer.task
        roles = (task.splits[task.scored[body].split].role for body in bodies)
        everyone = self.recipe.share_test_bodies
        return [
            body for body, role in zip(bodies, roles, strict=True) if everyone or role == "train"
        ]

    def _passes(self, tried: dict[str, Any]) -> bool:
        return tried["survival"] == 1 and tried["return"] >= self.recipe.floor

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"

    def _specialist(self, run: str, body: int) -> Weights:
        sac = make_sac(self.trainer, saved_arrays(self._path(run)), self.trainer.task.scored)
        return sac.specialist(body)

    def _try(self, run: str, body: int) -> dict[str, Any]:
        task, episodes = self.trainer.task, self.recipe.selection_episodes
        agent = ExpertAgent(task, self._specialist(run, body))
        returns, survived = outcomes(agent, [task.scored[body]], episodes, "selection", threads=1)
        return {"run": run, "return": float(returns.mean()), "survival": float(survived.mean())}

    def _train_stages(
        self,
        name: str,
        bodies: Sequence[int],
        stages: list[Stage],
        parent: str | None,
        draws: int = 0,
    ) -> None:
        for index, stage in enumerate(stages if self._shared(bodies) else ()):
            self._train(f"{name}-{index}", self._shared(bodies), stage, parent, draws)
            parent = f"{name}-{index}"

    def _train(
        self, name: str, bodies: list[int], stage: Stage, parent: str | None, draws: int = 0
    ) -> None:
        parent_path = self._path(parent) if parent else None
        run = SacTraining(self.trainer, bodies, stage, self._path(name), parent_path, draws)
        task = self.trainer.task
        for step in run.steps():
            if task.card.datasets.medium and name.startswith("family") and step in KEPT_AT:
                policies = stack([run.sac.specialist(body) for body in range(len(task.scored))])
                write_stack(early_path(self.folder, name, step), policies)
            if step % REPORT_EVERY == 0 and run.recent:
                mean, falls = np.mean(run.recent, axis=0)
                line = f"step {step}/{stage.steps}: return {mean:.0f}, {falls:.0%} of episodes fall"
                print(f"{task.name} {name} {line}", flush=True)
                run.recent.clear()
