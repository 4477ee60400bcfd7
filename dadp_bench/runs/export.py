"""`export`: agents as ONNX files, one for each task and training seed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dadp_bench.core.registry import select_tasks
from dadp_bench.players.resolve import Checkpoints, find_players, load_agent
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.extras import require
from dadp_bench.plumbing.files import check_suffix
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.portable.checkpoints import MANIFEST, read_manifest, trained_task
from dadp_bench.portable.export import export_policy
from dadp_bench.portable.file import is_policy_file, policy_name
from dadp_bench.protocol.agent import TaskInfo, task_info
from dadp_bench.protocol.evaluation import run_record


def export(
    agent: Any,
    task: str | TaskInfo | Sequence[str] | None = None,
    out: str | Path | None = None,
    *,
    checkpoints: Checkpoints = (),
    suite: str | Sequence[str] | None = None,
    train_seed: int | None = None,
    demonstration: bool = False,
) -> dict[Path, float]:
    """Write portable policies. Returns each file with its largest difference from the agent.

    Args:
        agent: A name as for `eval --agent`, or anything that `evaluate` takes and is a pure step.
        task: One or several. With a name, by default those of the checkpoints or the suite.
        out: A file that ends in .onnx, or a folder for files such as walker2d-seed-0.onnx.
        checkpoints: With a name, as for `eval --checkpoint`.
        suite: By default, that of `task`.
        train_seed: Labels a run whose agent does not.
        demonstration: Whether to write the form of one of our agents that takes one.
    """
    require("torch", "onnxscript")
    if out is None:
        raise InputError("Give `out`: a file that ends in .onnx, or a folder.")
    out, paths = Path(out), [checkpoints] if isinstance(checkpoints, str | Path) else checkpoints
    typed = [task] if isinstance(task, str | TaskInfo) else task or ()
    named = [task_info(own).name for own in typed]
    alone = len(paths) == 1 and not named and Path(paths[0], MANIFEST).exists()
    if alone and (manifest := read_manifest(paths[0])).spaces:  # It has no task but its data.
        return {
            out: export_policy(load_agent(paths[0]), trained_task(manifest), out, manifest.agent)
        }
    if not (isinstance(agent, str) or named or paths):
        raise InputError("With an agent that is at hand, give its task.")
    name, players = find_players(
        agent,
        [own.name for own in select_tasks(named, suite)],
        named=bool(named),
        checkpoints=paths,
        train_seed=train_seed,
        purpose="inspecting",
        demonstration=demonstration,
    )
    if is_policy_file(out) and len(players) > 1:
        raise InputError(
            f"These are {len(players)} policies. Give one --task, or a folder as --out."
        )
    if out.suffix[1:].isalpha() and not out.is_dir():
        check_suffix(out, ".onnx")
    gaps = {}
    with progress_bar(len(players), "exporting", "policy") as bar:
        for task_name, given_seed, player in players:
            seed = run_record(player, task_name, given_seed, slots=1).train_seed
            path = out if is_policy_file(out) else out / policy_name(task_name, seed)
            gaps[path] = export_policy(player, task_info(task_name), path, name, given_seed)
            bar.update()
    return gaps
