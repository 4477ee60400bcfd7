"""What a result's runs record of their training. Only here are their `settings` interpreted."""

from typing import NamedTuple

from dadp_bench.core.variant import NOT_STATED, RESERVED_DATA, Variant, kind_of
from dadp_bench.protocol.records import RunRecord
from dadp_bench.protocol.result import Result


class Training(NamedTuple):
    data: list[str]
    """Each name once, as in `presets`. An entry may have only one of each."""
    presets: list[str]
    simulator_steps: int | None
    reads_parameters: bool | None

    @classmethod
    def of(cls, result: Result) -> Training:
        def stated(key: str, kind: type) -> list:
            values = (run.settings.get(key) for run in result.runs)
            return [value for value in values if value is not None and isinstance(value, kind)]

        data = {_data_of(run) for run in result.runs if "dataset" in run.settings}
        reads = stated("reads_parameters", bool)
        return cls(
            sorted(data),
            sorted(set(map(str, stated("preset", object)))),
            max(stated("simulator_steps", int), default=None),
            any(reads) if reads else None,
        )

    def variant(self, result: Result) -> Variant:
        data, preset = (" and ".join(names) or NOT_STATED for names in (self.data, self.presets))
        return Variant(result.agent, data, result.information, preset)


def _data_of(run: RunRecord) -> str:
    """One name for a dataset and its siblings on the other tasks."""
    name, task = str(run.settings["dataset"]).strip(), run.task.lower()
    if kind := kind_of(name, task):
        name = kind
    elif name.lower() in RESERVED_DATA:
        name = name.lower()
    else:
        name = "/".join("*" if part.lower() == task else part for part in name.split("/"))
    return f"{name}, some bodies" if run.settings.get("domains") else name
