"""The state of an optimiser's learning rate: its groups' settings, and its torch schedulers."""

import gc
import json
from contextlib import suppress
from typing import Any

from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler

from dadp_bench.plumbing.errors import InputError


class Schedule:
    def __init__(self, optimiser: Optimizer) -> None:
        """An optimiser does not know its schedulers, so they are looked for among all objects."""
        self._optimiser = optimiser
        everyone = (thing for thing in gc.get_objects() if issubclass(type(thing), LRScheduler))
        own = [found for found in everyone if getattr(found, "optimizer", None) is optimiser]
        inner = [part for scheduler in own for part in _with_parts(scheduler)[1:]]
        outer = sorted((found for found in own if found not in inner), key=_kind)
        self._is_ambiguous = len({*map(_kind, outer)}) < len(outer)
        self._schedulers = [part for scheduler in outer for part in _with_parts(scheduler)]

    def to_json(self) -> str:
        groups = [_plain(group) for group in self._optimiser.param_groups]
        schedulers = [[_kind(own), _plain(vars(own))] for own in self._schedulers]
        return json.dumps({"groups": groups, "schedulers": schedulers})

    def restore(self, text: str | None, path: object) -> None:
        """A state of 0.2.0 has no `text`."""
        saved = json.loads(text) if text else {"groups": [], "schedulers": []}
        kinds = [kind for kind, _ in saved["schedulers"]]
        if self._is_ambiguous or kinds != list(map(_kind, self._schedulers)):
            raise InputError(
                f"The learning-rate schedulers cannot be restored from {path}: it was saved with "
                "others, or two are of one kind. Join them in a ChainedScheduler or SequentialLR, "
                "and train into a new folder."
            )
        for group, values in zip(self._optimiser.param_groups, saved["groups"], strict=False):
            group.update(values)
        for scheduler, (_, values) in zip(self._schedulers, saved["schedulers"], strict=True):
            vars(scheduler).update(values)


def _kind(scheduler: LRScheduler) -> str:
    return type(scheduler).__name__


def _with_parts(scheduler: LRScheduler) -> list[LRScheduler]:
    parts = getattr(scheduler, "_schedulers", ())
    return [scheduler, *(inner for part in parts for inner in _with_parts(part))]


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """The numbers and lists, which training changes. The same call makes the rest again."""
    kept = {}
    for name, value in values.items():
        with suppress(TypeError, ValueError):
            if not isinstance(value, dict):
                kept[name] = json.loads(json.dumps(value))
    return kept
