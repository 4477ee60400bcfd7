"""Training every specialist of a task on a pool of workers, and measuring its references."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from dadp_bench.core.folders import EXPERTS, MEDIUM, REFERENCES
from dadp_bench.core.references import Reference, Stamp, references_yaml, weak_experts
from dadp_bench.core.task import Task
from dadp_bench.envs.contract import working_task
from dadp_bench.experts.freshness import same_trial, stamp_of
from dadp_bench.experts.measure import best_single_experts, measure_references
from dadp_bench.experts.medium import choose_medium
from dadp_bench.experts.pipeline import Pipeline
from dadp_bench.experts.trainer import trainer_of
from dadp_bench.experts.weights import Weights, write_stack
from dadp_bench.plumbing.errors import BenchError, InputError
from dadp_bench.plumbing.files import check_writable, exclusive, write_text
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.plumbing.threads import usable_cores


def train_experts(
    task: Task,
    out: Path,
    recipe_path: Path | None = None,
    workers: int | None = None,
    *,
    install: bool = False,
) -> dict[str, list[Reference]]:
    """Train or resume, then write the weights and their measured references into `out`.

    With `install`, they also go into the task's folder, which makes it a scored task.
    """
    stem = working_task(task).name.lower()
    if install:
        check_vacant(task)
    weights, medium, episodes = None, None, task.quota("paper")
    if not task.lender():
        trainer = trainer_of(task)
        recipe = trainer.recipe(recipe_path)
        pipeline, episodes = trainer.pipeline(recipe, out / stem), recipe.reference_episodes
    elif recipe_path:
        raise InputError(f"{task.name} borrows its expert, so it has no recipe. Drop --recipe.")
    with exclusive(out / stem):
        _claim(out / stem, task)
        if not task.lender():
            weights = _specialists(pipeline, workers)
            write_stack(out / f"{stem}.safetensors", weights)
            _check_floor(pipeline, install)
        references, text = measured(task, weights, episodes, workers)
        write_text(out / f"{stem}.references.yaml", text)
        if task.card.datasets.medium and not weak_experts(references):
            medium, score = choose_medium(task, out / stem, references, workers)
            write_stack(out / f"{stem}.medium.safetensors", medium)
            print(f"{task.name}'s medium policy scores {score:.0f} on {task.training.name}.")
    if install:
        install_experts(task, references, text, weights, medium)
    return references


def check_vacant(task: Task) -> None:
    if task.has_experts:
        raise InputError(
            f"{task.name} has experts, and its scores rest on them. To replace them, raise the "
            f"`version` in its task.yaml, and delete {task.folder / REFERENCES}."
        )
    check_writable(task.folder / REFERENCES)


def measured(
    task: Task, weights: Weights | None, episodes: int, threads: int | None
) -> tuple[dict[str, list[Reference]], str]:
    """The references, and the text of their file."""
    references = measure_references(task, weights, episodes, threads)
    is_weak = not task.card.bounds and weak_experts(references)
    fixed = 0 if is_weak else next(iter(best_single_experts(task, threads, weights, references)))
    return references, references_yaml(references, episodes, fixed, stamp_of(task))


def install_experts(
    task: Task,
    references: dict[str, list[Reference]],
    text: str,
    weights: Weights | None,
    medium: Weights | None = None,
) -> None:
    if not task.card.bounds and (weak := weak_experts(references)):
        raise BenchError(
            f"The experts of {', '.join(weak)} do not beat random actions, so none was installed. "
            "Train for longer, into another --out."
        )
    if weights:
        write_stack(task.folder / EXPERTS, weights)
    if medium:
        write_stack(task.folder / MEDIUM, medium)
    write_text(task.folder / REFERENCES, text)


def _check_floor(pipeline: Pipeline, install: bool) -> None:
    """A pipeline whose recipe has a floor says who misses it, with `below_floor`."""
    if hasattr(pipeline, "below_floor") and (missed := pipeline.below_floor()):
        cause = f"The experts of {', '.join(missed)} stay below the recipe's `floor`"
        remedy = "Run the same command again to train them further, or change the recipe."
        if install:
            raise BenchError(f"{cause}, so nothing was installed. {remedy}")
        print(f"{cause}. {remedy}", file=sys.stderr)


def _claim(folder: Path, task: Task) -> None:
    """Runs are resumed by their bodies' names, which an edit to the task gives to other bodies."""
    path, steady = folder / "task.json", {domain.split for domain in task.scored}
    stamp = stamp_of(task).model_copy(update={"definition": task.definition(steady)})
    if not path.exists():
        write_text(path, stamp.model_dump_json())
        return
    with suppress(ValueError):
        earlier = Stamp.model_validate_json(path.read_bytes())
        if earlier.definition == stamp.definition and same_trial(earlier, stamp):
            return
    raise InputError(f"{folder} holds experts of {task.name} before an edit. Choose another --out.")


def _specialists(pipeline: Pipeline, workers: int | None) -> Weights:
    with multiprocessing.get_context("spawn").Pool(usable_cores(workers), _start_worker) as pool:
        for label, job, indices in pipeline.levels():
            with progress_bar(len(indices), label, "run") as bar:
                for _ in pool.imap_unordered(partial(_on_one_thread, job), indices):
                    bar.update()
    return pipeline.specialists()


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
