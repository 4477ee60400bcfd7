"""Which task and bodies a dataset is from, as far as its metadata can be trusted to say."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from dadp_bench.datasets.catalog import defined_plan
from dadp_bench.datasets.provenance import METADATA_KEY, provenance_of, record_problems
from dadp_bench.datasets.store import condition, damaged, dataset_folder, open_dataset
from dadp_bench.plumbing.errors import InputError

MAX_COMBINATIONS = 16
"""Levels of datasets combined from combined datasets."""


class Origin(NamedTuple):
    task: str | None = None
    table: list[dict[str, Any]] | None = None
    """The body of each label."""
    unlisted_bodies_differ: bool = False
    """Our environments label every unlisted body -1, which is safe only if there was just one."""
    has_mistakes: bool = False

    @property
    def bodies(self) -> list[dict[str, float]] | None:
        """The table, if it holds plain numbers alone."""
        values = (value for body in self.table or () for value in body.values())
        return None if any(isinstance(value, list | dict) for value in values) else self.table


def checked_origin(
    name: str, metadata: Mapping[str, Any], depth: int = 0, unaltered: bool = False
) -> Origin:
    if METADATA_KEY in metadata:
        provenance = provenance_of(name, metadata)
        if problem := next(record_problems(name, provenance, unaltered), None):
            raise damaged(name, problem[0].lower() + problem[1:-1])
        if metadata["total_episodes"] != provenance.episodes * len(provenance.domains):
            raise damaged(name, "its number of episodes is not the recorded one")
        return Origin(provenance.task, provenance.domains, has_mistakes=bool(provenance.mistakes))
    if defined_plan(name):
        raise InputError(
            f"{name} is the benchmark's id, but dadp-bench did not build this dataset. "
            f"Move {dataset_folder(name)} to an id of your own."
        )
    keywords = _our_keywords(metadata)
    if keywords is None:
        return Origin()
    if sources := metadata.get("combined_datasets"):
        return _combined(name, sources, depth)
    body = keywords.get("domain")
    one_body = isinstance(body, dict) and not any(isinstance(v, list) for v in body.values())
    return Origin(keywords.get("task"), unlisted_bodies_differ=not one_body)


def recorded_task(metadata: Mapping[str, Any]) -> str | None:
    return (_our_keywords(metadata) or {}).get("task")


def _our_keywords(metadata: Mapping[str, Any]) -> dict[str, Any] | None:
    """Of `gym.make`, if the data was recorded in one of our environments."""
    spec = json.loads(metadata.get("env_spec") or "{}")
    return spec["kwargs"] if str(spec.get("entry_point")).startswith("dadp_bench.") else None


def _combined(name: str, sources: list[str], depth: int) -> Origin:
    """`minari combine` keeps each source's labels, and drops the tables that explain them."""
    remedy = "Build one dataset on all of the bodies instead, with `datasets build --domains`."
    origins = []
    for source in dict.fromkeys(sources):
        if depth > MAX_COMBINATIONS or condition(source) != "built":
            raise InputError(
                f"{name} combines {source}, which is not in the store to tell which bodies its "
                f"labels mean. Restore it. Or: {remedy}"
            )
        origins.append(checked_origin(source, open_dataset(source).metadata, depth + 1))
    if any(origin[:3] != origins[0][:3] for origin in origins):
        raise InputError(
            f"{name} combines data on different bodies, which now share labels. {remedy}"
        )
    return origins[0]._replace(has_mistakes=any(origin.has_mistakes for origin in origins))
