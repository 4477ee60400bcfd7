"""HalfCheetahRewired: one HalfCheetah body, with each motor's polarity hidden."""

from dadp_bench.tasks.halfcheetah import HalfCheetah
from dadp_bench.tasks.rewiring import Rewired, polarities


class HalfCheetahRewired(Rewired, HalfCheetah):
    name = "HalfCheetahRewired"
    original = HalfCheetah
    body = 2
    parameters = polarities(
        "back thigh", "back shin", "back foot", "front thigh", "front shin", "front foot"
    )
