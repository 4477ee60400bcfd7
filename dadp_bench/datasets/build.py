"""Building a dataset: resumable shards first, then one Minari dataset from them."""

import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import gymnasium
import minari
import mujoco
import numpy as np
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage
from safetensors.numpy import load_file

from dadp_bench.datasets.catalog import (
    DATA_FILE,
    METADATA_KEY,
    Plan,
    Provenance,
    dataset_folder,
    file_digest,
    iid_references,
    is_built,
)
from dadp_bench.datasets.collect import collect_shard, shards_of
from dadp_bench.datasets.staging import install, staging
from dadp_bench.envs.domains import get_suite
from dadp_bench.envs.references import SUITE_VERSION
from dadp_bench.envs.registry import env_id
from dadp_bench.errors import InputError
from dadp_bench.files import write_arrays
from dadp_bench.plugins import make_agent
from dadp_bench.progress import progress_bar
from dadp_bench.protocol.agent import Agent
from dadp_bench.protocol.episodes import Start


def build_dataset(plan: Plan, threads: int | None = None, progress: bool = True) -> bool:
    """Build, or resume building, `plan`. Returns False if the store already has its id."""
    if is_built(plan.id):
        return False
    agent = make_agent(plan.policy, plan.task, plan.checkpoint)
    provenance = _provenance(plan, agent)
    with staging(plan.id) as stage:
        if is_built(plan.id):  # By the process that this one waited for.
            return False
        if dataset_folder(plan.id).exists() and any(dataset_folder(plan.id).iterdir()):
            raise InputError(
                f"{dataset_folder(plan.id)} is in the way. Move it, or use another id."
            )
        # Only shards of this very plan may be resumed from.
        folder = stage / hashlib.sha256(provenance.model_dump_json().encode()).hexdigest()[:16]
        for stale in set(stage.iterdir()) - {folder}:
            shutil.rmtree(stale)
        _check_space(plan, stage)

        shards = {folder / f"{at}.safetensors": one for at, one in enumerate(shards_of(plan))}
        horizon = get_suite(plan.task).horizon
        total = sum(map(len, shards.values()))
        done = sum(len(starts) for path, starts in shards.items() if path.exists())
        with progress_bar(
            total * horizon, plan.id, "step", done=done * horizon, show=progress
        ) as bar:
            for path, starts in shards.items():
                if not path.exists():
                    arrays = collect_shard(plan, agent, starts, threads, bar.update)
                    write_arrays(path, arrays)

        storage = _new_storage(plan, stage / "dataset")
        with progress_bar(total, "writing", "episode", show=progress) as bar:
            for path, starts in shards.items():
                storage.update_episodes(_buffers(load_file(path), starts, horizon))
                bar.update(len(starts))
        digest = {"sha256": file_digest(stage / "dataset" / DATA_FILE)}
        storage.update_metadata({METADATA_KEY: provenance.model_dump() | digest})
        install(stage / "dataset", plan.id)
    return True


def _check_space(plan: Plan, stage: Path) -> None:
    staged = sum(path.stat().st_size for path in stage.rglob("*") if path.is_file())
    needed, free = 2 * plan.size_bound() - staged, shutil.disk_usage(stage).free
    if needed > free:
        raise InputError(
            f"Building {plan.id} needs {needed / 1e6:,.0f} MB, twice its final size, but only "
            f"{free / 1e6:,.0f} MB are free. Free some, or point MINARI_DATASETS_PATH elsewhere."
        )


def _provenance(plan: Plan, agent: Agent) -> Provenance:
    references = [{"random": one.random, "expert": one.expert} for one in iid_references(plan.task)]
    settings = agent.describe() if hasattr(agent, "describe") else {}
    return Provenance(
        task=plan.task,
        split="Custom" if plan.custom else "IID",
        domains=[domain.parameters for domain in plan.domains],
        references=None if plan.custom else references,
        episodes=plan.episodes,
        noise=plan.noise,
        policy=plan.policy,
        policy_digest=hashlib.sha256(json.dumps(settings, default=str).encode()).hexdigest(),
        seed=plan.seed,
        whole_episodes=plan.whole_episodes,
        suite=SUITE_VERSION,
        mujoco=mujoco.__version__,
    )


def _new_storage(plan: Plan, folder: Path) -> MinariStorage:
    folder.mkdir()
    spec = gymnasium.spec(env_id(plan.task, "IID"))
    storage = MinariStorage.new(folder / "data", env_spec=spec)
    noise = f"Gaussian action noise of {plan.noise:g}" if plan.noise else "no action noise"
    metadata = {
        "dataset_id": plan.id,
        "minari_version": minari.__version__,
        "algorithm_name": plan.policy,
        "author": {"dadp-bench"},
        "description": (
            f"{plan.task}: {plan.episodes} episodes on each of {len(plan.domains)} bodies, played "
            f"by the policy `{plan.policy}` with {noise}. `infos['domain']` is the body's row in "
            f"the metadata's `{METADATA_KEY}['domains']`."
        ),
        "requirements": ["dadp-bench", f"mujoco=={mujoco.__version__}"],
    }
    if not plan.custom:  # Minari has room for one pair of references: the means over the domains.
        references = iid_references(plan.task)
        metadata["ref_min_score"] = fmean(one.random for one in references)
        metadata["ref_max_score"] = fmean(one.expert for one in references)
    storage.update_metadata(metadata)
    return storage


def _buffers(
    shard: dict[str, np.ndarray], starts: Sequence[Start], horizon: int
) -> Iterator[EpisodeBuffer]:
    for position, start in enumerate(starts):
        steps = len(shard[f"{position}/rewards"])
        last = np.arange(steps) == steps - 1
        fell = bool(shard[f"{position}/terminated"][0])
        infos = {"domain": np.full(steps + 1, start.domain.index, np.int32)}
        for name in ("expert_action", "state"):
            if f"{position}/{name}" in shard:
                infos[name] = shard[f"{position}/{name}"]
        yield EpisodeBuffer(
            observations=shard[f"{position}/observations"],
            actions=shard[f"{position}/actions"],
            rewards=shard[f"{position}/rewards"],
            terminations=last & fell,
            truncations=last & (steps == horizon),
            infos=infos,
        )
