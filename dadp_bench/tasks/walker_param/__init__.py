"""WalkerParam: Gymnasium's walker, with every mass, inertia, damping and friction scaled."""

from typing import Any

from dadp_bench.tasks.scaled_links import ScaledLinks, factors

LEG = {"thigh": 3.93, "leg": 2.71, "foot": 2.94}  # kg
MASSES = {"torso": 3.53, **LEG, **{f"{link}_left": mass for link, mass in LEG.items()}}


class WalkerParam(ScaledLinks):
    name = "WalkerParam"
    model_file = "walker2d.xml"  # Its feet differ in friction, as the original's do.
    observation_size = 17
    action_size = 6
    frame_skip = 5
    step_seconds = 0.02
    masses = MASSES
    parameters = factors(*MASSES)

    def expert_trainer(self) -> Any:
        from dadp_bench.tasks.walker_param.training import StandingTrainer

        return StandingTrainer(self)
