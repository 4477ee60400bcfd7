"""The settings of one stage of training."""

import math
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from dadp_bench.plumbing.settings import Count, Settings, lower_case

AnyCase = BeforeValidator(lower_case)
Share = Annotated[float, Field(ge=0, lt=1)]
Weight = Annotated[float, Field(ge=0)]


class Training(Settings):
    """The length, batch, optimiser and schedule of an `Objective`."""

    epochs: Annotated[float, Field(gt=0)] = 1
    """Passes over the windows, if `updates` is not given."""
    updates: Count | None = None
    batch: Annotated[Count, Field(le=65_536)]
    opening_share: Share = 0
    """Of each batch, drawn from the first 100 steps of episodes. The rest is drawn from all."""
    optimiser: Annotated[Literal["adamw", "soap"], AnyCase] = "adamw"
    learning_rate: Annotated[float, Field(gt=0, le=1)]
    decay: Annotated[Literal["none", "cosine", "linear"], AnyCase]
    warmup: Share = 0
    """The share of updates over which the rate first rises."""
    weight_decay: Share = 0
    clip: Weight = 0
    """The most that the gradient's norm may be. 0: no limit."""
    average: Share = 0
    """The decay of the running average of weights that replaces them at the end. 0: none."""
    bfloat16: bool = False
    """Mixed precision. Faster only where the processor or GPU computes in bfloat16."""
    compile: bool = False
    """Whether to fuse the loss's kernels with `torch.compile`. It pays in long runs on a GPU."""

    def length(self, windows: int) -> int:
        return self.updates or math.ceil(self.epochs * windows / self.batch)

    def rate(self, update: int, total: int) -> float:
        done = update / total
        fall = {"none": 1, "linear": 1 - done, "cosine": (1 + math.cos(math.pi * done)) / 2}
        return (
            self.learning_rate * fall[self.decay] * min(1, (update + 1) / (self.warmup * total + 1))
        )
