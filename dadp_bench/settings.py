"""Typed settings from text that users wrote: any letter case, any spelling of a number."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from dadp_bench.errors import InputError, choose
from dadp_bench.user_files import first_problem, read_yaml


def as_number(value: Any) -> Any:
    """Lets `1e5` stand for a whole number."""
    return float(value) if isinstance(value, str) else value


def lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Count = Annotated[int, Field(ge=1), BeforeValidator(as_number)]


class Settings(BaseModel):
    """Frozen, finite, and with no key that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            names = ", ".join(cls.model_fields)
            raise ValueError(f"found no settings. Write `name: value` lines for: {names}.")
        return {choose("setting", key, cls.model_fields): value for key, value in values.items()}


SettingsT = TypeVar("SettingsT", bound=Settings)


def parse_settings(kind: type[SettingsT], values: Any, source: str) -> SettingsT:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise InputError(f"In {source}, {first_problem(error)}") from None


def load_preset(
    kind: type[SettingsT], path: Path, preset: str, task: str, overrides: Mapping[str, Any]
) -> SettingsT:
    """One preset of a YAML file, then its entry for `task` under `tasks`, then `overrides`."""
    presets = read_yaml(path)
    values = presets[choose("preset", preset, presets)]
    for changes in (values.pop("tasks", {}).get(task, {}), overrides):
        values = _overlay(values, changes)
    return parse_settings(kind, values, "the settings")


def _overlay(base: Any, changes: Any) -> Any:
    if not isinstance(base, Mapping) or not isinstance(changes, Mapping):
        return changes
    changed = {lower_case(key): value for key, value in changes.items()}
    return {**base, **{key: _overlay(base.get(key), value) for key, value in changed.items()}}
