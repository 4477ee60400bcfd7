"""An agent's belief about its body, through one of its own episodes."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from dadp_bench.plumbing.errors import AgentError, InputError
from dadp_bench.protocol.episodes import Episode

SHOWN_AXES = 4
OPENING, BEFORE, AFTER = 30, 10, 40
"""Steps shown from the episode's start, and around a switch."""


def belief_path(agent: Any, episode: Episode) -> np.ndarray:
    """(steps, 2, K): the mean and the spread."""
    if not callable(getattr(agent, "belief_path", None)):
        raise InputError(
            f"{type(agent).__name__} has no method belief_path. Choose --agent kalman."
        )
    steps = episode.observations[:-1], episode.actions, episode.rewards
    path = np.asarray(agent.belief_path(*(part[None] for part in steps)))
    if path.ndim != 4 or path.shape[:3] != (1, len(episode.actions), 2):
        raise AgentError(f"belief_path() must return the shape (B, H, 2, K), not {path.shape}.")
    return path[0]


def belief_plot(title: str, path: np.ndarray, switch: int) -> Figure:
    """The widest axes of the prior, with two spreads either side. `switch` is 0 without one."""
    stretches = {"The episode begins": range(min(OPENING, len(path)))}
    if 0 < switch < len(path):
        steps_around = range(max(0, switch - BEFORE), min(switch + AFTER, len(path)))
        stretches["The body switches"] = steps_around
    figure = Figure(figsize=(3.2 + 3.2 * len(stretches), 3.6), layout="constrained")
    panels = figure.subplots(1, len(stretches), sharey=True, squeeze=False)[0]
    for axes, (label, steps) in zip(panels, stretches.items(), strict=True):
        means, spreads = path[steps].transpose(1, 2, 0)[:, :SHOWN_AXES]
        for mean, spread in zip(means, spreads, strict=True):
            (line,) = axes.plot(steps, mean)
            low, high = mean - 2 * spread, mean + 2 * spread
            axes.fill_between(steps, low, high, color=line.get_color(), alpha=0.15, lw=0)
        if switch in steps and switch:
            axes.axvline(switch, color="0.4", lw=1)
        axes.set(xlabel="Step", title=label)
    panels[0].set_ylabel("Code, with two spreads either side")
    figure.suptitle(title.replace("$", r"\$"))
    return figure
