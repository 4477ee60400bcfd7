"""What agents do around a switch of body: a plot of their reward, and a film."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageDraw

from dadp_bench.analysis import films
from dadp_bench.analysis.gaits import SIZE, film
from dadp_bench.envs.single import DomainEnv
from dadp_bench.protocol.episodes import Episode
from dadp_bench.protocol.switch import RECOVERED, normalized_rewards

BEFORE, AFTER, SMOOTHED = 100, 300, 5
"""Steps that the plot shows on either side, and that each of its points averages."""
FILM_SECONDS = 1.2, 2.8


def _around(episode: Episode, offsets: np.ndarray) -> np.ndarray:
    """Normalised rewards. A robot that has fallen earns nothing."""
    steps = episode.body.switched_at + offsets
    real = (steps >= 0) & (steps < len(episode.rewards))
    rewards = np.where(real, episode.rewards[np.where(real, steps, 0)], 0)
    domain = episode.start.domain
    before, after = (normalized_rewards(rewards, one) for one in (domain.unchanged, domain))
    return np.where(offsets < 0, before, after)


def reward_plot(played: Mapping[str, Sequence[Episode]]) -> Figure:
    """Each agent's mean over its episodes, with two standard errors either side."""
    first = next(iter(played.values()))[0].start.domain
    assert first.switch is not None
    offsets = np.arange(
        -min(BEFORE, first.switch.earliest), min(AFTER, first.task.horizon - first.switch.latest)
    )
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes, span = figure.subplots(), min(SMOOTHED, len(offsets))
    for name, episodes in played.items():
        rewards = np.array([_around(episode, offsets) for episode in episodes])
        paces, steps = sliding_window_view(rewards, span, axis=1).mean(axis=2), offsets[span - 1 :]
        mean, error = paces.mean(axis=0), 2 * paces.std(axis=0) / len(paces) ** 0.5
        (line,) = axes.plot(steps, mean, label=name.replace("$", r"\$"))
        axes.fill_between(
            steps, mean - error, mean + error, color=line.get_color(), alpha=0.2, lw=0
        )
    axes.axvline(0, color="0.4", lw=1)
    axes.axhline(RECOVERED, color="0.7", lw=1, ls=":")
    axes.set(xlabel="Steps after the switch", ylabel="Normalised reward", title=first.task.name)
    figure.legend(loc="outside right center")
    return figure


def save_film(camera: DomainEnv, played: Mapping[str, Episode], path: Path) -> None:
    """One episode of each agent, side by side in real time. All have one start and one switch."""
    episodes, stride = list(played.values()), films.steps_per_frame(camera.dt)
    switch, (before, after) = episodes[0].body.switched_at, np.array(FILM_SECONDS) / camera.dt
    steps = np.arange(max(0, switch - int(before)), switch + int(after), stride)
    pictures = []
    for step, moment in zip(steps, film(camera, episodes, steps).swapaxes(0, 1), strict=True):
        pictures.append(picture := Image.fromarray(np.hstack(list(moment))))
        pen = ImageDraw.Draw(picture)
        for place, name in enumerate(played):
            pen.text((place * SIZE + 4, 2), name, "white", stroke_width=1, stroke_fill="black")
        if step >= switch:
            pen.text((4, SIZE - 14), "switched", "yellow", stroke_width=1, stroke_fill="black")
    films.save_film(pictures, stride * camera.dt, path)
