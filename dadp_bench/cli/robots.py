"""`new`, `profile` and `watch`."""

import shlex
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from dadp_bench.cli.options import Positive, Threads, Whole, assignments
from dadp_bench.plumbing.errors import choose

OneTask = Annotated[
    str | None, Parameter(help="A name or a folder. By default, the checkpoint's or the policy's.")
]


def new(name: str, /, *, out: Path, mjcf: Path | None = None, gym: str | None = None) -> None:
    """Write a task for your own robot or environment, as a short folder to edit.

    Args:
        name: Of the task, in letters and digits.
        out: The folder, which must not exist. Other commands take it as --task.
        mjcf: A robot's MJCF file.
        gym: Or else the id of a Gymnasium environment with flat Box spaces.
    """
    from dadp_bench.scaffold.new import new

    new(name, out, mjcf=mjcf, gym=gym)
    task = str(out) if len(out.parts) > 1 else f"./{out}"
    command = [
        "dadp-bench",
        "train",
        "--agent",
        "rma",
        "--task",
        task,
        "--out",
        f"runs/{name.lower()}",
    ]
    print(
        f"Wrote {out}. Its __init__.py defines the task, and its task.yaml says what varies. Train "
        f"a policy with:\n  {shlex.join(command)}"
    )


def profile(
    *,
    agent: str,
    task: OneTask = None,
    checkpoint: Path | None = None,
    shift: list[str] | None = None,
    split: str | None = None,
    episodes: Positive = 30,
    seed: Whole = 0,
    format: str = "terminal",
    plot: Path | None = None,
    threads: Threads = None,
) -> None:
    """Find where a policy breaks: move one shift at a time, and measure what it keeps.

    Args:
        agent: As for eval.
        checkpoint: A folder that train wrote.
        shift: Names such as push, motors or locks, or levels such as slope=15. By default, all.
        split: Whose bodies are shifted. By default, OOD.
        episodes: At each level.
        seed: Fixes the start states.
        format: terminal, markdown, latex, csv or json.
        plot: A .pdf, .png or .svg file to draw.
    """
    from dadp_bench.analysis.profile import profile
    from dadp_bench.plumbing.files import check_suffix
    from dadp_bench.plumbing.plots import SUFFIXES
    from dadp_bench.plumbing.text import FORMATS

    choose("format", format, FORMATS)
    if plot:
        check_suffix(plot, *SUFFIXES)
    found = profile(
        agent, task, shift, checkpoint=checkpoint, split=split, episodes=episodes, seed=seed
    )
    print(found.to_text(format))
    if plot:
        found.plot(plot)


def watch(
    *,
    agent: str,
    task: OneTask = None,
    checkpoint: Path | None = None,
    out: Path | None = None,
    split: str | None = None,
    domain: Whole = 0,
    shift: list[str] | None = None,
    at: Whole = 0,
    seconds: float | None = None,
    size: Positive = 400,
    seed: Whole = 0,
) -> None:
    """Show one episode of an agent in a window, or film it.

    Args:
        agent: As for eval.
        checkpoint: A folder that train wrote.
        out: A file that ends in .mp4 or .gif. Without it, a window opens.
        split: By default, OOD.
        domain: The body's index in that split.
        shift: Values that replace the body's, as NAME=VALUE, such as motor2=0.
        at: The step from which they hold.
        seconds: The most to show. By default, the whole episode.
        size: Of the picture's sides, in pixels.
        seed: Fixes the start state.
    """
    from dadp_bench.analysis.watch import watch

    shifts = dict(assignments("--shift", shift, "motor2=0"))
    body = {"split": split, "domain": domain, "shifts": shifts, "at": at}
    film = {"seconds": seconds, "size": size, "seed": seed}
    steps, total, fell = watch(agent, task, out, checkpoint=checkpoint, **body, **film)  # type: ignore[arg-type]
    ending = f"{'It fell after' if fell else 'It played'} {steps} steps, and returned {total:.1f}."
    print(f"Wrote {out}. {ending}" if out else ending)
