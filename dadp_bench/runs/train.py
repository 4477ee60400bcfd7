"""`train`: any registered trainer, on a task's data or on a user's own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dadp_bench.core.registry import get_task, task_names
from dadp_bench.datasets.catalog import checked_id, defined_plan, main_dataset
from dadp_bench.datasets.origin import recorded_task
from dadp_bench.datasets.read import DOMAIN_KEY, flat_sizes
from dadp_bench.datasets.store import open_dataset
from dadp_bench.players.installed import TRAINERS, find
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.settings import nested
from dadp_bench.portable.checkpoints import own_task
from dadp_bench.protocol.agent import TaskInfo, task_info
from dadp_bench.protocol.policy import is_module
from dadp_bench.runs.request import TrainRequest


def train(
    agent: Any,
    task: str | TaskInfo | None = None,
    out: str | Path | None = None,
    *,
    dataset: str | None = None,
    domains: Sequence[int] | None = None,
    preset: str | None = None,
    seed: int = 0,
    device: str = "cpu",
    settings: Mapping[str, Any] | None = None,
    validate_every: int | None = None,
    tensorboard: bool = False,
    domain_key: str = DOMAIN_KEY,
) -> Path:
    """Train an agent, or resume training it, and return the folder of its checkpoint.

    Args:
        agent: A trainable agent from `dadp-bench list`, a subclass of `kit.Model`, a `kit.Method`,
            or either of those as `module:name`.
        task: By default, the one that `dataset` was recorded on. Your own data needs none.
        out: The folder for the checkpoint and curves.
        dataset: A Minari id. By default the task's main dataset, which is built if missing.
        domains: The indices of the dataset's bodies to train on. By default, all.
        preset: The name of the agent's sizes and budgets. By default, compact.
        seed: The training seed.
        device: "cpu", "cuda", and so on.
        settings: Changes to the preset, such as `{"encoder.lag": 32}`.
        validate_every: Updates between scores on `Val`, which go into the policy's curve.
        tensorboard: Whether to write the curves for TensorBoard too.
        domain_key: The key of the data's `infos` that labels the body.
    """
    trainer = find_trainer(agent)
    if out is None:
        raise InputError("Give `out`, the folder for the checkpoint.")
    if is_online(trainer) and (dataset is not None or task is None):
        raise InputError(f"{agent} trains in the simulator. Give --task, and no --dataset.")
    if dataset is not None:
        dataset = checked_id(dataset)
    elif task is not None:
        dataset = main_dataset(
            get_task(task_info(task).name), getattr(trainer, "dataset_kind", None)
        )
    else:
        raise InputError("Say what to train on, with --task, or --dataset, or both.")
    info = _task_of(dataset) if task is None else task_info(task)
    if preset is None:
        preset = trainer.usual_preset(info) if hasattr(trainer, "usual_preset") else "compact"
    trainer(
        TrainRequest(
            task=info,
            dataset=dataset,
            out=Path(out),
            preset=preset,
            seed=seed,
            device=device,
            overrides=nested((settings or {}).items()),
            domains=domains,
            validate_every=validate_every,
            tensorboard=tensorboard,
            domain_key=domain_key,
        )
    )
    return Path(out)


def find_trainer(given: Any) -> Any:
    """What is called with a `TrainRequest`."""
    found = find(given, TRAINERS) if isinstance(given, str) else given
    if hasattr(found, "as_method"):
        return found.as_method(given if isinstance(given, str) else "")
    if not callable(found) or is_module(found):
        raise InputError(
            f"{given!r:.100} is no trainer. Give a subclass of kit.Model, or a kit.Method."
        )
    return found


def is_online(trainer: Any) -> bool:
    """Whether it learns in the simulator, and so takes no dataset."""
    return getattr(trainer, "online", False)


def _task_of(name: str) -> TaskInfo:
    if plan := defined_plan(name):
        return task_info(plan.task)
    dataset = open_dataset(name)
    if (recorded := recorded_task(dataset.metadata)) in task_names():
        return task_info(str(recorded))
    episodes = dataset.get_episode_metadata(range(dataset.total_episodes))
    horizon = max((int(episode["total_steps"]) for episode in episodes), default=1)
    return own_task(name, *flat_sizes(name, dataset), horizon)
