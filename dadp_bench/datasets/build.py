"""Building a dataset: resumable shards first, then one Minari dataset from them."""

import hashlib
import json
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import gymnasium
import minari
import mujoco
from minari.dataset.minari_storage import MinariStorage

from dadp_bench.core.registry import env_id
from dadp_bench.datasets.catalog import EXPERT, PARTLY_TRAINED, Plan
from dadp_bench.datasets.collect import collect_shard, shards_of
from dadp_bench.datasets.provenance import METADATA_KEY, Provenance
from dadp_bench.datasets.staging import check_vacant, install, staging
from dadp_bench.datasets.store import DATA_FILE, condition, damaged, file_digest
from dadp_bench.datasets.writer import write_shards
from dadp_bench.experts.freshness import check_references
from dadp_bench.experts.medium import medium_of
from dadp_bench.experts.policy import expert_of
from dadp_bench.players.resolve import make_agent
from dadp_bench.plumbing.errors import InputError
from dadp_bench.plumbing.files import read_arrays, room_for, write_arrays
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.agent import Agent


def build_dataset(plan: Plan, threads: int | None = None, progress: bool = True) -> bool:
    """Build, or resume building, `plan`. Returns False if the store already has its id."""
    if condition(plan.id) == "built":
        return False
    if condition(plan.id) == "damaged" and not plan.kind:  # It may be the only copy of other data.
        raise damaged(plan.id, "its files are cut")
    if plan.task.has_experts:
        check_references(plan.task)
    agent = _collector(plan)
    provenance = _provenance(plan, agent)
    with room_for(plan.id), staging(plan.id) as stage:
        if condition(plan.id) == "built":  # By the process that this one waited for.
            return False
        check_vacant(plan.id)
        # Only shards of this very plan may be resumed from.
        folder = stage / hashlib.sha256(provenance.model_dump_json().encode()).hexdigest()[:16]
        for stale in set(stage.iterdir()) - {folder}:
            shutil.rmtree(stale)
        _check_space(plan, stage)

        shards = {folder / f"{at}.safetensors": one for at, one in enumerate(shards_of(plan))}
        todo = {path: starts for path, starts in shards.items() if read_arrays(path) is None}
        horizon, total = plan.task.horizon, sum(map(len, shards.values()))
        done = total - sum(map(len, todo.values()))
        with progress_bar(
            total * horizon, plan.id, "step", done=done * horizon, show=progress
        ) as bar:
            for path, starts in todo.items():
                write_arrays(path, collect_shard(plan, agent, starts, threads, bar.update))

        storage = _new_storage(plan, stage / "dataset")
        with progress_bar(total, "writing", "episode", show=progress) as bar:
            write_shards(storage.data_path, list(shards), bar.update)
        digest = {"sha256": file_digest(stage / "dataset" / DATA_FILE)}
        storage.update_metadata({METADATA_KEY: provenance.model_dump(mode="json") | digest})
        install(stage / "dataset", plan.id)
    return True


def _collector(plan: Plan) -> Agent:
    if plan.kind in PARTLY_TRAINED:
        return medium_of(plan.task)
    if plan.policy == EXPERT and plan.checkpoint is None:
        return expert_of(plan.task, training_only=True)
    return make_agent(plan.policy, plan.task, plan.checkpoint)


def _check_space(plan: Plan, stage: Path) -> None:
    staged = sum(path.stat().st_size for path in stage.rglob("*") if path.is_file())
    needed, free = 2 * plan.size_bound() - staged, shutil.disk_usage(stage).free
    if needed > free:
        raise InputError(
            f"Building {plan.id} needs {needed / 1e6:,.0f} MB, twice its final size, but only "
            f"{free / 1e6:,.0f} MB are free. Free some, or point MINARI_DATASETS_PATH elsewhere."
        )


def _references(plan: Plan) -> list[dict[str, float]] | None:
    if plan.custom or not plan.task.has_experts:
        return None
    return [
        {"random": one.random, "expert": one.expert} for one in plan.task.references[plan.split]
    ]


def _provenance(plan: Plan, agent: Agent) -> Provenance:
    settings = agent.describe() if hasattr(agent, "describe") else {}
    return Provenance(
        format=2,
        task=plan.task.name,
        kind=plan.kind,
        split=plan.split,
        domains=[domain.to_dict() for domain in plan.domains],
        parameter_columns=plan.parameter_columns if plan.labels_parameters else None,
        references=_references(plan),
        episodes=plan.episodes,
        noise=plan.noise,
        mistakes=plan.mistakes,
        policy=plan.policy,
        policy_digest=hashlib.sha256(json.dumps(settings, default=str).encode()).hexdigest(),
        training_specialists_only=plan.policy == EXPERT,
        seed=plan.seed,
        whole_episodes=plan.whole_episodes,
        suite=plan.task.card.version,
        mujoco=mujoco.__version__,
    )


def _new_storage(plan: Plan, folder: Path) -> MinariStorage:
    folder.mkdir()
    task = plan.task
    spec = gymnasium.spec(env_id(task.name, task.training.name, task.card.version))
    if plan.custom:  # So that `recover_environment` has these bodies, under these indices.
        spec = replace(
            spec, kwargs=spec.kwargs | {"domains": [one.to_dict() for one in plan.custom]}
        )
    storage = MinariStorage.new(
        folder / "data", task.observation_space(), task.action_space(), spec
    )
    noise = f"Gaussian action noise of {plan.noise:g}" if plan.noise else "no action noise"
    noise += " and mistakes" if plan.mistakes else ""
    metadata: dict[str, object] = {
        "dataset_id": plan.id,
        "minari_version": minari.__version__,
        "algorithm_name": plan.policy,
        "author": {"dadp-bench"},
        "description": (
            f"{task.name}: {plan.episodes} episodes on each of {len(plan.domains)} bodies, played "
            f"by the policy `{plan.policy}` with {noise}. `infos['domain']` is the body's row in "
            f"the metadata's `{METADATA_KEY}['domains']`."
        ),
        "requirements": ["dadp-bench", f"mujoco=={mujoco.__version__}"],
    }
    if references := _references(plan):  # Minari has room for one pair: the means over the bodies.
        metadata["ref_min_score"] = fmean(one["random"] for one in references)
        metadata["ref_max_score"] = fmean(one["expert"] for one in references)
    storage.update_metadata(metadata)
    return storage
