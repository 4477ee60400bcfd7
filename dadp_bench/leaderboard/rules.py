"""What a leaderboard entry needs beyond being a sound result."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from dadp_bench.core.variant import CONTROLS, RESERVED_DATA, SIMULATOR, kind_of
from dadp_bench.plumbing.errors import InputError, VerificationError
from dadp_bench.protocol.records import ShippedPolicies
from dadp_bench.protocol.result import Result
from dadp_bench.scores.training import Training

PROTOCOLS = "standard", "paper"
EVALUATION_SEED = 0


def is_shipped(result: Result) -> bool:
    """Of such an entry, only training seed 0 has a policy."""
    return isinstance(result.submission and result.submission.policies, ShippedPolicies)


def is_control(result: Result) -> bool:
    """Whether it is a reference row of every table, and a rival of none."""
    return result.agent in CONTROLS and is_shipped(result)


def check_entry(result: Result) -> None:
    if result.protocol not in PROTOCOLS:
        raise VerificationError(
            f"A {result.protocol} run cannot enter the leaderboard. Use --protocol standard."
        )
    if result.custom_domains:
        raise VerificationError(
            "Custom bodies cannot enter the leaderboard. Evaluate without --domains."
        )
    if result.submission is None:
        raise VerificationError("It is a plain result, not an entry. Use `dadp-bench submit`.")
    check_declarations(result)
    _check_seeds_differ(result)


def check_declarations(result: Result) -> None:
    """What an entry says of its training may add to what its runs record, but not deny it."""
    declared, recorded = result.submission, Training.of(result)
    assert declared is not None
    if declared.dataset == SIMULATOR and not declared.simulator_steps:
        raise VerificationError("Say how long it trained in the simulator, with --simulator-steps.")
    if (declared.simulator_steps or 0) < (recorded.simulator_steps or 0):
        raise VerificationError(
            f"The runs record {recorded.simulator_steps:,} simulator steps. Declare as many."
        )
    if recorded.reads_parameters and not declared.reads_parameters:
        raise VerificationError(
            "The runs record that training read the bodies' parameters. Declare so."
        )
    try:
        dataset_track(result, declared.dataset)
    except InputError as error:
        raise VerificationError(str(error)) from None


def single(what: str, names: Sequence[str]) -> str | None:
    """The one that all runs record, if they record any."""
    if len(names) > 1:
        raise InputError(f"These runs mix {what} ({', '.join(names)}). Submit each apart.")
    return names[0] if names else None


def dataset_track(result: Result, given: str | None) -> str | None:
    """The name of the data. A user's own may be shortened, but never to one of the benchmark's."""
    found = single("datasets", Training.of(result).data)
    if given is None:
        return found
    typed = given.strip().lower()
    kinds = [kind for run in result.runs if (kind := kind_of(typed, run.task))]
    name = typed if typed in RESERVED_DATA else kinds[0] if kinds else given
    if found is None or name.lower() == found.lower():
        return found or name
    ids = {str(run.settings.get("dataset")).lower() for run in result.runs}
    short = re.sub(r"-v\d+$", "", found.rpartition("/")[2]).lower()
    if name in RESERVED_DATA or found in RESERVED_DATA or name.lower() not in {short, *ids}:
        raise InputError(f"The runs record the dataset {found}, not {given}. Drop --dataset.")
    return name


def _episodes(result: Result) -> dict[tuple[str, int], set[tuple[str, int, int, float]]]:
    """By task and training seed. Two policies all but never agree on a return to the last bit.

    Round returns are left out: any policy may earn 0, or a point for every step.
    """
    runs: dict[tuple[str, int], set[tuple[str, int, int, float]]] = defaultdict(set)
    for row in result.episodes:
        runs[row.task, row.train_seed].update(
            (row.split, row.domain, *pair)
            for pair in enumerate(row.returns)
            if pair[1] != round(pair[1], 4)
        )
    return runs


def _check_seeds_differ(result: Result) -> None:
    digests = Counter(
        (run.task, str(run.settings["sha256"])) for run in result.runs if "sha256" in run.settings
    )
    if digests and max(digests.values()) > 1:
        raise VerificationError(
            "The same weights appear under two training seeds. Submit them once."
        )
    for (one, ours), (other, theirs) in combinations(_episodes(result).items(), 2):
        if one[0] == other[0] and ours and ours == theirs:
            raise VerificationError(
                f"On {one[0]}, training seeds {one[1]} and {other[1]} have the same returns, so "
                "they are one policy. Train each seed anew, or submit just one."
            )


class Copies:
    """Finds entries that hold another's episodes or policy files, or relabel privileged weights."""

    def __init__(self) -> None:
        self._owners: dict[object, tuple[str, int]] = {}
        self._weights: dict[str, tuple[str, str]] = {}
        self._policies: dict[str, str] = {}
        self._controls: set[str] = set()

    def check(self, file: str, result: Result) -> None:
        """Raise if `result` copies an entry that was checked before."""
        if is_control(result):
            self._controls.add(file)
        for other, what in self._overlaps(file, result):
            if not {file, other} <= self._controls:  # They share the specialists.
                raise VerificationError(
                    f"It and {other} hold the same {what}. Keep only the original."
                )

    def _overlaps(self, file: str, result: Result) -> Iterator[tuple[str, str]]:
        suite, found = (result.suite, result.versions.suite), []
        for (task, seed), episodes in _episodes(result).items():
            owners = Counter(
                self._owners.setdefault((suite, task, one), (file, seed)) for one in episodes
            )
            for (other, _), count in owners.items():
                if other != file and 2 * count > len(episodes):
                    found.append((other, f"episodes of {task}"))
        for run in result.runs:
            if digest := run.settings.get("sha256"):
                other, information = self._weights.setdefault(
                    str(digest), (file, result.information)
                )
                if (information == "privileged") != (result.information == "privileged"):
                    found.append((other, "weights, but only one is labelled privileged"))
        policies = result.submission and result.submission.policies
        for name, checksum in getattr(policies, "files", {}).items():
            if (other := self._policies.setdefault(checksum, file)) != file:
                found.append((other, f"policy, {name}"))
        return iter(found)
