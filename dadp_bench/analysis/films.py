"""Writing frames as an MP4 or a GIF."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from dadp_bench.plumbing.files import atomic_path

SUFFIXES = ".mp4", ".gif"
FRAME_SECONDS = 0.04


def steps_per_frame(step_seconds: float) -> int:
    return max(1, round(FRAME_SECONDS / step_seconds))


def save_film(frames: Iterable[Any], seconds_each: float, path: Path) -> None:
    """Each frame is uint8 (height, width, 3), or a picture."""
    rest = map(np.asarray, frames)
    first = next(rest)
    with atomic_path(path) as temporary:
        if path.suffix.lower() == ".gif":
            others = map(Image.fromarray, rest)
            timing = {"duration": 1000 * seconds_each, "loop": 0}
            Image.fromarray(first).save(temporary, save_all=True, append_images=others, **timing)  # type: ignore[arg-type]
            return
        import imageio_ffmpeg

        size, fps = first.shape[1::-1], 1 / seconds_each
        writer = imageio_ffmpeg.write_frames(
            temporary.absolute(), size, fps=fps, macro_block_size=2
        )
        writer.send(None)
        try:
            for frame in chain([first], rest):
                writer.send(np.ascontiguousarray(frame))
        finally:
            writer.close()
