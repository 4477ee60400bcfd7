"""One method on every task and training seed, from its data to an entry."""

import hashlib
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch

from dadp_bench.core.registry import get_task, select
from dadp_bench.datasets.catalog import dataset_id, main_dataset
from dadp_bench.datasets.load import load_dataset
from dadp_bench.kit.device import checked_device
from dadp_bench.kit.folder import claim_folder
from dadp_bench.kit.loop import Loop
from dadp_bench.kit.model import Model, ModelAgent
from dadp_bench.kit.sampler import Batch, Sampler
from dadp_bench.kit.validation import validator
from dadp_bench.kit.windows import Scaling, Windows
from dadp_bench.leaderboard.folder import LOCAL
from dadp_bench.leaderboard.submit import submit
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import exclusive
from dadp_bench.portable.checkpoints import (
    MANIFEST,
    Manifest,
    load_checkpoint,
    read_manifest,
    save_checkpoint,
)
from dadp_bench.portable.export import export_policy
from dadp_bench.portable.file import policy_name
from dadp_bench.protocol.agent import TaskInfo, task_info
from dadp_bench.protocol.merge import merge_results
from dadp_bench.protocol.result import Result
from dadp_bench.runs.evaluate import evaluate


@dataclass
class Run:
    """One task and training seed. Train its `model` on its `windows`."""

    task: TaskInfo
    seed: int
    folder: Path
    windows: Windows
    model: Any
    loops: list[Loop] = field(default_factory=list)

    def loop(
        self,
        optimiser: torch.optim.Optimizer,
        updates: int,
        validate_every: int | None = None,
        **options: Any,
    ) -> Loop:
        """A `Loop` for the model. With `validate_every`, it keeps what scores best on `Val`."""
        if validate_every:
            options["validate"] = validator(ModelAgent(self.model), self.task)
            options["validate_every"] = validate_every
        options.setdefault("name", f"policy-{len(self.loops) + 1}" if self.loops else "policy")
        self.loops.append(Loop(self.model, optimiser, updates, self.folder, self.seed, **options))
        return self.loops[-1]

    def batches(
        self,
        optimiser: torch.optim.Optimizer,
        updates: int,
        size: int = 256,
        steps: int = 1,
        opening_share: float = 0,
        **options: Any,
    ) -> Iterator[Batch]:
        """A batch for each update of `loop`, with the gradients cleared."""
        sampler, loop = Sampler(self.windows, steps=steps), self.loop(optimiser, updates, **options)
        for _ in loop:
            optimiser.zero_grad()
            yield sampler.batch(size, loop.rng, opening_share)

    def log(self, **values: torch.Tensor | float) -> None:
        self.loops[-1].log(**values)


@dataclass
class Study:
    """`for run in study` gives each run that is still to do, and saves it when its turn ends.

    Args:
        name: Of the method.
        build: Makes a `Model` from the task and its data's `Scaling`.
        folder: Gets a checkpoint for each task and seed. Running again resumes from there.
        tasks: By default, the paper's six.
        seeds: A rank needs three.
        dataset: A kind, such as "noisy", or a Minari id with `{task}` for the task's name.
            By default, the task's main kind.
        history: The rows that a window holds before its anchor.
        settings: Your own, as JSON. They are recorded, and a folder with others is refused.
        reads_parameters: Whether you train on `windows.domain_parameters`.
        device: "cpu", "cuda", and so on.
    """

    name: str
    build: Callable[[TaskInfo, Scaling], Model]
    folder: str | Path
    tasks: str | Sequence[str] | None = None
    seeds: Sequence[int] = (0, 1, 2)
    dataset: str | None = None
    history: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)
    reads_parameters: bool = False
    device: str = "cpu"

    def __post_init__(self) -> None:
        named = [self.tasks] if isinstance(self.tasks, str) else self.tasks
        self._tasks = [task_info(task) for task in select(named, None)[1]]
        self._runs = [(task, seed) for task in self._tasks for seed in self.seeds]

    def checkpoint(self, task: str | TaskInfo, seed: int) -> Path:
        return Path(self.folder, task_info(task).name.lower(), f"seed-{seed}")

    def __iter__(self) -> Iterator[Run]:
        device = checked_device(self.device)
        for task in self._tasks:
            data = load_dataset(self._dataset_of(task), task=task)
            windows, name = Windows(data, self.history, device, data.has_mistakes, task), data.id
            del data
            for seed in self.seeds:
                torch.manual_seed(seed)
                model = self.build(task, windows.scaling).to(device)
                yield from self._train(
                    Run(task, seed, self.checkpoint(task, seed), windows, model), name
                )

    def _dataset_of(self, task: TaskInfo) -> str:
        if self.dataset is None:
            return main_dataset(get_task(task.name))
        if "/" in self.dataset or "{task}" in self.dataset:
            return self.dataset.replace("{task}", task.name.lower())
        return dataset_id(get_task(task.name), self.dataset)

    def _train(self, run: Run, dataset: str) -> Iterator[Run]:
        names = {"agent": self.name, "task": run.task.name, "dataset": dataset, "preset": "own"}
        config = {"history": self.history, **self.settings}
        manifest = Manifest.model_validate(
            names | {"train_seed": run.seed, "config": config, "train_seconds": 0}
        )
        shapes = str([(key, one.shape) for key, one in run.model.state_dict().items()])
        identity = manifest.model_dump(mode="json", include={*names, "train_seed", "config"})
        identity |= {
            "data": run.windows.digest(),
            "network": hashlib.sha256(shapes.encode()).hexdigest(),
        }
        with exclusive(run.folder):
            claim_folder(run.folder, identity)
            if (run.folder / MANIFEST).exists():
                print(
                    f"Keeping the finished {run.folder}. Delete it to train again.", file=sys.stderr
                )
                return
            print(f"{self.name} on {run.task.name}, seed {run.seed}", file=sys.stderr)
            began = time.perf_counter()
            yield run
            seconds = sum(loop.seconds for loop in run.loops) or time.perf_counter() - began
            weights = {key: one.numpy(force=True) for key, one in run.model.state_dict().items()}
            save_checkpoint(
                run.folder,
                manifest.model_copy(update={"train_seconds": round(seconds, 1)}),
                weights,
            )

    def agent(self, task: str | TaskInfo, seed: int = 0) -> ModelAgent:
        """A finished run's."""
        task, folder = task_info(task), self.checkpoint(task, seed)
        if not (folder / MANIFEST).exists():
            raise InputError(f"{folder} is not trained yet. Finish `for run in study` first.")
        manifest, weights = load_checkpoint(folder, self.name, task.name)
        model = self.build(task, Scaling(*(weights[name] for name in Scaling._fields)))
        try:
            model.load_state_dict({key: torch.from_numpy(one) for key, one in weights.items()})
        except RuntimeError:
            raise InputError(f"{folder} holds another network than `build` makes.") from None
        settings = manifest.describe() | {"reads_parameters": self.reads_parameters}
        return ModelAgent(model.to(checked_device(self.device)).eval(), settings)

    def evaluate(
        self, splits: str | Sequence[str] | None = None, protocol: str = "quick", **options: Any
    ) -> Result:
        """Every run, as by `dadp_bench.evaluate`."""
        agents = [(self.agent(task, seed), task) for task, seed in self._runs]
        return merge_results([evaluate(*one, splits, protocol, **options) for one in agents])

    def export(self) -> Path:
        """Write every run's portable policy, and return their folder."""
        folder = Path(self.folder, "policies")
        for task, seed in self._runs:
            export_policy(
                self.agent(task, seed), task, folder / policy_name(task.name, seed), self.name
            )
        return folder

    def submit(
        self, board: str | Path = LOCAL, splits: Sequence[str] | None = None, **details: Any
    ) -> Path:
        """Export, score under `standard`, and enter, with `details` as for `dadp_bench.submit`."""
        policies, result = self.export(), self.evaluate(splits, "standard")
        result.save(Path(self.folder, "result.json"))
        longest = max(read_manifest(self.checkpoint(*run)).train_seconds for run in self._runs)
        details.setdefault("compute", f"up to {longest / 60:.1f} minutes on {self.device}")
        return submit(result, board, policies=policies, **details)
