"""HopperParam: Gymnasium's hopper, with every mass, inertia, damping and friction scaled."""

from dadp_bench.tasks.hopper import MASSES
from dadp_bench.tasks.scaled_links import ScaledLinks, factors


class HopperParam(ScaledLinks):
    name = "HopperParam"
    model_file = "hopper.xml"
    observation_size = 11
    action_size = 3
    frame_skip = 4
    step_seconds = 0.016
    masses = MASSES
    parameters = factors(*MASSES)
