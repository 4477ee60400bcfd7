"""AntRewired: one Ant body, with each motor's polarity hidden."""

from dadp_bench.tasks.ant import Ant
from dadp_bench.tasks.rewiring import Rewired, polarities


class AntRewired(Rewired, Ant):
    name = "AntRewired"
    original = Ant
    body = 13
    parameters = polarities(
        "hip of leg 4",
        "ankle of leg 4",
        "hip of leg 1",
        "ankle of leg 1",
        "hip of leg 2",
        "ankle of leg 2",
        "hip of leg 3",
        "ankle of leg 3",
    )
