"""The one protocol by which every agent is scored."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from threading import Event
from typing import Any

import mujoco
from pydantic import ValidationError

from dadp_bench.core.bodies import CustomDomains, custom_domains, sound
from dadp_bench.core.domain import Domain
from dadp_bench.core.references import NO_CHANGE, Bounds, reference_key
from dadp_bench.core.registry import select
from dadp_bench.core.suite import Suite
from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import DivergenceError, InputError, choose
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.plumbing.user_files import first_problem
from dadp_bench.plumbing.version import __version__
from dadp_bench.protocol.agent import (
    PRACTICE_EPISODES,
    Agent,
    Demonstration,
    DemonstrationAgent,
    information_of,
)
from dadp_bench.protocol.episodes import DEFAULT_SLOTS, run_episodes
from dadp_bench.protocol.evidence import (
    Trace,
    claims_digest,
    evidence_groups,
    make_evidence,
    sampled_episodes,
)
from dadp_bench.protocol.fresh import FRESH, fresh_bodies, is_fresh, quota_of, scored_names
from dadp_bench.protocol.records import (
    DomainEpisodes,
    Evidence,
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


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """How an agent is scored. These are the arguments of `dadp_bench.evaluate`."""

    splits: str | Sequence[str] | None = None
    protocol: str = "quick"
    seed: int = 0
    domains: CustomDomains | None = None
    suite: str | None = None
    slots: int = DEFAULT_SLOTS
    threads: int | None = None
    progress: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "protocol", choose("protocol", self.protocol, PROTOCOLS))
        object.__setattr__(self, "seed", _checked(_Seed, {"seed": self.seed}).seed)


class _Seed(Record):
    seed: Index


class _Name(Record):
    name: Label


Traces = dict[tuple[str, int], list[Trace]]
"""Each body's episodes, by its key among the references and its index."""
Demonstrate = Callable[[Sequence[Domain], int, int | None], Mapping[Domain, Demonstration]]
"""From bodies, the seed and the threads."""


def _checked[RecordT: Record](kind: type[RecordT], values: Mapping[str, Any]) -> RecordT:
    """What the caller says of a run is checked before the run rather than after it."""
    try:
        return kind.model_validate(values, strict=False)
    except ValidationError as error:
        raise InputError(f"Cannot record this run: {first_problem(error)}.") from None


def current_versions(suite: Suite) -> Versions:
    return Versions(package=__version__, suite=suite.version, mujoco=mujoco.__version__)


def agent_seed(task: str, seed: int, train_seed: int) -> int:
    return derive_seed("agent", task, seed, train_seed) % 2**31


def evaluate_task(
    agent: Agent,
    task_name: str,
    conditions: Conditions,
    name: str,
    train_seed: int | None = None,
    stop: Event | None = None,
    fresh_bounds: Sequence[Bounds] = (),
    demonstrate: Demonstrate | None = None,
) -> Result:
    """One agent on one task. Another thread may cancel it by setting `stop`.

    The split `Fresh` needs `fresh_bounds`, for each of its bodies. An agent that takes a
    demonstration needs `demonstrate`.
    """
    suite, (task,) = select([task_name], conditions.suite)
    scored, custom = bodies_to_score(task, suite, conditions)
    name = _checked(_Name, {"name": name}).name
    run = run_record(agent, task.name, train_seed, conditions.slots)
    unsound = {body: body.unsound for body in custom if body.unsound}
    bodies = scored + [body for body in custom if body not in unsound]
    bodies += [body.unchanged for body in scored if body.switch]
    if not bodies:
        sound(custom[0])
    shown = None
    if demonstrate and isinstance(agent, DemonstrationAgent):
        shown = demonstrate(bodies, conditions.seed, conditions.threads)
    traces, faults = _play(agent, bodies, conditions, run.train_seed, stop, shown)
    unsound |= faults
    if not traces:
        body, cause = next(iter(unsound.items()))
        raise DivergenceError(
            f"No {task.name} body was simulated soundly. On body {body.index}, {cause}. "
            "Use less extreme parameters."
        )
    changed = [key for key in traces if not key[0].endswith(NO_CHANGE)]
    rows = [_row(task, *key, run.train_seed, traces, fresh_bounds) for key in changed]
    return Result(
        agent=name,
        information=information_of(agent),
        protocol=conditions.protocol,  # type: ignore[arg-type]
        seed=conditions.seed,
        suite=suite.name,
        versions=current_versions(suite),
        runs=[run],
        scores=compute_scores(rows),
        custom_domains={task.name: [body.to_dict() for body in custom]} if custom else {},
        unsound=[
            Unsound(
                task=task.name, domain=body.index, train_seed=run.train_seed, cause=unsound[body]
            )
            for body in custom
            if body in unsound
        ],
        episodes=rows,
        evidence=_evidence(rows, traces),
    )


def _play(
    agent: Agent,
    bodies: list[Domain],
    conditions: Conditions,
    train_seed: int,
    stop: Event | None,
    demonstrations: Mapping[Domain, Demonstration] | None,
) -> tuple[Traces, dict[Domain, str]]:
    """The episodes of the bodies that were simulated soundly, and each other body's fault."""
    task, stream = bodies[0].task, scoring_stream(conditions.seed)
    practice = PRACTICE_EPISODES if information_of(agent) == "few-shot" else 0
    # A body's episodes run in this order.
    starts = starts_for(bodies, practice, f"practice-{conditions.seed}")
    for body in bodies:
        starts += starts_for([body], quota_of(task, body.split, conditions.protocol), stream)
    played: dict[Domain, dict[int, Trace]] = {body: {} for body in bodies}
    faults: dict[Domain, str] = {}
    with progress_bar(
        len(starts) * task.horizon, task.name, "step", show=conditions.progress
    ) as bar:

        def advance(steps: int) -> None:
            if stop and stop.is_set():
                raise CancelledError
            bar.update(steps)

        for episode in run_episodes(
            agent,
            starts,
            seed=agent_seed(task.name, conditions.seed, train_seed),
            slots=conditions.slots,
            threads=conditions.threads,
            on_steps=advance,
            keep_faults=True,
            demonstrations=demonstrations,
        ):
            if episode.start.stream == stream:
                played[episode.start.domain][episode.start.episode] = Trace.of(episode)
            if episode.fault:
                faults.setdefault(episode.start.domain, episode.fault)
    traces = {
        (reference_key(body), body.index): [by_number[number] for number in sorted(by_number)]
        for body, by_number in played.items()
        if body not in faults
    }
    return traces, faults


def _evidence(rows: Sequence[DomainEpisodes], traces: Traces) -> list[Evidence]:
    return [
        make_evidence(row, index, claims_digest(group), traces[row.split, row.domain][index])
        for split_rows in by_split(rows).values()
        for group in evidence_groups(split_rows)
        for row, index in sampled_episodes(group)
    ]


def _row(
    task: Task,
    split: str,
    index: int,
    train_seed: int,
    traces: Traces,
    fresh_bounds: Sequence[Bounds],
) -> DomainEpisodes:
    own = traces[split, index]
    columns: dict[str, Any] = {
        "returns": [trace.total for trace in own],
        "lengths": [len(trace.actions) for trace in own],
    }
    if is_fresh(task, split) and fresh_bounds:
        columns["bounds"] = tuple(fresh_bounds[index])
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
    task: Task, suite: Suite, conditions: Conditions
) -> tuple[list[Domain], list[Domain]]:
    """The scored bodies and the custom ones."""
    splits, domains = conditions.splits, conditions.domains
    if splits is None:
        splits = suite.ranked_splits if domains is None else ()
    typed = [splits] if isinstance(splits, str) else splits
    names = {choose("scored split", one, scored_names(task)) for one in typed}
    if any(body.split in names for body in task.switching):
        task.require_experts()
    scored = [domain for domain in task.scored + task.switching if domain.split in names]
    if FRESH in names and is_fresh(task, FRESH):
        scored += fresh_bodies(task, conditions.seed)
    custom = [] if domains is None else custom_domains(task, domains)
    if not scored and not custom:
        raise InputError(f"Name at least one split: {', '.join(scored_names(task))}.")
    return scored, custom


def run_record(agent: Agent, task: str, train_seed: int | None, slots: int) -> RunRecord:
    settings: Any = agent.describe() if hasattr(agent, "describe") else {}
    if train_seed is None:
        train_seed = settings.get("train_seed", 0) if isinstance(settings, dict) else 0
    values = {"task": task, "train_seed": train_seed, "slots": slots, "settings": settings}
    return _checked(RunRecord, values)
