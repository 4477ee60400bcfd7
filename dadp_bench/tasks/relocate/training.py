"""Training Relocate's specialists: one script led through a curriculum, then a network a body."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dadp_bench.core.task import Task
from dadp_bench.experts.pipeline import Level, Pipeline
from dadp_bench.experts.sac_training import saved_arrays
from dadp_bench.experts.trainer import ExpertTrainer
from dadp_bench.experts.weights import stack
from dadp_bench.plumbing.files import read_arrays, write_arrays
from dadp_bench.tasks.relocate.grasp import FIRST_GUESS, FIRST_SPREAD
from dadp_bench.tasks.relocate.imitate import imitate
from dadp_bench.tasks.relocate.recipe import ScriptRecipe
from dadp_bench.tasks.relocate.search import search_round


class RelocateTrainer(ExpertTrainer):
    recipe_type = ScriptRecipe

    def pipeline(self, recipe: ScriptRecipe, folder: Path) -> Pipeline:
        return ScriptPipeline(self.task, recipe, folder)


@dataclass(frozen=True)
class ScriptPipeline:
    task: Task
    recipe: ScriptRecipe
    folder: Path

    def levels(self) -> list[Level]:
        return [
            ("script", self.tune_script, range(1)),
            ("specialists", self.train_specialist, range(len(self.task.scored))),
        ]

    def tune_script(self, _: int) -> None:
        mean, spread = FIRST_GUESS, FIRST_SPREAD
        for stage, search in enumerate(self.recipe.curriculum):
            path, done = self._path(f"script-{stage}"), 0
            if found := read_arrays(path):
                saved = found[0]
                mean, spread, done = saved["mean"], saved["spread"], int(saved["rounds"][0])
            for count in range(done + 1, search.rounds + 1):
                rng = np.random.default_rng([stage, count])
                mean, spread, reached = search_round(search, mean, spread, rng)
                write_arrays(path, {"mean": mean, "spread": spread, "rounds": np.array([count])})
                hand = f"finger_scale {search.finger_scale:g} round {count}/{search.rounds}"
                print(
                    f"{self.task.name} {hand}: {reached:.0%} of episodes end at the goal",
                    flush=True,
                )

    def train_specialist(self, body: int) -> None:
        domain = self.task.scored[body]
        if read_arrays(self._path(domain.name)):
            return
        size = domain.parameters["finger_scale"]
        gaps = [abs(search.finger_scale - size) for search in self.recipe.curriculum]
        stage = min(reversed(range(len(gaps))), key=gaps.__getitem__)
        script = saved_arrays(self._path(f"script-{stage}"))["mean"]
        weights = imitate(script, domain, self.recipe.imitation, np.random.default_rng(body))
        write_arrays(self._path(domain.name), weights)

    def specialists(self) -> dict[str, np.ndarray]:
        return stack([saved_arrays(self._path(domain.name)) for domain in self.task.scored])

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"
