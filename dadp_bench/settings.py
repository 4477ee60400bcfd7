"""Typed settings from text that users wrote: any letter case, any spelling of a number."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from dadp_bench.errors import InputError, choose
from dadp_bench.user_files import first_problem


def _as_number(value: Any) -> Any:
    """Lets `1e5` stand for a whole number."""
    return float(value) if isinstance(value, str) else value


def lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


Count = Annotated[int, Field(ge=1), BeforeValidator(_as_number)]


class Settings(BaseModel):
    """Frozen, finite, and with no key that it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        return {choose("setting", key, cls.model_fields): value for key, value in values.items()}


SettingsT = TypeVar("SettingsT", bound=Settings)


def parse_settings(kind: type[SettingsT], values: Any, source: str) -> SettingsT:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise InputError(f"In {source}, {first_problem(error)}") from None
