"""Making a leaderboard entry from results."""

import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from dadp_bench.core.registry import get_task
from dadp_bench.core.variant import CONTROLS, NO_DATA, NOT_STATED, SIMULATOR
from dadp_bench.leaderboard.folder import LOCAL, entry_stem, known_entries, read_verified
from dadp_bench.leaderboard.policies import SHIPPED, attach, copy_into
from dadp_bench.leaderboard.rules import (
    EVALUATION_SEED,
    check_entry,
    dataset_track,
    single,
)
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.user_files import first_problem
from dadp_bench.protocol.merge import merge_results
from dadp_bench.protocol.records import PolicyFolder, Submission
from dadp_bench.protocol.result import Result, load_result, stored
from dadp_bench.protocol.verify import verify_result
from dadp_bench.scores.training import Training

Source = Result | str | Path


def submit(
    results: Source | Sequence[Source],
    folder: str | Path = LOCAL,
    *,
    name: str | None = None,
    description: str | None = None,
    link: str | None = None,
    dataset: str | None = None,
    simulator_steps: int | None = None,
    reads_parameters: bool | None = None,
    preset: str | None = None,
    compute: str | None = None,
    command: str | None = None,
    policies: str | Path | None = None,
    overwrite: bool = False,
) -> Path:
    """Verify and merge results into one entry, and return its path.

    The arguments are the flags of `dadp-bench submit`.
    """
    folder = Path(folder)
    result = merge_results(
        [_verified(one) for one in ([results] if isinstance(results, Source) else results)]
    )
    if raw := [run.task for run in result.runs if not get_task(run.task).is_normalised]:
        raise InputError(
            f"{raw[0]} is scored in raw returns, and a board needs a scale. State `bounds` in its "
            "task.yaml, or give it experts, and score it again."
        )
    if result.seed != EVALUATION_SEED:
        raise InputError(
            f"These runs were scored with --seed {result.seed}. Every entry faces the same starts, "
            f"so evaluate again with --seed {EVALUATION_SEED}, the default."
        )
    details = declared(
        result,
        name=name,
        description=description,
        link=link,
        dataset=dataset,
        simulator_steps=simulator_steps,
        reads_parameters=reads_parameters,
        preset=preset,
        compute=compute,
        command=command,
    )
    scored, result = result, result.model_copy(update={"submission": details, "evidence": []})
    check_entry(result)
    path = folder / f"{entry_stem(details.name, result.suite)}.json"
    is_reserved = path.stem in (entry_stem(name, result.suite) for name in CONTROLS)
    if is_reserved and (result.agent not in CONTROLS or policies not in (None, SHIPPED)):
        raise InputError(f"{details.name} is the name of a control. Choose another --name.")
    if stored(path).exists() and not overwrite:
        raise InputError(
            f"{path} exists. Choose another --name, or replace it with --overwrite. "
            "To keep its runs, also name it among the files."
        )
    attached = None
    files: list[Path] = []
    if policies := policies or (SHIPPED if result.agent in CONTROLS else None):
        with tempfile.TemporaryDirectory() as scratch:
            attached, files = attach(scored, policies, path.stem, Path(scratch))
        details = details.model_copy(update={"policies": attached})
        result = result.model_copy(update={"submission": details})
    known_entries(folder, besides=[path.name]).check(path.name, result)
    if isinstance(attached, PolicyFolder):
        copy_into(folder, attached, files)
    before = _runs_in(path)
    result.save(path)
    if dropped := before - {(run.task, run.train_seed) for run in result.runs}:
        names = ", ".join(f"{task} seed {seed}" for task, seed in sorted(dropped))
        print(f"{path} no longer has these runs: {names}.", file=sys.stderr)
    return path


def declared(result: Result, **given: Any) -> Submission:
    """What the submitter gives, completed by what the runs record, which it may not contradict."""
    given = {key: value for key, value in given.items() if value not in (None, "")}
    training = Training.of(result)
    preset = single("presets", training.presets)
    if preset and preset.lower() != given.get("preset", preset).lower():
        raise InputError(
            f"The runs record the preset {preset}, not {given['preset']}. Drop --preset."
        )
    counts = training.simulator_steps, given.get("simulator_steps")
    steps = [count for count in counts if isinstance(count, int)]
    if training.reads_parameters and given.get("reads_parameters") is False:
        raise InputError("The runs record that training read the bodies' parameters. Declare so.")
    unnamed = SIMULATOR if any(steps) else NO_DATA if result.agent in CONTROLS else NOT_STATED
    values: dict[str, Any] = {"name": result.agent, "link": None}
    values |= {"preset": NOT_STATED, "compute": NOT_STATED}
    values |= {"reads_parameters": training.reads_parameters}
    values |= given | {"dataset": dataset_track(result, given.get("dataset")) or unnamed}
    values |= ({"preset": preset} if preset else {}) | {"simulator_steps": max(steps, default=None)}
    try:
        return Submission.model_validate(values)
    except ValidationError as error:
        raise InputError(f"Cannot use --{first_problem(error)}.") from None


def _verified(source: Source) -> Result:
    if not isinstance(source, Result):
        return read_verified(Path(source), entry=False)
    verify_result(source)
    return source


def _runs_in(path: Path) -> set[tuple[str, int]]:
    """The tasks and training seeds of an entry. One that is missing or damaged has none."""
    with suppress(InputError):
        return {(run.task, run.train_seed) for run in load_result(path).runs}
    return set()
