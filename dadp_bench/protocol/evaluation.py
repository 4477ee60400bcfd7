"""`evaluate`: the one protocol by which every agent is scored."""

from collections.abc import Sequence
from typing import Any

import mujoco
from pydantic import ValidationError

import dadp_bench
from dadp_bench.envs.custom import CustomDomains, custom_domains
from dadp_bench.envs.domains import Domain, get_suite
from dadp_bench.envs.references import SUITE_VERSION
from dadp_bench.envs.registry import ADROIT_TASKS, SCORED_SPLITS, scored_task
from dadp_bench.errors import InputError, choose
from dadp_bench.progress import progress_bar
from dadp_bench.protocol.agent import Agent, information_of
from dadp_bench.protocol.episodes import (
    DEFAULT_SLOTS,
    Start,
    derive_seed,
    run_episodes,
    starts_for,
)
from dadp_bench.protocol.evidence import Trace, claims_digest, make_evidence, sampled_episodes
from dadp_bench.protocol.result import DomainEpisodes, Index, Label, Record, Result, Run, Versions
from dadp_bench.protocol.scoring import EPISODES, by_split, compute_scores, episodes_for
from dadp_bench.user_files import first_problem

DEFAULT_SPLITS = ("IID", "OOD")


class _Identity(Record):
    """What the caller says of a run, checked before the run rather than after it."""

    name: Label
    seed: Index
    run: Run


def current_versions() -> Versions:
    return Versions(package=dadp_bench.__version__, suite=SUITE_VERSION, mujoco=mujoco.__version__)


def scoring_stream(seed: int) -> str:
    return f"score-{seed}"


def agent_seed(task: str, seed: int, train_seed: int) -> int:
    return derive_seed("agent", task, seed, train_seed) % 2**31


def evaluate(
    agent: Agent,
    task: str = "Walker2d",
    splits: str | Sequence[str] | None = None,
    protocol: str = "quick",
    seed: int = 0,
    *,
    domains: CustomDomains | None = None,
    name: str | None = None,
    train_seed: int | None = None,
    slots: int = DEFAULT_SLOTS,
    threads: int | None = None,
    progress: bool = True,
) -> Result:
    """Score `agent` on one task.

    Args:
        agent: Any object with `reset` and `act`; see `Agent`.
        task: The task's name.
        splits: Any of IID, Val, OOD and Extrap. By default IID and OOD, or none with `domains`.
        protocol: "quick", "standard" or "paper": 2, 10 or 50 episodes a domain, and on Adroit
            10, 100 or 200.
        seed: Fixes the start states, and the seed that the agent is given.
        domains: Bodies of your own, scored as the split `Custom` in raw returns.
        name: The agent's name in the result. By default, its class's.
        train_seed: Which training run this is. By default what `agent.describe()` says, or 0.
        slots: The most episodes to run at once.
        threads: Physics threads. By default, the cores that this process may use.
        progress: Whether to show a progress bar.
    """
    suite, protocol = get_suite(task), choose("protocol", protocol, EPISODES)
    task = suite.task.name
    if splits is None:
        splits = DEFAULT_SPLITS if domains is None else ()
    typed = [splits] if isinstance(splits, str) else splits
    chosen = {choose("scored split", split, SCORED_SPLITS) for split in typed}
    if chosen:
        scored_task(task)
    custom = [] if domains is None else custom_domains(task, domains)
    bodies = [domain for domain in suite.scored if domain.split in chosen] + custom
    if not bodies:
        raise InputError(f"Name at least one split: {', '.join(SCORED_SPLITS)}.")
    identity = _identify(agent, task, name, seed, train_seed, slots)
    seed, train_seed = identity.seed, identity.run.train_seed

    quota = episodes_for(task, protocol)
    starts = starts_for(bodies, quota, scoring_stream(seed))
    successes: dict[Start, bool] = {}
    totals: dict[Start, float] = {}
    traces: dict[Start, Trace] = {}
    own_seed = agent_seed(task, seed, train_seed)
    with progress_bar(len(starts) * suite.horizon, task, "step", show=progress) as bar:
        for episode in run_episodes(
            agent, starts, seed=own_seed, slots=slots, threads=threads, on_steps=bar.update
        ):
            totals[episode.start], traces[episode.start] = episode.total, Trace.of(episode)
            successes[episode.start] = episode.success

    def starts_of(domain: Domain) -> list[Start]:
        return starts_for([domain], quota, scoring_stream(seed))

    rows = [
        DomainEpisodes(
            task=task,
            split=domain.split,
            domain=domain.index,
            train_seed=train_seed,
            returns=[totals[start] for start in starts_of(domain)],
            lengths=[len(traces[start].actions) for start in starts_of(domain)],
            successes=[successes[start] for start in starts_of(domain)]
            if task in ADROIT_TASKS
            else None,
        )
        for domain in bodies
    ]
    named = {(domain.split, domain.index): domain for domain in bodies}
    evidence = [
        make_evidence(
            row, index, claims_digest(group), traces[starts_of(named[row.split, row.domain])[index]]
        )
        for group in by_split(rows).values()
        for row, index in sampled_episodes(group)
    ]
    return Result(
        agent=identity.name,
        information=information_of(agent),
        protocol=protocol,  # type: ignore[arg-type]
        seed=seed,
        versions=current_versions(),
        runs=[identity.run],
        scores=compute_scores(rows),
        custom_domains={task: [domain.parameters for domain in custom]} if custom else {},
        episodes=rows,
        evidence=evidence,
    )


def _identify(
    agent: Agent, task: str, name: str | None, seed: int, train_seed: int | None, slots: int
) -> _Identity:
    settings: Any = agent.describe() if hasattr(agent, "describe") else {}
    if train_seed is None:
        train_seed = settings.get("train_seed", 0) if isinstance(settings, dict) else 0
    run = {"task": task, "train_seed": train_seed, "slots": slots, "settings": settings}
    values = {"name": name or type(agent).__name__, "seed": seed, "run": run}
    try:
        return _Identity.model_validate(values, strict=False)
    except ValidationError as error:
        raise InputError(f"Cannot record this run: {first_problem(error)}.") from None
