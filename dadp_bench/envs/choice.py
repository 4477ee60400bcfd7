"""Which body a reset takes: the environments' `split`, `domain`, `domains` and `changes`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from dadp_bench.core.bodies import draw_for_training, resolve, sound, sound_domains, with_changes
from dadp_bench.core.domain import CUSTOM, Domain, Split
from dadp_bench.core.task import Task
from dadp_bench.plumbing.errors import InputError, choose

SEQUENCES = list, tuple, range, np.ndarray


@dataclass(frozen=True)
class Choice:
    task: Task
    split: Split
    """What an index refers to."""
    pool: tuple[Domain, ...]
    """What a reset draws from. If it is empty, the training ranges."""
    fixed: Domain | None = None
    changes: Any = None

    @classmethod
    def among(cls, task: Task, split_name: str, domains: Any) -> Choice:
        """Indices are a subset of the split. Mappings, or a file, are a split of their own."""
        if domains is None:
            split = task.split(split_name)
            return cls(task, split, split.domains)
        if not isinstance(domains, str | Path):
            if not isinstance(domains, SEQUENCES) or not len(domains):
                raise InputError("`domains` is a list of indices or mappings, with at least one.")
            if not all(isinstance(one, Mapping) for one in domains):
                split = task.split(split_name)
                return cls(task, split, tuple(resolve(task, split, one) for one in domains))
        own = tuple(sound_domains(task, domains))
        return cls(task, Split(CUSTOM, "train", own), own)

    def narrowed(self, domain: Any, changes: Any) -> Choice:
        """With this body, or these changes, where they are not None. Both are checked now."""
        if domain is None and changes is None:
            return self
        fixed = self.fixed if domain is None else resolve(self.task, self.split, domain)
        if changes is None:
            changes = self.changes
        else:
            sound(with_changes(self.task.training.domains[0], changes))
        return Choice(self.task, self.split, self.pool, fixed, changes)

    def pick(self, rng: np.random.Generator) -> Domain:
        domain = self.fixed or (
            self.pool[rng.integers(len(self.pool))]
            if self.pool
            else draw_for_training(self.task, rng)
        )
        return with_changes(domain, self.changes)


def checked_options(options: Mapping[str, Any] | None, *known: str) -> dict[str, Any]:
    """A misspelt option of ours is refused. Wrappers, such as Minari's, pass on theirs."""
    ours = {}
    for key, value in (options or {}).items():
        if key in known:
            ours[key] = value
        elif not str(key).startswith("minari_"):
            ours[choose("reset option", key, known)] = value
    return ours


def check_one_source(domain: Any, domains: Any) -> None:
    if domain is not None and domains is not None:
        raise InputError("Give `domain` to fix the body, or `domains` to draw it, not both.")
