"""Training Relocate's specialists: one script led through a curriculum, then a network a body."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from dadp_bench.envs.domains import get_suite
from dadp_bench.experts.grasp import FIRST_GUESS, FIRST_SPREAD
from dadp_bench.experts.imitate import imitate
from dadp_bench.experts.policy import stack
from dadp_bench.experts.recipe import ScriptRecipe
from dadp_bench.experts.search import search_round
from dadp_bench.files import write_arrays

TASK = "Relocate"


@dataclass(frozen=True)
class ScriptPipeline:
    """Each method is one job for one core, and does only what its files show to be undone."""

    recipe: ScriptRecipe
    folder: Path

    def levels(self) -> list[tuple[str, Callable[[int], None], Sequence[int]]]:
        return [
            ("script", self.tune_script, range(1)),
            ("specialists", self.train_specialist, range(len(get_suite(TASK).scored))),
        ]

    def tune_script(self, _: int) -> None:
        mean, spread = FIRST_GUESS, FIRST_SPREAD
        for stage, search in enumerate(self.recipe.curriculum):
            path, done = self._path(f"script-{stage}"), 0
            if path.exists():
                saved = load_file(path)
                mean, spread, done = saved["mean"], saved["spread"], int(saved["rounds"][0])
            for count in range(done + 1, search.rounds + 1):
                rng = np.random.default_rng([stage, count])
                mean, spread, reached = search_round(search, mean, spread, rng)
                write_arrays(path, {"mean": mean, "spread": spread, "rounds": np.array([count])})
                hand = f"finger_scale {search.finger_scale:g} round {count}/{search.rounds}"
                print(f"{TASK} {hand}: {reached:.0%} of episodes end at the goal", flush=True)

    def train_specialist(self, body: int) -> None:
        domain = get_suite(TASK).scored[body]
        if self._path(domain.name).exists():
            return
        size = domain.parameters["finger_scale"]
        gaps = [abs(search.finger_scale - size) for search in self.recipe.curriculum]
        stage = min(reversed(range(len(gaps))), key=gaps.__getitem__)
        script = load_file(self._path(f"script-{stage}"))["mean"]
        weights = imitate(script, domain, self.recipe.imitation, np.random.default_rng(body))
        write_arrays(self._path(domain.name), weights)

    def specialists(self) -> dict[str, np.ndarray]:
        return stack([load_file(self._path(domain.name)) for domain in get_suite(TASK).scored])

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.safetensors"
