"""The one protocol by which every agent is scored."""

from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from threading import Event
from typing import Any

import mujoco
from pydantic import ValidationError

from dadp_bench.core.bodies import CustomDomains, custom_domains, sound
from dadp_bench.core.domain import Domain
from dadp_bench.core.references import NO_CHANGE, reference_key
from dadp_bench.core.registry import select
from dadp_bench.core.suite import Suite
from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import DivergenceError, InputError, choose
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.plumbing.user_files import first_problem
from dadp_bench.plumbing.version import __version__
from dadp_bench.protocol.agent import PRACTICE_EPISODES, Agent, TaskInfo, information_of
from dadp_bench.protocol.episodes import DEFAULT_SLOTS, run_episodes
from dadp_bench.protocol.evidence import (
    Trace,
    claims_digest,
    evidence_groups,
    make_evidence,
    sampled_episodes,
)
from dadp_bench.protocol.policy import agent_label, as_agent
from dadp_bench.protocol.records import (
    DomainEpisodes,
    Index,
    Label,
    Record,
    RunRecord,
    Unsound,
    Versions,
)
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.scoring import PROTOCOLS, by_split, compute_scores
from dadp_bench.protocol.starts import derive_seed, scoring_stream, starts_for


class _Identity(Record):
    """What the caller says of a run, checked before the run rather than after it."""

    name: Label
    seed: Index
    run: RunRecord


def current_versions(suite: Suite) -> Versions:
    return Versions(package=__version__, suite=suite.version, mujoco=mujoco.__version__)


def agent_seed(task: str, seed: int, train_seed: int) -> int:
    return derive_seed("agent", task, seed, train_seed) % 2**31


def evaluate_task(
    agent: Any,
    task: str | TaskInfo,
    splits: str | Sequence[str] | None = None,
    protocol: str = "quick",
    seed: int = 0,
    *,
    domains: CustomDomains | None = None,
    suite: str | None = None,
    name: str | None = None,
    train_seed: int | None = None,
    slots: int = DEFAULT_SLOTS,
    threads: int | None = None,
    progress: bool = True,
    stop: Event | None = None,
) -> Result:
    """One agent on one task. The arguments are those of `dadp_bench.evaluate`.

    Another thread may cancel it by setting `stop`.
    """
    agent = as_agent(agent)
    chosen_suite, (own,) = select([task.name if isinstance(task, TaskInfo) else task], suite)
    protocol = choose("protocol", protocol, PROTOCOLS)
    scored, custom = bodies_to_score(own, chosen_suite, splits, domains)
    identity = identify(agent, own.name, name, seed, train_seed, slots)
    seed, train_seed = identity.seed, identity.run.train_seed

    unsound = {domain: domain.unsound for domain in custom if domain.unsound}
    bodies = scored + [domain for domain in custom if domain not in unsound]
    bodies += [domain.unchanged for domain in scored if domain.switch]
    if not bodies:
        sound(custom[0])
    stream, information = scoring_stream(seed), information_of(agent)
    practice = PRACTICE_EPISODES if information == "few-shot" else 0
    starts = starts_for(bodies, practice, f"practice-{seed}")  # A body's episodes run in order.
    starts += starts_for(bodies, own.quota(protocol), stream)
    played: dict[Domain, dict[int, Trace]] = {domain: {} for domain in bodies}
    with progress_bar(len(starts) * own.horizon, own.name, "step", show=progress) as bar:

        def advance(steps: int) -> None:
            if stop and stop.is_set():
                raise CancelledError
            bar.update(steps)

        for episode in run_episodes(
            agent,
            starts,
            seed=agent_seed(own.name, seed, train_seed),
            slots=slots,
            threads=threads,
            on_steps=advance,
            keep_faults=True,
        ):
            if episode.start.stream == stream:
                played[episode.start.domain][episode.start.episode] = Trace.of(episode)
            if episode.fault:
                unsound.setdefault(episode.start.domain, episode.fault)
    traces = {
        (reference_key(domain), domain.index): [by_number[number] for number in sorted(by_number)]
        for domain, by_number in played.items()
        if domain not in unsound
    }
    if not traces:
        domain, cause = next(iter(unsound.items()))
        raise DivergenceError(
            f"No {own.name} body was simulated soundly. On body {domain.index}, {cause}. "
            "Use less extreme parameters."
        )

    rows = [
        _row(own, split, index, train_seed, traces)
        for split, index in traces
        if not split.endswith(NO_CHANGE)
    ]
    return Result(
        agent=identity.name,
        information=information,
        protocol=protocol,  # type: ignore[arg-type]
        seed=seed,
        suite=chosen_suite.name,
        versions=current_versions(chosen_suite),
        runs=[identity.run],
        scores=compute_scores(rows),
        custom_domains={own.name: [domain.to_dict() for domain in custom]} if custom else {},
        unsound=[
            Unsound(
                task=own.name, domain=domain.index, train_seed=train_seed, cause=unsound[domain]
            )
            for domain in custom
            if domain in unsound
        ],
        episodes=rows,
        evidence=[
            make_evidence(row, index, claims_digest(group), traces[row.split, row.domain][index])
            for own_rows in by_split(rows).values()
            for group in evidence_groups(own_rows)
            for row, index in sampled_episodes(group)
        ],
    )


def _row(
    task: Task,
    split: str,
    index: int,
    train_seed: int,
    traces: Mapping[tuple[str, int], list[Trace]],
) -> DomainEpisodes:
    own = traces[split, index]
    columns: dict[str, Any] = {
        "returns": [trace.total for trace in own],
        "lengths": [len(trace.actions) for trace in own],
    }
    if task.success_steps is not None:
        columns["successes"] = [bool(trace.success) for trace in own]
    if unchanged := traces.get((split + NO_CHANGE, index)):
        columns |= {
            "switch_steps": [trace.switched_at for trace in own],
            "recoveries": [trace.recovery for trace in own],
            "unchanged_returns": [trace.total for trace in unchanged],
            "unchanged_lengths": [len(trace.actions) for trace in unchanged],
        }
    return DomainEpisodes(
        task=task.name, split=split, domain=index, train_seed=train_seed, **columns
    )


def bodies_to_score(
    task: Task, suite: Suite, splits: str | Sequence[str] | None, domains: CustomDomains | None
) -> tuple[list[Domain], list[Domain]]:
    """The scored bodies and the custom ones."""
    if splits is None:
        splits = suite.ranked_splits if domains is None else ()
    names = {
        task.scored_split(one).name for one in ([splits] if isinstance(splits, str) else splits)
    }
    if names:
        task.require_experts()
    scored = [domain for domain in task.scored + task.switching if domain.split in names]
    custom = [] if domains is None else custom_domains(task, domains)
    if not scored and not custom:
        raise InputError(f"Name at least one split: {', '.join(task.scored_splits)}.")
    return scored, custom


def identify(
    agent: Agent, task: str, name: str | None, seed: int, train_seed: int | None, slots: int
) -> _Identity:
    settings: Any = agent.describe() if hasattr(agent, "describe") else {}
    if train_seed is None:
        train_seed = settings.get("train_seed", 0) if isinstance(settings, dict) else 0
    run = {"task": task, "train_seed": train_seed, "slots": slots, "settings": settings}
    values = {"name": name or agent_label(agent), "seed": seed, "run": run}
    try:
        return _Identity.model_validate(values, strict=False)
    except ValidationError as error:
        raise InputError(f"Cannot record this run: {first_problem(error)}.") from None
