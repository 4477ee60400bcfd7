"""Checking a result's claims without running the agent."""

import math
from collections import Counter

import mujoco

from dadp_bench.core.bodies import custom_domains
from dadp_bench.core.domain import CUSTOM, Domain
from dadp_bench.core.registry import get_task
from dadp_bench.core.suite import Suite
from dadp_bench.plumbing.errors import InputError, VerificationError
from dadp_bench.protocol.evidence import claims_digest, evidence_groups, replay, sampled_episodes
from dadp_bench.protocol.fresh import is_fresh, quota_of, scored_bodies, scored_names
from dadp_bench.protocol.records import MAX_TRAIN_SEEDS, DomainEpisodes, Score
from dadp_bench.protocol.result import Result
from dadp_bench.protocol.scoring import by_seed, by_split, compute_scores
from dadp_bench.protocol.starts import Start, scoring_stream
from dadp_bench.protocol.switch import switch_step


def verify_result(result: Result, *, replay_evidence: bool = True) -> None:
    """Raise `VerificationError`, with the cause, unless the result is consistent and replays."""
    _check_runs(result, _suite(result))
    bodies = {}
    for (task, split), rows in by_split(result.episodes).items():
        bodies[task, split] = _bodies(result, task, split)
        _check_coverage(result, rows, len(bodies[task, split]))
        for row in rows:
            _check_switch(row, bodies[task, split][row.domain], scoring_stream(result.seed))
    _check_scores(result)
    replay_evidence &= all(get_task(run.task).restores_states for run in result.runs)
    if (
        result.format == 1 or result.evidence or not result.submission
    ):  # An entry is re-run instead.
        _check_evidence(result, bodies, replay_evidence)


def is_checkable(result: Result) -> bool:
    """Whether its suite's version and its simulator are the installed ones."""
    return result.installed_suite() is not None and result.versions.mujoco == mujoco.__version__


def _suite(result: Result) -> Suite:
    suite, theirs = result.installed_suite(), result.versions
    if suite is None or not is_checkable(result):
        raise VerificationError(
            f"It was scored on {result.suite}, suite {theirs.suite}, with MuJoCo {theirs.mujoco}. "
            f"Install those, as with dadp-bench {theirs.package}, or evaluate again."
        )
    return suite


def _check_runs(result: Result, suite: Suite) -> None:
    for task, split in {(row.task, row.split) for row in result.episodes}:
        if task not in suite.tasks or split not in (CUSTOM, *scored_names(get_task(task))):
            raise VerificationError(f"{task} {split} is not a scored split of this suite.")
    played = {(row.task, row.train_seed) for row in result.episodes}
    if Counter((run.task, run.train_seed) for run in result.runs) != Counter(played):
        raise VerificationError(
            "Each task and training seed must be played by exactly one entry of `runs`: "
            "one policy for all domains."
        )
    if len({seed for _, seed in played}) > MAX_TRAIN_SEEDS:
        raise VerificationError(f"It has more than the limit of {MAX_TRAIN_SEEDS} training seeds.")


def _bodies(result: Result, task: str, split: str) -> list[Domain]:
    if split != CUSTOM:
        return list(scored_bodies(get_task(task), split, result.seed))
    try:
        return custom_domains(get_task(task), result.custom_domains.get(task, []))
    except InputError as error:
        raise VerificationError(f"Its custom {error}") from None


def _check_coverage(result: Result, rows: list[DomainEpisodes], domains: int) -> None:
    task, split = rows[0].task, rows[0].split
    own, seeds = get_task(task), by_seed(rows)
    quota, horizon = quota_of(own, split, result.protocol), own.horizon
    successes = 0 if own.success_steps is None else quota
    for seed in (run.train_seed for run in result.runs if run.task == task):
        found, needed = Counter(row.domain for row in seeds.get(seed, [])), Counter(range(domains))
        if split == CUSTOM:
            needed -= Counter(
                one.domain for one in result.unsound if (one.task, one.train_seed) == (task, seed)
            )
        for odd, fault in (
            (needed - found, "is missing"),
            (found - needed, "is repeated or unknown"),
        ):
            if odd:
                raise VerificationError(
                    f"{task} {split}, training seed {seed}: domain {min(odd)} {fault}."
                )
    for row in rows:
        where = f"{task} {split}, training seed {row.train_seed}, domain {row.domain}"
        if not len(row.returns) == len(row.lengths) == quota:
            raise VerificationError(
                f"{where} has {len(row.returns)} returns and {len(row.lengths)} lengths, but the "
                f"{result.protocol} protocol needs {quota} episodes."
            )
        if (row.bounds is not None) != (is_fresh(own, split) and own.is_normalised):
            raise VerificationError(f"{where}: only a body of Fresh has `bounds`, and each must.")
        if len(row.successes or ()) != successes:
            raise VerificationError(f"{where} must have {successes} values in `successes`.")
        if not all(1 <= length <= horizon for length in row.lengths):
            raise VerificationError(
                f"{where} has an episode that is not 1 to {horizon} steps long."
            )


def _check_switch(row: DomainEpisodes, domain: Domain, stream: str) -> None:
    where = f"{row.task} {row.split}, training seed {row.train_seed}, domain {row.domain}"
    columns = row.switch_steps, row.recoveries, row.unchanged_returns, row.unchanged_lengths
    if not domain.switch:
        if any(column is not None for column in columns):
            raise VerificationError(f"{where} reports a switch, but its body has none.")
        return
    if any(len(column or ()) != len(row.returns) for column in columns):
        raise VerificationError(f"{where} lacks the figures of its switch for some episode.")
    steps = [switch_step(Start(domain, episode, stream)) for episode in range(len(row.returns))]
    if row.switch_steps != steps:
        raise VerificationError(f"{where} does not switch at the protocol's steps.")
    for own in (row, row.unchanged()):
        for total, length, step in zip(own.returns, own.lengths, steps, strict=True):
            if not 1 <= length <= domain.task.horizon or (length <= step and total):
                raise VerificationError(f"{where} has a return that its length cannot have earned.")


def _check_scores(result: Result) -> None:
    claimed = {(score.task, score.split): _figures(score) for score in result.scores}
    true = compute_scores(result.episodes)
    if len(result.scores) != len(true) or set(claimed) != {(one.task, one.split) for one in true}:
        raise VerificationError(
            "`scores` must have one line for each task and split in `episodes`."
        )
    for score in true:
        stated, computed = claimed[score.task, score.split], _figures(score)
        if stated["normalized"] is stated["mastery"] is None:  # From before the task had experts.
            computed |= {"normalized": None, "mastery": None}
        for name in stated | computed:
            said, found = stated.get(name), computed.get(name)
            if said != found and (
                said is None or found is None or not math.isclose(said, found, abs_tol=1e-6)
            ):
                raise VerificationError(
                    f"{score.task} {score.split}: `scores` claims a {name} of {said}, "
                    f"but the episodes give {found}."
                )


def _figures(score: Score) -> dict[str, float | None]:
    own = score.model_dump(exclude={"task", "split", "switch"})
    return own | (score.switch.model_dump() if score.switch else {})


def _check_evidence(
    result: Result, bodies: dict[tuple[str, str], list[Domain]], replay_evidence: bool
) -> None:
    offered = {
        (one.task, one.split, one.train_seed, one.domain, one.episode): one
        for one in result.evidence
    }
    groups = (own for rows in by_split(result.episodes).values() for own in by_seed(rows).values())
    for group in groups:
        task, split, seed = group[0].task, group[0].split, group[0].train_seed
        for rows in evidence_groups(group):
            where, claims = f"{task} {rows[0].split}, training seed {seed}", claims_digest(rows)
            for row, index in sampled_episodes(rows):
                evidence = offered.get((task, row.split, seed, row.domain, index))
                if evidence is None or evidence.claims != claims:
                    raise VerificationError(
                        f"{where}: the evidence is not for the episodes that these returns pick. "
                        "The returns or the evidence were changed after the evaluation."
                    )
                if not replay_evidence:
                    continue
                domain = bodies[task, split][row.domain]
                domain = domain if row.split == split else domain.unchanged
                try:
                    replay(evidence, Start(domain, index, scoring_stream(result.seed)), row)
                except VerificationError as error:
                    raise VerificationError(
                        f"{where}, domain {row.domain}, episode {index} fails its replay: {error}."
                    ) from None
