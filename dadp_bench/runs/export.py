"""`export`: agents as ONNX files, one for each task and training seed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dadp_bench.core.registry import select
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import check_suffix
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.portable.checkpoints import MANIFEST, read_manifest
from dadp_bench.portable.export import export_policy
from dadp_bench.portable.file import is_policy_file, policy_name
from dadp_bench.protocol.agent import Agent, TaskInfo, task_info
from dadp_bench.protocol.evaluation import identify
from dadp_bench.runs.evaluate import agent_for, name_for
from dadp_bench.runs.load import load_agent
from dadp_bench.runs.players import Player, players
from dadp_bench.runs.request import trained_task


def export(
    agent: Any,
    task: str | TaskInfo | Sequence[str] | None = None,
    out: str | Path | None = None,
    *,
    checkpoints: str | Path | Sequence[str | Path] = (),
    suite: str | None = None,
    train_seed: int | None = None,
) -> dict[Path, float]:
    """Write portable policies. Returns each file with its largest difference from the agent.

    Args:
        agent: A name as for `eval --agent`, or anything that `evaluate` takes and is a pure step.
        task: One or several. With a name, by default those of the checkpoints or the suite.
        out: A file that ends in .onnx, or a folder for files such as walker2d-seed-0.onnx.
        checkpoints: With a name, as for `eval --checkpoint`.
        suite: By default, that of `task`.
        train_seed: Labels a run whose agent does not.
    """
    if out is None:
        raise InputError("Give `out`: a file that ends in .onnx, or a folder.")
    out, given = Path(out), [checkpoints] if isinstance(checkpoints, str | Path) else checkpoints
    named = [
        task_info(one).name for one in ([task] if isinstance(task, str | TaskInfo) else task or ())
    ]
    alone = len(given) == 1 and not named and Path(given[0], MANIFEST).exists()
    if alone and (manifest := read_manifest(given[0])).spaces:  # It has no task but its data.
        agent, own_task = load_agent(given[0]), trained_task(manifest)
        return {out: export_policy(agent, own_task, out, manifest.agent)}
    tasks = [one.name for one in select(named, suite)[1]]
    if isinstance(agent, str):
        name, made = players(agent, tasks, bool(named), given, train_seed)
    elif named and not given:
        made = [Player(one, train_seed, agent_for(agent, task_info(one))) for one in tasks]
        name = name_for(agent, made[0].agent)
    else:
        raise InputError("With an agent that is at hand, give its task and no checkpoints.")
    if is_policy_file(out) and len(made) > 1:
        raise InputError(f"These are {len(made)} policies. Give one --task, or a folder as --out.")
    if out.suffix[1:].isalpha() and not out.is_dir():
        check_suffix(out, ".onnx")

    def path_of(task: str, own_seed: int | None, own: Agent) -> Path:
        seed = identify(own, task, name, 0, own_seed, 1).run.train_seed
        return out if is_policy_file(out) else out / policy_name(task, seed)

    gaps = {}
    with progress_bar(len(made), "exporting", "policy") as bar:
        for one in made:
            path = path_of(*one)
            gaps[path] = export_policy(one.agent, task_info(one.task), path, name, one.train_seed)
            bar.update()
    return gaps
