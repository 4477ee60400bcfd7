"""`score`: an agent by name, over tasks and training seeds, with nothing lost to a late failure."""

import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import groupby
from pathlib import Path

from dadp_bench.core.bodies import CustomDomains, tasks_with_parameters
from dadp_bench.core.registry import get_suite, names_several, select_suites, select_tasks
from dadp_bench.players.installed import is_ours
from dadp_bench.players.resolve import find_players
from dadp_bench.plumbing.errors import BenchError, InputError
from dadp_bench.plumbing.files import check_replaceable
from dadp_bench.plumbing.threads import limited_to, usable_cores
from dadp_bench.portable.file import is_file_agent
from dadp_bench.protocol.agent import information_of
from dadp_bench.protocol.conduct import acts_as_recorded
from dadp_bench.protocol.episodes import DEFAULT_SLOTS
from dadp_bench.protocol.evaluation import (
    Conditions,
    current_versions,
)
from dadp_bench.protocol.merge import merge_results, part_of
from dadp_bench.protocol.result import Result, load_result
from dadp_bench.protocol.suite_results import SuiteResults, path_for
from dadp_bench.protocol.verify import verify_result
from dadp_bench.runs.jobs import Job, jobs_for
from dadp_bench.runs.lanes import MAX_LANES, side_by_side


class UnfinishedError(BenchError):
    """Some runs failed, or could not be saved. `result` holds those that ended."""

    def __init__(self, message: str, result: Result) -> None:
        super().__init__(message)
        self.result = result


def score(
    agent: str | Path,
    tasks: str | Sequence[str] | None = None,
    *,
    suite: str | Sequence[str] | None = None,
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
    demonstration: bool = False,
) -> Result | SuiteResults:
    """What `dadp-bench eval` does. The arguments are its flags, and mostly those of `evaluate`.

    `out` is written after each run. If some fail, the same call does only what is missing.
    With several suites, each gets a file whose name ends with the suite's.
    """
    conditions = Conditions(
        splits=splits,
        protocol=protocol,
        seed=seed,
        domains=domains,
        slots=slots,
        threads=threads,
    )
    path = None if out is None else Path(out)
    named = [tasks] if isinstance(tasks, str) else tasks
    chosen, several = select_suites(named, suite), names_several(suite)
    paths = {
        own.name: path and (path_for(path, own.name) if several else path) for own, _ in chosen
    }
    for own_path in paths.values():
        check_replaceable(own_path, "protocol")
    usual = select_tasks(named, suite)
    if domains is not None and not named:
        usual = tasks_with_parameters(usual, domains)
    with limited_to(threads):
        name, players = find_players(
            agent,
            [task.name for task in usual],
            named=bool(named),
            checkpoints=checkpoints,
            train_seed=train_seed,
            device=device,
            purpose="acting" if conditions.protocol == "quick" else "long scoring",
            demonstration=demonstration,
        )
        jobs = jobs_for(name, players, conditions, suite)
        if not several:
            return _play_all(jobs, path)
        by_suite = groupby(jobs, lambda job: get_suite(str(job.conditions.suite)).name)
        return SuiteResults(_play_all(list(own), paths[key]) for key, own in by_suite)


def _play_all(jobs: Sequence[Job], path: Path | None) -> Result:
    done = _earlier_runs(path, jobs)
    failures: list[tuple[str, BenchError]] = []
    unsaved = None
    # A stranger's agents may share a model or a generator, so they take turns.
    apart = is_ours(jobs[0].name) or all(is_file_agent(job.agent) for job in jobs)
    lanes = min(usable_cores(), MAX_LANES) if apart else 1
    left = [job for job in jobs if job.label not in done]
    with closing(side_by_side(Job.play, left, lanes)) as finished:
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


def _joined(done: dict[str, Result], jobs: Sequence[Job]) -> Result:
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


def _earlier_runs(path: Path | None, jobs: Sequence[Job]) -> dict[str, Result]:
    """Those of an unfinished file that this command would repeat exactly.

    A finished file is never reused: the agent's code may have changed since.
    """
    earlier = None
    with suppress(InputError):
        earlier = load_result(path) if path and path.is_file() else None
    if earlier is None or not earlier.unfinished:
        return {}
    name, conditions = jobs[0].name, jobs[0].conditions
    suite = get_suite(str(conditions.suite))
    made_by = earlier.agent, earlier.protocol, earlier.seed, earlier.suite, earlier.versions
    if made_by != (name, conditions.protocol, conditions.seed, suite.name, current_versions(suite)):
        return {}
    done = {}
    for job in jobs:
        if job.run in earlier.runs and information_of(job.agent) == earlier.information:
            part = part_of(earlier, job.run)
            same_bodies = part.custom_domains.get(job.run.task, []) == job.custom
            same_splits = {row.split for row in part.episodes} == job.splits
            if same_bodies and same_splits and _is_same_policy(job, part):
                done[job.label] = part
                print(f"Keeping {job.label} from {path}.", file=sys.stderr)
    if len(done) == len(jobs):  # Nothing is left to run, so nothing else would rewrite the file.
        _try_saving(_joined(done, jobs), path)
    return done


def _is_same_policy(job: Job, earlier: Result) -> bool:
    """Equal settings prove it only if they hold a checksum. Other agents must act as they did."""
    with suppress(BenchError):
        verify_result(earlier, replay_evidence=not is_ours(job.name))  # The task may be edited too.
        if is_ours(job.name) or is_file_agent(job.agent):
            return True
        repeats = acts_as_recorded(job.agent, earlier, job.run)
        return "sha256" in job.run.settings if repeats is None else repeats
    return False
