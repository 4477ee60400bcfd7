"""Joining results over tasks, splits and training seeds."""

from collections.abc import Sequence
from typing import Any

from dadp_bench.core.domain import CUSTOM
from dadp_bench.plumbing.errors import InputError
from dadp_bench.protocol.records import FILE_CHECKSUM, FOLDER_CHECKSUM, RunRecord
from dadp_bench.protocol.result import FORMAT, Result
from dadp_bench.protocol.scoring import by_seed, by_split, compute_scores

SHARED = {
    "agents": lambda result: result.agent,
    "kinds of information": lambda result: result.information,
    "protocols": lambda result: result.protocol,
    "evaluation seeds": lambda result: result.seed,
    "suites": lambda result: result.suite,
    "suite versions": lambda result: result.versions.suite,
    "MuJoCo versions": lambda result: result.versions.mujoco,
}


def merge_results(results: Sequence[Result]) -> Result:
    """One result with the episodes of all. They may differ in task, split or training seed."""
    for label, value_of in SHARED.items():
        values = sorted({str(value_of(result)) for result in results})
        if len(values) > 1:
            raise InputError(
                f"These results mix {label} ({', '.join(values)}). Evaluate again with just one."
            )
    runs: dict[tuple[str, int], RunRecord] = {}
    custom: dict[str, list[dict[str, Any]]] = {}
    seen = set()
    for result in results:
        for task, split, seed in {(row.task, row.split, row.train_seed) for row in result.episodes}:
            if (task, split, seed) in seen:
                raise InputError(
                    f"{task} {split} is scored twice for training seed {seed}. Leave one out or, "
                    "if they are different training runs, number them with `eval --train-seed N`."
                )
            seen.add((task, split, seed))
        for run in result.runs:
            if _identity(runs.setdefault((run.task, run.train_seed), run)) != _identity(run):
                raise InputError(
                    f"{run.task}, training seed {run.train_seed}, was played by two different "
                    "policies. Score every split with the same checkpoint and settings."
                )
        for task, bodies in result.custom_domains.items():
            if custom.setdefault(task, bodies) != bodies:
                raise InputError(f"These results use different custom bodies for {task}.")

    groups = by_split(row for result in results for row in result.episodes)
    rows = [row for group in groups.values() for row in group]
    unsound = [one for result in results for one in result.unsound]
    for (task, split), group in groups.items():
        missing = {seed for name, seed in runs if name == task} - set(by_seed(group))
        if split == CUSTOM:
            missing -= {one.train_seed for one in unsound if one.task == task}
        if missing:
            raise InputError(
                f"{task} {split} lacks training seed {min(missing)}. "
                "Score every seed on the same splits."
            )
    merged = {
        "format": FORMAT,
        "submission": None,
        "unfinished": [],
        "unsound": unsound,
        "runs": list(runs.values()),
        "scores": compute_scores(rows),
        "custom_domains": custom,
        "episodes": rows,
        "evidence": [evidence for result in results for evidence in result.evidence],
    }
    return results[0].model_copy(update=merged)


def _identity(run: RunRecord) -> dict[str, Any]:
    """What a policy is, without what it declares of its training or where it was stored."""
    declared = "reads_parameters", "simulator_steps"
    return run.settings | dict.fromkeys((*declared, FILE_CHECKSUM, FOLDER_CHECKSUM))


def part_of(result: Result, run: RunRecord) -> Result:
    """The result of one of its runs."""

    def own(items: Sequence[Any]) -> list[Any]:
        return [one for one in items if (one.task, one.train_seed) == (run.task, run.train_seed)]

    parts = {
        name: own(getattr(result, name)) for name in ("runs", "episodes", "evidence", "unsound")
    }
    custom = {task: bodies for task, bodies in result.custom_domains.items() if task == run.task}
    return result.model_copy(
        update=parts | {"scores": compute_scores(parts["episodes"]), "custom_domains": custom}
    )
