"""Typed settings from text that users wrote: any letter case, any spelling of a number."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from dadp_bench.plumbing.errors import InputError, choose
from dadp_bench.plumbing.user_files import first_problem, read_yaml

MAX_ASSIGNMENTS = 200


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
        spelt = {choose("setting", key, cls.model_fields): value for key, value in values.items()}
        if len(spelt) < len(values):
            raise ValueError("a setting is given twice. Keep one of the two.")
        return spelt

    def without_effect(self) -> Mapping[str, str]:
        """The settings that the others leave unread, each with the reason. None may be changed."""
        return {}


def parse_settings[SettingsT: Settings](
    kind: type[SettingsT], values: Any, source: str
) -> SettingsT:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise InputError(f"In {source}, {first_problem(error)}") from None


def load_preset[SettingsT: Settings](
    kind: type[SettingsT], path: Path, preset: str, task: str, overrides: Mapping[str, Any]
) -> SettingsT:
    """One preset of a YAML file, then its entry for `task` under `tasks`, then `overrides`.

    A preset may name a `base`, whose values it changes. Its `tasks`, if any, replace the base's.
    """
    values = _with_base(read_yaml(path), preset)
    values = overlaid(values, values.pop("tasks", {}).get(task, {}))
    settings = parse_settings(kind, overlaid(values, overrides), "the settings")
    _refuse_without_effect(settings, overrides, "")
    return settings


def _with_base(presets: dict[str, Any], typed: str) -> dict[str, Any]:
    """Each preset is taken out as it is used, so that none can be its own base."""
    own = dict(presets.pop(choose("preset", typed, presets)))
    base = _with_base(presets, own.pop("base")) if "base" in own else {}
    tasks = own.pop("tasks", base.get("tasks", {}))
    return overlaid(base, own) | {"tasks": tasks}


def nested(assignments: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """{"a": {"b": 1}} from ("a.b", 1) or ("a", {"b": 1})."""
    tree: dict[str, Any] = {}
    pending = list(assignments)
    for count, (key, value) in enumerate(pending):
        if count > MAX_ASSIGNMENTS or str(key).count(".") > 8:
            raise InputError(f"Settings are limited to {MAX_ASSIGNMENTS} keys and 9 levels.")
        if isinstance(value, Mapping):
            pending += [(f"{key}.{inner}", part) for inner, part in value.items()]
            continue
        *sections, name = str(key).strip().lower().split(".")
        level: Any = tree
        for section in sections:
            level = level.setdefault(section, {}) if isinstance(level, dict) else None
        if not isinstance(level, dict) or not _same(level.setdefault(name, value), value):
            raise InputError(f"The setting {key} is given twice. Keep one of the two.")
    return tree


def _same(one: Any, other: Any) -> bool:
    try:
        return float(one) == float(other) or str(one) == str(other)
    except TypeError, ValueError:
        return lower_case(one) == lower_case(other)


def _refuse_without_effect(settings: Any, overrides: Any, path: str) -> None:
    if isinstance(settings, Settings) and isinstance(overrides, Mapping):
        for key, value in overrides.items():
            name = choose("setting", key, type(settings).model_fields)
            if reason := settings.without_effect().get(name):
                raise InputError(f"{path}{name} would have no effect: {reason}. Leave it out.")
            _refuse_without_effect(getattr(settings, name), value, f"{path}{name}.")


def overlaid(base: Any, changes: Any) -> Any:
    if not isinstance(base, Mapping) or not isinstance(changes, Mapping):
        return changes
    changed = {lower_case(key): value for key, value in changes.items()}
    return {**base, **{key: overlaid(base.get(key), value) for key, value in changed.items()}}
