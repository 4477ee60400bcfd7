"""Pictures of episodes, drawn from their recorded states."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from dadp_bench.analysis.films import save_film, steps_per_frame
from dadp_bench.core.task import Task
from dadp_bench.envs.single import DomainEnv
from dadp_bench.plumbing.files import atomic_path
from dadp_bench.plumbing.progress import progress_bar
from dadp_bench.protocol.episodes import Episode

SIZE = 160
STRIP_FRAMES = 8
VIDEO_FRAMES = 150


def make_camera(task: Task) -> DomainEnv:
    """Draws once, so that a machine that cannot is refused before any episode is played."""
    camera = DomainEnv(task, render_mode="rgb_array", width=SIZE, height=SIZE)
    camera.reset(seed=0)
    camera.render()
    return camera


def film(camera: DomainEnv, episodes: Sequence[Episode], steps: np.ndarray) -> np.ndarray:
    """(episodes, steps, SIZE, SIZE, 3). A fallen body holds its last pose, dimmed."""
    frames = np.empty((len(episodes), len(steps), SIZE, SIZE, 3), np.uint8)
    with progress_bar(len(episodes) * len(steps), "drawing", "frame") as bar:
        for row, episode in enumerate(episodes):
            camera.reset(options={"domain": episode.start.domain})
            for column, step in enumerate(steps):
                camera.set_state(episode.states[min(step, len(episode.actions))])
                picture = np.asarray(camera.render())
                frames[row, column] = picture // 2 if step > len(episode.actions) else picture
                bar.update()
    return frames


def save_gaits(camera: DomainEnv, episodes: Sequence[Episode], path: Path) -> None:
    """A GIF has the bodies side by side, in real time. A strip has a row a body."""
    if path.suffix.lower() == ".gif":
        stride = steps_per_frame(camera.dt)
        longest = max(len(e.states) for e in episodes)
        frames = film(camera, episodes, np.arange(0, longest, stride)[:VIDEO_FRAMES])
        pictures = (np.hstack(list(moment)) for moment in frames.swapaxes(0, 1))
        save_film(pictures, stride * camera.dt, path)
        return
    start, seconds = camera.task.film
    steps = start + np.linspace(0, seconds / camera.dt, STRIP_FRAMES).round().astype(int)
    strip = np.vstack([np.hstack(list(row)) for row in film(camera, episodes, steps)])
    with atomic_path(path) as temporary:
        Image.fromarray(strip).save(temporary)
