"""`score`: an agent by name, over tasks and training seeds, with nothing lost to a late failure."""

import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from dadp_bench.core.bodies import CustomDomains, tasks_with_parameters
from dadp_bench.core.registry import get_task, select
from dadp_bench.core.suite import Suite
from dadp_bench.players.installed import is_ours
from dadp_bench.plumbing.errors import BenchError, InputError, choose
from dadp_bench.plumbing.files import check_replaceable
from dadp_bench.plumbing.threads import usable_cores
from dadp_bench.portable.file import is_file_agent, release
from dadp_bench.protocol.agent import Agent, information_of
from dadp_bench.protocol.episodes import DEFAULT_SLOTS
from dadp_bench.protocol.evaluation import (
    bodies_to_score,
    current_versions,
    evaluate_task,
    identify,
)
from dadp_bench.protocol.merge import merge_results, part_of
from dadp_bench.protocol.records import RunRecord
from dadp_bench.protocol.result import Result, load_result
from dadp_bench.protocol.scoring import PROTOCOLS
from dadp_bench.runs.lanes import side_by_side
from dadp_bench.runs.players import players

MAX_LANES = 4
"""Runs at once. Each holds its episodes in memory, and all wait for one lock of Python's."""


class UnfinishedError(BenchError):
    """Some runs failed, or could not be saved. `result` holds those that ended."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message)
        self.result = result


class _Job(NamedTuple):
    agent: Agent
    run: RunRecord
    splits: set[str]
    custom: list[dict[str, Any]]

    @property
    def label(self) -> str:
        return f"{self.run.task}, training seed {self.run.train_seed}"


def score(
    agent: str | Path,
    tasks: str | Sequence[str] | None = None,
    *,
    suite: str | None = None,
    splits: str | Sequence[str] | None = None,
    protocol: str = "quick",
    seed: int = 0,
    checkpoints: str | Path | Sequence[str | Path] = (),
    train_seed: int | None = None,
    domains: CustomDomains | None = None,
    out: str | Path | None = None,
    slots: int = DEFAULT_SLOTS,
    device: str | None = None,
    threads: int | None = None,
) -> Result:
    """What `dadp-bench eval` does. The arguments are its flags, and mostly those of `evaluate`.

    `out` is written after each run. If some fail, the same call does only what is missing.
    """
    protocol = choose("protocol", protocol, PROTOCOLS)
    path = None if out is None else Path(out)
    check_replaceable(path, "protocol")
    named = [tasks] if isinstance(tasks, str) else tasks
    _, usual = select(named, suite)
    if domains is not None and not named:
        usual = tasks_with_parameters(usual, domains)
    # All agents are made first, so that bad input is refused before anything runs.
    offered = [task.name for task in usual]
    name, made = players(agent, offered, bool(named), checkpoints, train_seed, device)
    chosen, _ = select([one.task for one in made], suite)
    jobs = []
    for task, own_seed, own in made:
        scored, custom = bodies_to_score(get_task(task), chosen, splits, domains)
        run = identify(own, task, name, seed, own_seed, slots).run
        bodies = [domain.to_dict() for domain in custom]
        jobs.append(_Job(own, run, {domain.split for domain in scored + custom}, bodies))

    def play(job: _Job, stop: Event) -> Result:
        try:
            return evaluate_task(
                job.agent,
                job.run.task,
                splits,
                protocol,
                seed,
                domains=domains,
                suite=f"{chosen.name}@{chosen.version}",
                name=name,
                train_seed=job.run.train_seed,
                slots=slots,
                threads=threads,
                stop=stop,
            )
        finally:
            release(job.agent)

    done = _earlier_runs(path, jobs, (name, protocol, seed), chosen)
    failures: list[tuple[str, BenchError]] = []
    unsaved = None
    # A stranger's agents may share a model or a generator, so they take turns.
    apart = is_ours(name) or all(is_file_agent(job.agent) for job in jobs)
    lanes = min(usable_cores(threads), MAX_LANES) if apart else 1
    left = [job for job in jobs if job.label not in done]
    with closing(side_by_side(play, left, lanes)) as finished:
        for job, outcome in finished:
            try:
                done[job.label] = outcome()
            except BenchError as error:
                failures.append((job.label, error))
                continue
            except Exception:  # The agent's own error keeps its traceback.
                if done:
                    print(_joined(done, jobs), file=sys.stderr)
                raise
            unsaved = _try_saving(_joined(done, jobs), path)
    if not done:
        raise failures[0][1]
    result = _joined(done, jobs)
    causes = [f"{label}: {error}" for label, error in failures]
    if failures and path and not unsaved:
        causes.append(f"The other runs are in {path}. The same command does only what is missing.")
    if causes or unsaved:
        raise UnfinishedError("\n".join(filter(None, [*causes, unsaved])), result)
    return result


def _joined(done: dict[str, Result], jobs: Sequence[_Job]) -> Result:
    result = merge_results([done[job.label] for job in jobs if job.label in done])
    missing = [job.label for job in jobs if job.label not in done]
    return result.model_copy(update={"unfinished": missing})


def _try_saving(result: Result, path: Path | None) -> str | None:
    """The cause, if it failed: scores that cannot be saved can still be printed."""
    try:
        if path:
            result.save(path)
    except BenchError as error:
        return str(error)
    except OSError as error:
        return f"Could not write {path}: {error.strerror}."
    return None


def _earlier_runs(
    path: Path | None, jobs: Sequence[_Job], command: tuple[str, str, int], suite: Suite
) -> dict[str, Result]:
    """Those of an unfinished file that this command would repeat exactly.

    A finished file is never reused: the agent's code may have changed since.
    """
    earlier = None
    with suppress(InputError):
        earlier = load_result(path) if path and path.is_file() else None
    if earlier is None or not earlier.unfinished:
        return {}
    made_by = (earlier.agent, earlier.protocol, earlier.seed), earlier.suite, earlier.versions
    if made_by != (command, suite.name, current_versions(suite)):
        return {}
    done = {}
    for job in jobs:
        if job.run in earlier.runs and information_of(job.agent) == earlier.information:
            part = part_of(earlier, job.run)
            same_bodies = part.custom_domains.get(job.run.task, []) == job.custom
            if same_bodies and {row.split for row in part.episodes} == job.splits:
                done[job.label] = part
                print(f"Keeping {job.label} from {path}.", file=sys.stderr)
    if len(done) == len(jobs):  # Nothing is left to run, so nothing else would rewrite the file.
        _try_saving(_joined(done, jobs), path)
    return done
