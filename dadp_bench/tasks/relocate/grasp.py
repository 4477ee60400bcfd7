"""A scripted Relocate policy: hover over the ball, descend, close the hand, carry.

It has no clock. Its phases are soft gates on the observation, so that it tries again after a slip
and can label any state that a network imitating it reaches.
"""

import numpy as np

from dadp_bench.tasks.adroit import length
from dadp_bench.tasks.relocate import HAND_JOINTS, Relocate

SIDEWAYS, UP, FORWARD, PITCH, YAW = range(5)  # The arm's joints. Roll and the wrist follow.
DIGITS = slice(8, HAND_JOINTS)
PALM_TO_BALL, BALL_TO_TARGET = slice(30, 33), slice(36, 39)
ARM_LENGTH = 0.5  # m, from the arm's hinges to the palm
ARM_TRAVEL = 2.5
"""An arm joint settles at this many times its control."""


def _pose(finger: list[float], thumb: list[float]) -> list[float]:
    """Joint targets in radians, from the arm to the thumb's tip."""
    return [0.0] * 8 + finger * 3 + [0.1, *finger] + thumb


_POSE_SPREAD = [0, 0.01, 0, 0, 0, 0.08, 0.1, 0.15] + [0.3] * 22
SETTINGS: dict[str, tuple[list[float], list[float]]] = {
    # The first guess and its spread. Lengths are in metres.
    "open": (_pose([0, 0.2, 0.2, 0.2], [0, 1.1, 0, 0, -0.1]), _POSE_SPREAD),
    "closed": (_pose([0, 1.0, 0.9, 0.6], [0.4, 1.1, 0.1, -0.2, -0.6]), _POSE_SPREAD),
    "grasp_offset": ([0, -0.01, 0], [0.01, 0.015, 0.01]),
    "carry_offset": ([0, 0, 0.02], [0.005, 0.01, 0.01]),
    "reach_gain": ([1.2, 2.0, 1.5], [0.3, 0.4, 0.3]),
    "carry_gain": ([0.7, 0.4, 0.8], [0.2, 0.1, 0.2]),
    "braking": ([22], [4]),
    "slide_share": ([0.2], [0.15]),
    "hover": ([0.06], [0.015]),
    "aligned_within": ([0.05], [0.015]),
    "close_within": ([0.03], [0.008]),
    "hold_within": ([0.04], [0.01]),
    "gripped_from": ([0.45], [0.1]),
}
FIRST_GUESS, FIRST_SPREAD = (np.concatenate(side) for side in zip(*SETTINGS.values(), strict=True))


def _gate(margin: np.ndarray, softness: float) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(margin / softness)


def grasp_actions(numbers: np.ndarray, observation: np.ndarray, previous: np.ndarray) -> np.ndarray:
    """Actions (B, 30) of the scripts `numbers`, (B, N) or (N,). `previous` gives speeds."""
    cuts = np.cumsum([len(guess) for guess, _ in SETTINGS.values()])[:-1]
    own = dict(zip(SETTINGS, np.split(np.atleast_2d(numbers), cuts, axis=1), strict=True))
    joints, squeeze = observation[:, :HAND_JOINTS], own["closed"] - own["open"]
    bent = ((joints - own["open"]) * squeeze)[:, DIGITS].sum(axis=1, keepdims=True)
    closure = (bent / np.square(squeeze[:, DIGITS]).sum(axis=1, keepdims=True)).clip(0, 1)

    reach = own["grasp_offset"] - observation[:, PALM_TO_BALL]  # The palm's way to go.
    aligned = _gate(own["aligned_within"] - length(reach[:, :2])[:, None], 0.025)
    slack = own["close_within"] + closure * own["hold_within"]
    near = _gate(slack - length(reach)[:, None], 0.012)
    gripped = near * _gate(closure - own["gripped_from"], 0.12)

    reach[:, 2:] += own["hover"] * (1 - aligned)
    reach *= own["reach_gain"]
    # The forward slide is underdamped. Sideways and up, the arm's stiffer hinges do the work.
    reach[:, 1:2] -= own["braking"] * (joints - previous[:, :HAND_JOINTS])[:, [FORWARD]]
    carry = own["carry_gain"] * (own["carry_offset"] - observation[:, BALL_TO_TARGET])
    x, y, z = (reach + gripped * (carry - reach)).T

    controls = own["open"] + near * squeeze
    sideways = (
        joints[:, SIDEWAYS] + ARM_LENGTH * joints[:, YAW] + observation[:, PALM_TO_BALL][:, 0]
    )
    controls[:, SIDEWAYS] = own["slide_share"][:, 0] * sideways / ARM_TRAVEL
    for joint, move in ((FORWARD, y), (PITCH, -z / ARM_LENGTH), (YAW, -x / ARM_LENGTH)):
        controls[:, joint] = (joints[:, joint] + move) / ARM_TRAVEL
    low, high = Relocate.instance().layout.actuator_ctrlrange.T
    return ((2 * controls - low - high) / (high - low)).clip(-1, 1)
