"""Walker2dRewired: one Walker2d body, with each motor's polarity hidden."""

from dadp_bench.tasks.rewiring import Rewired, polarities
from dadp_bench.tasks.walker2d import Walker2d


class Walker2dRewired(Rewired, Walker2d):
    name = "Walker2dRewired"
    original = Walker2d
    body = 11
    parameters = polarities(
        "right thigh", "right shin", "right foot", "left thigh", "left shin", "left foot"
    )
