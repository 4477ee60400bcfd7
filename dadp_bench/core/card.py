"""`task.yaml`: the numbers that define a task."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from dadp_bench.core.domain import CUSTOM, Role
from dadp_bench.settings import Count, Settings, lower_case

Episodes = Annotated[Count, Field(le=1000)]
Bounds = tuple[float, float]


class Quotas(Settings):
    """Episodes per body and training seed, under each protocol."""

    quick: Episodes = 2
    standard: Episodes = 10
    paper: Episodes = 50


class DatasetSizes(Settings):
    """Episodes per body, in each kind of dataset."""

    expert: Count = 100
    noisy: Count = 100
    mini: Count = 4


class SplitCard(Settings):
    role: Annotated[Role, BeforeValidator(lower_case)]
    bodies: Annotated[list[list[Any]], Field(max_length=10_000)] = []
    """A row of values each, in the order of the card's `columns`."""
    subsets: dict[str, Count] = {}


class Card(Settings):
    horizon: Annotated[Count, Field(le=100_000)]
    version: Annotated[str, BeforeValidator(lower_case), Field(pattern=r"^v\d{1,6}$")] = "v0"
    episodes: Quotas = Quotas.model_construct()
    datasets: DatasetSizes = DatasetSizes.model_construct()
    sound: dict[str, Bounds] = {}
    groups: Annotated[list[dict[str, Bounds]], Field(min_length=1)]
    """The training ranges. In a draw, the parameters of one group share a level."""
    columns: list[str]
    splits: dict[Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9]*$")], SplitCard]

    @model_validator(mode="after")
    def _splits_are_usable(self) -> Self:
        if not any(split.role == "train" and split.bodies for split in self.splits.values()):
            raise ValueError("one split must have `role: train` and a list of `bodies`")
        for name, split in self.splits.items():
            if name.lower() == CUSTOM.lower():
                raise ValueError(f"the split {CUSTOM} is kept for users' bodies. Rename it")
            if any(len(row) != len(self.columns) for row in split.bodies):
                raise ValueError(f"each body of {name} needs one value for each of the `columns`")
        return self
