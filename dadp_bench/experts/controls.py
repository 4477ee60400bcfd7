"""Two agents made of the training bodies' specialists, which show what adaptation is worth."""

import numpy as np

from dadp_bench.core.registry import get_task
from dadp_bench.core.variant import CONTROL
from dadp_bench.experts.policy import ExpertAgent, shipped_weights, training_specialist
from dadp_bench.experts.teacher import NearestTeacher, is_teacher
from dadp_bench.experts.weights import Expert, expert_actions
from dadp_bench.protocol.agent import TaskInfo
from dadp_bench.protocol.policy import Policy


def fixed(task: TaskInfo) -> Policy:
    """The one specialist that does best over the training bodies, on every body."""
    own = get_task(task.name)
    specialist = training_specialist(own, own.fixed_expert)
    weights = {name: value.astype(np.float32) for name, value in specialist.items()}

    def step(
        obs: np.ndarray, reward: np.ndarray, state: np.ndarray, noise: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return expert_actions(weights, obs), state

    return Policy(step, settings={CONTROL: "fixed", "specialist": own.fixed_expert})


def nearest(task: TaskInfo) -> Expert:
    """Told the body, it plays the specialist of the nearest training body."""
    own = get_task(task.name)
    if is_teacher(weights := shipped_weights(own)):
        return NearestTeacher(own, weights)
    return ExpertAgent(own, training_only=True)
