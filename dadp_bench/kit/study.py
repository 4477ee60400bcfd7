"""One method on every task and training seed, from its data to an entry."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel

import dadp_bench
from dadp_bench.core.registry import get_task, names_several, select_tasks
from dadp_bench.datasets.catalog import dataset_id, main_dataset
from dadp_bench.datasets.flat import FlatDataset
from dadp_bench.datasets.read import DOMAIN_KEY
from dadp_bench.kit.lifecycle import Begun
from dadp_bench.kit.method import Method
from dadp_bench.kit.model import Model, ModelAgent
from dadp_bench.kit.run import Run
from dadp_bench.kit.windows import Scaling
from dadp_bench.plumbing.errors import InputError
from dadp_bench.portable.checkpoints import MANIFEST, read_manifest
from dadp_bench.portable.export import export_policy
from dadp_bench.portable.file import policy_name
from dadp_bench.protocol.agent import TaskInfo, task_info
from dadp_bench.protocol.records import plain_value
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.suite_results import SuiteResults, merge_by_suite
from dadp_bench.runs.evaluate import evaluate
from dadp_bench.runs.request import TrainRequest


class _AnySettings(BaseModel, extra="allow"):
    history: int


class _ByHand(Method[_AnySettings, Model]):
    """The body of the user's loop is its training."""

    _rounds_weights = False

    def _cleans(self, data: FlatDataset) -> bool:
        return data.has_mistakes

    def _outcome(self, begun: Begun) -> dict[str, Any]:
        reads = self.reads_parameters(begun.config) or begun.run.windows.gave_parameters
        return {"reads_parameters": reads}


@dataclass
class Study:
    """`for run in study` gives each run that is still to do, and saves it once it is trained.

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
        reads_parameters: Whether you train on the bodies' parameters. Reading
            `windows.domain_parameters` counts as that too.
        device: "cpu", "cuda", and so on.
        domain_key: The key of the data's `infos` that labels the body.
        suite: Whose tasks to train on. With several or "all", there is an entry for each.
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
    domain_key: str = DOMAIN_KEY
    suite: str | Sequence[str] | None = None

    def __post_init__(self) -> None:
        seeds = list(self.seeds) if isinstance(self.seeds, Iterable) else []
        if not seeds or not all(hasattr(seed, "__index__") and seed >= 0 for seed in seeds):
            raise InputError(f"`seeds` lists whole numbers, as [0, 1, 2] does, not {self.seeds!r}.")
        self.seeds = list(dict.fromkeys(map(int, seeds)))
        named = [self.tasks] if isinstance(self.tasks, str) else self.tasks
        tasks = map(task_info, select_tasks(named, self.suite))
        self._runs = [(task, seed) for task in tasks for seed in self.seeds]

    def checkpoint(self, task: str | TaskInfo, seed: int) -> Path:
        return Path(self.folder, task_info(task).name.lower(), f"seed-{seed}")

    def __iter__(self) -> Iterator[Run]:
        method, config = self._method(), self._config()
        for task, seed in self._runs:
            request = TrainRequest(
                task=task,
                dataset=self._dataset_of(task),
                out=self.checkpoint(task, seed),
                preset="own",
                seed=seed,
                device=self.device,
                domain_key=self.domain_key,
            )
            with method._opened(request, config) as begun:
                if begun is None:
                    kept = f"Keeping the finished {request.out}. Delete it to train again."
                    print(kept, file=sys.stderr)
                    continue
                print(f"{self.name} on {task.name}, seed {seed}", file=sys.stderr)
                yield begun.run

    def _method(self) -> _ByHand:
        return _ByHand(
            self.name,
            Path(self.folder),
            _AnySettings,
            lambda config, task, scaling: self.build(task, scaling),
            lambda model, windows: iter(()),
            reads_parameters=lambda config: bool(self.reads_parameters),
        )

    def _config(self) -> _AnySettings:
        try:
            values = {"history": self.history, **self.settings}
            text = json.dumps(values, allow_nan=False, default=plain_value)
            return _AnySettings.model_validate_json(text)
        except (TypeError, ValueError) as error:
            raise InputError(
                f"`settings` must hold JSON values and finite numbers: {error}."
            ) from None

    def _dataset_of(self, task: TaskInfo) -> str:
        if self.dataset is None:
            return main_dataset(get_task(task.name))
        if "/" in self.dataset or "{task}" in self.dataset:
            return self.dataset.replace("{task}", task.name.lower())
        return dataset_id(get_task(task.name), self.dataset)

    def agent(self, task: str | TaskInfo, seed: int = 0) -> ModelAgent:
        """A finished run's."""
        folder = self.checkpoint(task, seed)
        if not (folder / MANIFEST).exists():
            raise InputError(f"{folder} is not trained yet. Finish `for run in study` first.")
        model, settings = self._method().load(task_info(task), folder, self.device)
        if read_manifest(folder).reads_parameters is None and not self.reads_parameters:
            del settings["reads_parameters"]  # 0.2.0 did not record it, so it is not known.
        return ModelAgent(model.requires_grad_(), settings)

    def evaluate(
        self, splits: str | Sequence[str] | None = None, protocol: str = "quick", **options: Any
    ) -> Result | SuiteResults:
        """Every run, as by `dadp_bench.evaluate`."""
        agents = [(self.agent(task, seed), task) for task, seed in self._runs]
        options.setdefault("suite", self.suite)
        results: list[Result] = []
        for agent, task in agents:
            found = evaluate(agent, task, splits, protocol, **options)
            results += found if isinstance(found, SuiteResults) else [found]
        return merge_by_suite(results, names_several(options["suite"]))

    def export(self) -> Path:
        """Write every run's portable policy, and return their folder."""
        folder = Path(self.folder, "policies")
        for task, seed in self._runs:
            path = folder / policy_name(task.name, seed)
            export_policy(self.agent(task, seed), task, path, self.name)
        return folder

    def submit(
        self, board: str | Path = "leaderboard", splits: Sequence[str] | None = None, **details: Any
    ) -> Path | list[Path]:
        """Export, score under `standard`, and enter, with `details` as for `dadp_bench.submit`."""
        policies, result = self.export(), self.evaluate(splits, "standard")
        result.save(Path(self.folder, "result.json"))
        longest = max(read_manifest(self.checkpoint(*run)).train_seconds for run in self._runs)
        details.setdefault("compute", f"up to {longest / 60:.1f} minutes on {self.device}")
        if isinstance(result, SuiteResults):
            return [dadp_bench.submit(own, board, policies=policies, **details) for own in result]
        return dadp_bench.submit(result, board, policies=policies, **details)
