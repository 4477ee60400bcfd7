"""The datasets that the benchmark defines, and plans for a user's own."""

import functools
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dadp_bench.core.bodies import CustomDomains, sound_domains
from dadp_bench.core.card import Mistakes
from dadp_bench.core.domain import CUSTOM, Domain
from dadp_bench.core.registry import get_task, task_names
from dadp_bench.core.task import Task
from dadp_bench.core.variant import NAMESPACE
from dadp_bench.envs.stepper import Stepper
from dadp_bench.players.installed import agent_name
from dadp_bench.plumbing.errors import InputError, choose

EXPERT = "expert"
"""As a policy: the training specialists, each on the bodies nearest to its own."""
MAX_EPISODES = 100_000
_ID = re.compile(r"([\w-]{2,64}/){0,4}[\w-]{1,64}-v\d{1,6}", re.ASCII)


PARTLY_TRAINED = "medium", "mixed"
"""The kinds that a task's medium policy drives, in all or in most episodes."""
NOISY = 0.15
"""The action noise of the kind `noisy`."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What to collect."""

    id: str
    task: Task
    episodes: int
    """For each body."""
    kind: str | None = None
    noise: float = 0.0
    """The standard deviation of Gaussian noise added to each action before clipping."""
    mistakes: Mistakes | None = None
    policy: str = EXPERT
    """A registered agent, `module:factory`, or the name of a partly trained kind."""
    checkpoint: Path | None = None
    custom: tuple[Domain, ...] = ()
    """Bodies to use instead of the training split's."""
    seed: int = 0

    @property
    def split(self) -> str:
        return CUSTOM if self.custom else self.task.training.name

    @property
    def domains(self) -> tuple[Domain, ...]:
        return self.custom or self.task.training.domains

    @property
    def whole_episodes(self) -> bool:
        """As in the paper, a specialist's rare falls on its own body are discarded and replaced.

        Where the experts seldom last, ending early is part of the task.
        """
        if self.policy != EXPERT or self.noise or self.mistakes or self.custom:
            return False
        return self.task.has_experts and all(
            one.expert_survival >= 50 for one in self.task.references[self.split]
        )

    @property
    def labels_expert_action(self) -> bool:
        return self.policy == EXPERT and bool(self.noise or self.mistakes)

    @property
    def labels_parameters(self) -> bool:
        """A row of the body table does not tell what was drawn, or what holds at a given step."""
        return any(domain.has_ranges or domain.changes for domain in self.domains)

    @functools.cached_property
    def parameter_columns(self) -> list[str]:
        """Most shifts have one only if a body sets them."""
        task, given = self.task, {name for domain in self.domains for name, _ in domain.settings}
        return [name for name in task.known if name in given or name in task.reserved]

    @property
    def labels_state(self) -> bool:
        """Whether a step cannot be replayed from its observation."""
        blind = self.task.state_from(np.zeros(self.task.observation_size)) is None
        return blind or any(domain.is_eventful for domain in self.domains)

    def size_bound(self) -> int:
        """Bytes on disk if no episode ends early."""
        task = self.task
        numbers = task.observation_size + task.action_size * (1 + self.labels_expert_action)
        numbers += len(self.parameter_columns) * 2 * self.labels_parameters
        if self.labels_state:
            numbers += max(map(Stepper(task, None).state_size, self.domains))
        hdf5_overhead = 5_000
        return (
            len(self.domains) * self.episodes * (task.horizon * (4 * numbers + 10) + hdf5_overhead)
        )


def dataset_id(task: Task, kind: str) -> str:
    return f"{NAMESPACE}/{task.name.lower()}/{kind}-{task.card.version}"


def main_dataset(task: Task, preferred: str | None = None) -> str:
    """Of the `preferred` kind, if the task has it."""
    if preferred and dataset_id(task, preferred) in plans_of(task):
        return dataset_id(task, preferred)
    return dataset_id(task, task.card.datasets.main)


def plans_of(task: Task) -> dict[str, Plan]:
    sizes = task.card.datasets
    kinds: dict[str, dict[str, Any]] = {
        "expert": {"episodes": sizes.expert, "noise": sizes.noise},
        "noisy": {"episodes": sizes.noisy, "noise": NOISY},
        "mini": {"episodes": sizes.mini, "noise": sizes.noise},
    }
    if sizes.noise:
        del kinds["noisy"]
    for kind in PARTLY_TRAINED if sizes.medium else ():
        kinds[kind] = {"episodes": sizes.medium, "noise": sizes.noise, "policy": kind}
    if sizes.recovery:
        kinds["recovery"] = dict(sizes.recovery)
    plans = (
        Plan(id=dataset_id(task, kind), task=task, kind=kind, **own) for kind, own in kinds.items()
    )
    return {plan.id: plan for plan in plans}


def catalog() -> dict[str, Plan]:
    """Of every task that has experts. A broken plug-in has none."""
    plans: dict[str, Plan] = {}
    for name in task_names():
        with suppress(InputError):
            plans |= plans_of(get_task(name)) if get_task(name).has_experts else {}
    return plans


def tasks_named_in(name: str) -> list[str]:
    return [task for task in task_names() if task.lower() in name.lower().split("/")]


def defined_plan(name: str) -> Plan | None:
    """The plan of an id that the benchmark defines, in any letter case."""
    tasks = tasks_named_in(name) if name.lower().startswith(f"{NAMESPACE}/") else []
    return plans_of(get_task(tasks[0])).get(name.lower()) if tasks else None


def checked_id(typed: str) -> str:
    """The id, in the catalogue's spelling if it is one of ours. It is safe to use as a path."""
    if not isinstance(typed, str):
        raise InputError(f"Give a dataset's id as text, not a {type(typed).__name__}.")
    if plan := defined_plan(typed):
        return plan.id
    if not _ID.fullmatch(typed):
        if typed.lower().startswith(NAMESPACE):
            choose("dataset", typed, catalog())
        raise InputError(
            f"{typed[:100]!r} is not a dataset id. One looks like mine/walker2d/slippery-v0: "
            "letters, digits, - and _, then a version."
        )
    return typed


def make_plan(
    typed: str,
    *,
    task: str | None = None,
    policy: str | None = None,
    checkpoint: Path | None = None,
    noise: float | None = None,
    episodes: int | None = None,
    domains: CustomDomains | None = None,
    seed: int | None = None,
) -> Plan:
    """With no keyword, a dataset of the benchmark. With any, one of the user's own."""
    name, options = checked_id(typed), (task, policy, checkpoint, noise, episodes, domains, seed)
    if all(option is None for option in options):
        return defined_plan(name) or catalog()[choose("dataset", name, catalog())]
    if defined_plan(name):
        raise InputError(
            f"{name} has a fixed content, so no option can apply. "
            "Choose an id of your own, such as mine/walker2d/test-v0."
        )
    named = tasks_named_in(name)
    if not task and len(named) != 1:
        raise InputError(f"Say which task {name} is for, with --task.")
    if not 0 <= (noise or 0) <= 10 or (episodes or 0) > MAX_EPISODES:
        raise InputError(f"--noise must be from 0 to 10, and --episodes at most {MAX_EPISODES}.")
    own = get_task(task or named[0])
    return Plan(
        id=name,
        task=own,
        episodes=episodes or 100,
        noise=noise or 0.0,
        policy=agent_name(policy or EXPERT),
        checkpoint=checkpoint,
        custom=() if domains is None else tuple(sound_domains(own, domains)),
        seed=seed or 0,
    )
