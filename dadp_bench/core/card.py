"""`task.yaml`: the numbers that define a task."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dadp_bench.core.domain import CUSTOM, Role
from dadp_bench.plumbing.settings import Count, Settings, lower_case

Episodes = Annotated[Count, Field(le=1000)]
Bounds = tuple[float, float]


class Quotas(Settings):
    """Episodes per body and training seed, under each protocol."""

    quick: Episodes = 2
    standard: Episodes = 10
    paper: Episodes = 50


class Mistakes(Settings):
    """How the driver of `recovery` data errs: for a while, it acts as on another body."""

    opening: tuple[Count, Count]
    """The fewest and the most steps of the mistake with which every episode starts."""
    rate: Annotated[float, Field(ge=0, le=1)]
    """The chance, at each step without a mistake, that one begins."""
    length: tuple[Count, Count]
    """The fewest and the most steps of those."""
    share: Annotated[float, Field(gt=0, le=1)] | None = None
    """The chance that it draws each group of parameters anew. At the start, it draws all. Without
    this, it takes the body for another training body."""

    @model_validator(mode="after")
    def _ranges_ascend(self) -> Self:
        if any(low > high for low, high in (self.opening, self.length)):
            raise ValueError("give `opening` and `length` as [fewest, most]")
        return self


class Recovery(Settings):
    episodes: Count
    noise: Annotated[float, Field(ge=0, le=10)]
    mistakes: Mistakes


class DatasetSizes(Settings):
    """Episodes per body, in each kind of dataset."""

    expert: Count = 100
    noisy: Count = 100
    mini: Count = 4
    medium: Count | None = None
    """Also of `mixed`. With this, expert training keeps a partly trained policy."""
    noise: Annotated[float, Field(ge=0, le=10)] = 0.0
    """On the actions of every kind but `recovery`. With any, there is no kind `noisy`."""
    recovery: Recovery | None = None
    main: Annotated[
        Literal["expert", "noisy", "medium", "recovery"], BeforeValidator(lower_case)
    ] = "expert"
    """The kind that agents train on, unless told otherwise."""

    @model_validator(mode="after")
    def _main_exists(self) -> Self:
        if getattr(self, self.main) is None:
            raise ValueError(f"`main` is {self.main}, so give `{self.main}` too")
        if self.noise and self.main == "noisy":
            raise ValueError("with `noise` there is no kind `noisy`, so choose another `main`")
        return self


class SplitCard(Settings):
    role: Annotated[Role, BeforeValidator(lower_case)]
    bodies: Annotated[list[list[Any]], Field(max_length=10_000)] = []
    """A row of values each, in the order of the card's `columns`."""
    draw: Annotated[Count, Field(le=10_000)] | None = None
    """In place of `bodies`: so many from the ranges. They stay the same while those do."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """Of that draw."""
    episodes: Quotas | None = None
    """In place of the task's."""
    subsets: dict[str, Count] = {}
    switches: Annotated[list[dict[str, Any]], Field(max_length=10_000)] = []
    """For each body, the values that it changes to in mid-episode."""
    switch_steps: tuple[Count, Count] | None = None
    """The earliest and the latest step of that change."""


class Card(Settings):
    horizon: Annotated[Count, Field(le=100_000)]
    version: Annotated[str, BeforeValidator(lower_case), Field(pattern=r"^v\d{1,6}$")] = "v0"
    episodes: Quotas = Quotas.model_construct()
    datasets: DatasetSizes = DatasetSizes.model_construct()
    sound: dict[str, Bounds] = {}
    groups: Annotated[list[dict[str, Bounds]], Field(min_length=1)]
    """The training ranges. In a draw, the parameters of one group share a level."""
    columns: list[str] = []
    bounds: Bounds | None = None
    """The returns that score 0 and 100 on every body, in place of measured references."""
    splits: dict[Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9]*$")], SplitCard]

    @model_validator(mode="after")
    def _splits_are_usable(self) -> Self:
        if self.bounds and not self.bounds[0] < self.bounds[1]:
            raise ValueError("give `bounds` as [the return that scores 0, a higher one for 100]")
        if not any(
            one.role == "train" and (one.bodies or one.draw) for one in self.splits.values()
        ):
            raise ValueError("one split must have `role: train`, and `bodies` or `draw`")
        for name, split in self.splits.items():
            if name.lower() == CUSTOM.lower():
                raise ValueError(f"the split {CUSTOM} is kept for users' bodies. Rename it")
            if split.draw and split.bodies:
                raise ValueError(f"give {name} either `bodies` or `draw`, not both")
            if split.role == "test" and not (split.bodies or split.draw):
                raise ValueError(
                    f"the test split {name} has no `bodies`, so it cannot be scored. List some, "
                    "or say `draw: 15`"
                )
            if any(len(row) != len(self.columns) for row in split.bodies):
                raise ValueError(f"each body of {name} needs one value for each of the `columns`")
            if split.switches or split.switch_steps:
                earliest, latest = split.switch_steps or (1, 0)
                if (
                    len(split.switches) != (split.draw or len(split.bodies))
                    or split.role == "train"
                ):
                    raise ValueError(
                        f"{name} needs one of `switches` for each body, and the role tune or test"
                    )
                if not earliest <= latest < self.horizon:
                    raise ValueError(
                        f"{name} needs `switch_steps: [earliest, latest]`, before the horizon"
                    )
        return self
